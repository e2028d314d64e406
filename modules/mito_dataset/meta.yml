name: mito_dataset
description: Turn UniProt downloads into a FASTA file and a label table
tools:
  - mito-dataset:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - uniprot: {type: file, description: "Downloads as TSV, flat file, XML or JSON"}
  - proteomes: {type: file, description: "Sequences that replace the entries' own, or []"}
  - sequences: {type: file, description: "Sequences for entries that lack one, or []"}
  - exclude: {type: file, description: "Proteins to leave out, or []"}
output:
  fasta:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - fasta: {type: file, description: "The proteins that were kept"}
  labels:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - labels: {type: file, description: "Their compartments"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
