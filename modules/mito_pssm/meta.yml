name: mito_pssm
description: Build PSI-BLAST profiles
tools:
  - mito-pssm:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "Proteins"}
  - - blast_name: {type: string, description: "The name of a BLAST database, or '' for FASTA"}
    - db: {type: file, description: "The files of that database, or one FASTA file"}
  - index: {type: directory, description: "From mito_index"}
output:
  profiles:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - profiles: {type: file, description: "A profile for each protein"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
