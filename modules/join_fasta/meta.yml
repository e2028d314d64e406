name: join_fasta
description: Join FASTA files
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - parts: {type: file, description: "The files, in order"}
output:
  fasta:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - fasta: {type: file, description: "All their records"}
