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
  - kept_folds: {type: file, description: "Folds to keep, so that only the extra proteins are placed, or []"}
  - hits: {type: file, description: "Saved hits to use in place of a search, or []"}
  - save_hits: {type: boolean, description: "Whether to write the hits"}
output:
  folds:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - folds: {type: file, description: "The fold of each protein"}
  hits:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - hits: {type: file, description: "The search's hits"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
