# The paper's values for SML3-317.
extends: pspcp
name: pspcp-317
model: {lags: 9, cost: 2, inner_folds: 0}
