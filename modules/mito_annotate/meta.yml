name: mito_annotate
description: Add predictions to a table of hits, or GO terms to a GFF3 file
tools:
  - mito-annotate:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - source: {type: file, description: "The table or GFF3 file"}
    - extension: {type: string, description: "The end of the result's name"}
    - predictions: {type: file, description: "From mito_predict, for the whole proteome"}
  - enrichment: {type: boolean, description: "Whether to write the enrichment of a table"}
output:
  annotated:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - annotated: {type: file, description: "The annotated file"}
  enrichment:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - enrichment: {type: file, description: "The enrichment of each compartment among the hits"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
