name: mito_variant
description: Say whether changes to proteins alter their import
tools:
  - mito-variant:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "The reference proteins"}
  - variants: {type: file, description: "A table of variants, or [] with --scan or --starts in ext.args"}
  - - name: {type: string, description: "A shipped model, if no file is given"}
    - model: {type: file, description: "A model file, or []"}
  - weights: {type: directory, description: "From mito_weights, or [] if none are needed"}
output:
  effects:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - effects: {type: file, description: "One row for each variant"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
