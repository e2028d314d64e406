name: mito_train
description: Train a model, or predict some folds from the others
tools:
  - mito-train:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - features: {type: file, description: "One or more files from mito_features"}
    - folds: {type: file, description: "From mito_cluster_cv, or [] to train the model"}
    - fold_numbers: {type: list, description: "The folds to predict"}
  - labels: {type: file, description: "One or more label tables"}
output:
  model:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - model: {type: file, description: "Without folds: the model"}
  predictions:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - predictions: {type: file, description: "With folds: out-of-fold predictions"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
