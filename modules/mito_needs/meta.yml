name: mito_needs
description: Check a recipe or model, and say whether it needs profiles and weights
tools:
  - mito-split:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - name: {type: string, description: "A shipped recipe or model, if no file is given"}
    - source: {type: file, description: "A recipe or model file, or []"}
  - kind: {type: string, description: "recipe or model"}
output:
  needs:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - needs: {type: file, description: "A line for each need: profiles, weights"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
