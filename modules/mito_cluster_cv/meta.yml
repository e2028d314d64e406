name: mito_cluster_cv
description: Split labelled proteins into folds that keep homologues together
tools:
  - mito-cluster-cv:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "The proteins to test on"}
  - labels: {type: file, description: "One or more label tables"}
  - extra: {type: file, description: "Proteins to train on but never test, or []"}
output:
  folds:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - folds: {type: file, description: "The fold of each protein"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
