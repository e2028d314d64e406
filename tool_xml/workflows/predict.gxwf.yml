class: GalaxyWorkflow
label: Predict mitochondrial proteins
doc: From protein sequences to a table of compartments and a report with the evidence for each call.
license: MIT
creator:
  - class: Organization
    name: The submito-tools developers
inputs:
  Protein sequences:
    type: data
    format: [fasta, fasta.gz]
    doc: Full-length proteins, from a few to a whole proteome
    position: {left: 0, top: 100}
outputs:
  Predictions:
    outputSource: Predict/predictions
  Report:
    outputSource: Write the report/report
steps:
  Predict:
    doc: The default model, which needs no database
    tool_id: submito_predict
    tool_version: 0.3.0+galaxy0
    position: {left: 300, top: 0}
    in:
      proteins|file: Protein sequences
    state:
      proteins: {kind: sequences, more: null}
      model: {source: default, organism: unknown, no_relatives: false, regions: none, mature: false, explain: npz}
      screen: {mode: model, mito_threshold: null}
      no_first_pass: false
      format: tsv
    out:
      predictions: {rename: Predictions}
      evidence_npz: {rename: Evidence, hide: true}
  Write the report:
    doc: One page with figures
    tool_id: submito_report
    tool_version: 0.3.0+galaxy0
    position: {left: 600, top: 200}
    in:
      predictions: Predict/predictions
      explain: Predict/evidence_npz
      fasta: Protein sequences
    state:
      regions: null
      scan: null
      evaluations: []
      title: null
    out:
      report: {rename: Report}
