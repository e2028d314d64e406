name: mito_report
description: Turn predictions and metrics into one HTML page
tools:
  - mito-report:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - predictions: {type: file, description: "A prediction table, or []"}
    - fasta: {type: file, description: "The same proteins, or []"}
    - explanations: {type: file, description: "From mito_predict, or []"}
    - regions: {type: file, description: "Signals and membrane segments, or []"}
    - scan: {type: file, description: "A scan from mito_variant, or []"}
    - metrics: {type: file, description: "Tables from mito_eval, or []"}
    - names: {type: list, description: "A one-word label for each of those tables"}
output:
  report:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - report: {type: file, description: "A page that works offline"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
