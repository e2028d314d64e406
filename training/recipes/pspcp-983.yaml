# Calibration changes no call, and would make a jackknife six times slower.
extends: pspcp
name: pspcp-983
model: {inner_folds: 0}
