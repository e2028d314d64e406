name: mito_features
description: Compute the features that a recipe names
tools:
  - mito-features:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "Proteins"}
    - profiles: {type: file, description: "From mito_pssm, or []"}
    - name: {type: string, description: "A shipped recipe, if no file is given"}
    - recipe: {type: file, description: "A recipe file, or []"}
  - weights: {type: directory, description: "From mito_weights, or [] if none are needed"}
output:
  features:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - features: {type: file, description: "The features, with their recipe"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
