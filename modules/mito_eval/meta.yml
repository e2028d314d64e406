name: mito_eval
description: Score predictions against known compartments
tools:
  - mito-eval:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - predictions: {type: file, description: "From mito_predict or mito_train"}
    - regions: {type: file, description: "The signals and segments of the same run, or []"}
  - labels: {type: file, description: "One or more label tables"}
  - folds: {type: file, description: "Folds whose clusters are resampled, or []"}
  - - other_name: {type: string, description: "default, to compare with that model, or empty"}
    - other: {type: file, description: "Predictions to compare with, or []"}
output:
  metrics:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - metrics: {type: file, description: "Metrics with confidence intervals"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
