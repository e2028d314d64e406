name: mito_folds
description: List the folds of a table
tools:
  - mito-split:
      licence: [MIT]
input:
  - folds: {type: file, description: "From mito_cluster_cv"}
output:
  numbers:
    - numbers: {type: file, description: "The number of one fold on each line"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
