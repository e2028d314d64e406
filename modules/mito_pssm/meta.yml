name: mito_pssm
description: Build PSI-BLAST profiles
tools:
  - mito-pssm:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "Proteins"}
  - - name: {type: string, description: "The database's name in the task's folder, as the shell reads it"}
    - db: {type: file, description: "The files of that name, staged in db/; none for a database in $BLASTDB"}
    - parts: {type: list, description: "The files from mito_database; they set the memory, and a change in one repeats the task"}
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
