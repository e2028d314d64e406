name: mito_merge
description: Join prediction tables, or NPZ files of one kind
tools:
  - mito-merge:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - parts: {type: file, description: "The parts, in order"}
    - fasta: {type: file, description: "Proteins whose order the predictions take, or []"}
    - format: {type: string, description: "tsv, gff3, json or npz"}
output:
  merged:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - merged: {type: file, description: "The joined file"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
