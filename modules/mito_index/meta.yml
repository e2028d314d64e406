name: mito_index
description: Build the BLAST and MMseqs2 indexes of a sequence database
tools:
  - mito-pssm:
      licence: [MIT]
input:
  - - blast_name: {type: string, description: "The name of a BLAST database, or '' for FASTA"}
    - db: {type: file, description: "The files of that database, or one FASTA file"}
output:
  index:
    - index: {type: directory, description: "A cache folder that holds the indexes"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
