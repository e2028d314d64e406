name: mito_database
description: List the files that a sequence database is made of, wherever an alias or $BLASTDB leads
tools:
  - mito-pssm:
      licence: [MIT]
input:
  - - name: {type: string, description: "The database's name in the task's folder, as the shell reads it"}
    - db: {type: file, description: "The files of that name, staged in db/; none for a database in $BLASTDB"}
output:
  files:
    - files.txt: {type: file, description: "One absolute path on each line"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
