class: GalaxyWorkflow
label: Train a mitochondrial compartment model
doc: From labelled proteins to a model, its cross-validation on homology folds and a report.
license: MIT
creator:
  - class: Organization
    name: The submito-tools developers
inputs:
  Protein sequences:
    type: data
    format: [fasta, fasta.gz]
    doc: Your own, or from submito dataset
    position: {left: 0, top: 0}
  Known compartments:
    type: data
    format: [tabular, tsv, csv, xlsx]
    doc: A table with the columns id and compartment
    position: {left: 0, top: 200}
  Number of folds:
    type: int
    default: 10
    doc: Each is tested with a model trained on the others
    position: {left: 0, top: 400}
outputs:
  Model:
    outputSource: Train/model
  Out-of-fold predictions:
    outputSource: Train/oof
  Metrics:
    outputSource: Evaluate/metrics
  Report:
    outputSource: Write the report/report
steps:
  Compute features:
    doc: The default recipe, which needs no database
    tool_id: submito_features
    tool_version: 0.3.0+galaxy0
    position: {left: 300, top: 0}
    in:
      fasta: Protein sequences
    state:
      recipe: {source: default}
    out:
      features: {rename: Features}
  Make folds:
    doc: Homologues stay in the same fold
    tool_id: submito_cluster_cv
    tool_version: 0.3.0+galaxy0
    position: {left: 300, top: 250}
    in:
      fasta: Protein sequences
      split|labels: Known compartments
      split|fold_count: Number of folds
    state:
      split: {method: homology}
      min_identity: 0.3
      extra: null
      search: {extra_search: fast, save_hits: false, hits: null}
      seed: 0
    out:
      folds: {rename: Folds}
  Train:
    doc: One model for each fold, and one on all proteins
    tool_id: submito_train
    tool_version: 0.3.0+galaxy0
    position: {left: 600, top: 50}
    in:
      features: Compute features/features
      labels: Known compartments
      goal|folds: Make folds/folds
    state:
      other_depths: null
      goal: {make: both, oof_regions: false, oof_organism: false, share_heads: false}
      recipe: {source: features}
      seed: 0
    out:
      model: {rename: Model}
      oof: {rename: Out-of-fold predictions}
  Evaluate:
    doc: Scores the out-of-fold predictions
    tool_id: submito_eval
    tool_version: 0.3.0+galaxy0
    position: {left: 900, top: 300}
    in:
      scored|predictions: Train/oof
      labels: Known compartments
      folds: Make folds/folds
    state:
      scored: {source: history, regions: null}
      compare: {source: none}
      groups: []
      advanced: {subset: false, model: null, bootstrap: 1000, prevalence: 0.13, seed: 0}
    out:
      metrics: {rename: Metrics}
  Write the report:
    doc: One page with figures
    tool_id: submito_report
    tool_version: 0.3.0+galaxy0
    position: {left: 1200, top: 50}
    in:
      predictions: Train/oof
      fasta: Protein sequences
      evaluations_0|metrics: Evaluate/metrics
    state:
      explain: null
      regions: null
      scan: null
      title: Cross-validation
      evaluations:
        - caption: Homology folds
    out:
      report: {rename: Report}
