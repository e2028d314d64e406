name: mito_split
description: Check a FASTA file and cut it into consecutive chunks with similar numbers of residues
tools:
  - mito-split:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "Proteins, optionally compressed"}
output:
  chunks:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - chunks: {type: file, description: "FASTA files whose names sort in input order"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
