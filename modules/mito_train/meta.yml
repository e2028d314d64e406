name: mito_train
description: Train a model, or predict some folds from the others
tools:
  - mito-train:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - features: {type: file, description: "One or more files from mito_features"}
    - encodes: {type: boolean, description: "Whether mito_needs printed encoding_in_training"}
    - folds: {type: file, description: "From mito_cluster_cv, or [] to train the model"}
    - fold_numbers: {type: list, description: "The folds to predict"}
  - labels: {type: file, description: "One or more label tables"}
  - weights: {type: directory, description: "From mito_weights, or [] if none are needed"}
  - regions: {type: boolean, description: "With folds: whether to write signals and membrane segments"}
  - organism: {type: boolean, description: "With folds: whether to predict again, told each protein's kingdom"}
output:
  model:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - model: {type: file, description: "Without folds: the model"}
  predictions:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - predictions: {type: file, description: "With folds: out-of-fold predictions"}
  regions:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - regions: {type: file, description: "With folds: out-of-fold signals and membrane segments"}
  with_organism:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - with_organism: {type: file, description: "With folds: the predictions when the kingdom is told"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
