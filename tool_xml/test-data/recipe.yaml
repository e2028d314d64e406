# As small as a recipe that uses profiles can be.
name: tiny
features: {kind: pspcp, profiles: true, max_lag: 1}
model: {kind: pspcp_svm, weight: 0.15, lags: 1, gamma: 0.125, cost: 8, inner_folds: 2}
