name: mito_weights
description: Download the ESM-2 weights, or copy those of the image
tools:
  - mito-predict:
      licence: [MIT]
input:
  - name: {type: string, description: "The task's tag; an empty channel fetches nothing"}
output:
  weights:
    - weights: {type: directory, description: "A folder for SUBMITO_WEIGHTS"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
