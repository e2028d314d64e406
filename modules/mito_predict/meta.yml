name: mito_predict
description: Say which proteins are mitochondrial, and in which compartment
tools:
  - mito-predict:
      licence: [MIT]
input:
  - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
    - fasta: {type: file, description: "Proteins"}
    - profiles: {type: file, description: "From mito_pssm, or []"}
  - - name: {type: string, description: "A shipped model, if no file is given"}
    - model: {type: file, description: "A model file, or []"}
  - weights: {type: directory, description: "From mito_weights, or [] if none are needed"}
  - explain: {type: boolean, description: "Whether to write explanations"}
  - regions: {type: boolean, description: "Whether to write signals and membrane segments"}
  - mature: {type: boolean, description: "Whether to write mature sequences"}
output:
  predictions:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - predictions: {type: file, description: "One row for each protein"}
  explanations:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - explanations: {type: file, description: "Per-residue evidence and the nearest known proteins"}
  regions:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - regions: {type: file, description: "Signals and membrane segments"}
  mature:
    - - meta: {type: map, description: "Sample information, such as [id: 'yeast']"}
      - mature: {type: file, description: "The sequences without their cleaved signals"}
topics:
  versions:
    - - process: {type: string, description: "The task's process"}
      - tool: {type: string, description: "A program that it runs"}
      - version: {type: eval, description: "The version that the program reports"}
