# A coarse grid. A full one has filters 64, 128, 256; width 9, 19, 29; hidden_units 64, 128, 256.
extends: deepmito
name: deepmito-grid
grid:
  filters: [64, 128]
  width: [9, 19]
