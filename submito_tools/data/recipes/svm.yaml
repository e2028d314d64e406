# Early ESM-2 layers, pooled five ways, under support-vector machines: for a few hundred labels.
name: svm
features:
  kind: language_model
  layers: [2, 3]
  first_residues: 384
  last_residues: 128
  pools:
    - {}                          # the whole protein
    - {stop: 40}                  # the presequence
    - {start: -30}                # a tail anchor or peroxisomal signal
    - {reduce: max, window: 15}   # a helix or motif anywhere
    - {reduce: min, window: 15}
model:
  kind: projected_svm
  pool_weights: [1, 0.8, 0.4, 0.6, 0.6]
  components: 256
  cost: 1.5
  gamma: 2   # as good as 1 on new families, and better on known ones
  weighting:
    class_balance: 1
    family_balance: 0.75
    columns:
      evidence: {go: 0.5}
      elsewhere: {"*": 0.3}
uncertain_below: 0.8
screen:
  threshold: 0.26
  model:
    kind: projected_svm
    pool_weights: [1, 0.8, 0.4, 0.6, 0.6]
    components: 128
    cost: 1.5
    gamma: 1
    inner_folds: 3
    weighting:
      family_balance: 0.75
      columns:
        compartment: {mitochondrion: 0.5}
      # Doubtful positives count less, and the two classes that mostly lack a presequence more.
      mitochondrial_columns:
        compartment: {outer_membrane: 4, intermembrane_space: 4}
        evidence: {go: 0.4}
        elsewhere: {"*": 0.2}
  first_pass:
    threshold: 0.06
    model:
      kind: projected_svm
      components: 128
      cost: 1.5
      gamma: 1
      inner_folds: 3
      weighting:
        family_balance: 0.75
        columns:
          compartment: {mitochondrion: 0.5}
        mitochondrial_columns:
          compartment: {outer_membrane: 4, intermembrane_space: 4}
          evidence: {go: 0.4}
          elsewhere: {"*": 0.2}
