name: mito_index
description: Build the BLAST and MMseqs2 indexes of a sequence database
tools:
  - mito-pssm:
      licence: [MIT]
input:
  - - name: {type: string, description: "The database's name in the task's folder, as the shell reads it"}
    - db: {type: file, description: "The files of that name, staged in db/; none for a database in $BLASTDB"}
    - parts: {type: list, description: "The files from mito_database; they set the memory, and a change in one repeats the task"}
output:
  index:
    - index: {type: directory, description: "A cache folder that holds the indexes"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
