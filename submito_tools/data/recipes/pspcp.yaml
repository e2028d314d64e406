# SubMito-PSPCP (Du and Yu 2013), with the paper's values for SML3-983. See docs/published-methods.md.
name: pspcp
features:
  kind: pspcp
  profiles: true
  max_lag: 20
model:
  kind: pspcp_svm
  weight: 0.15
  lags: 11
  gamma: 0.125
  cost: 8
# Without a model of its own, the screen is the default model's.
screen: {}
