# A coarse grid. The paper's has weight 0.05 to 1 in steps of 0.05, and lags 2 to 20.
extends: pspcp
name: pspcp-grid
grid:
  weight: [0.05, 0.15]
  lags: [5, 11]
  gamma: [0.03125, 0.125]
  cost: [2, 8]
