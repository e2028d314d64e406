# Small heads on three frozen layers of ESM-2, and the training proteins as relatives. See docs/default-model.md.
name: default
features:
  kind: states
  layers: [2, 3]   # the signal and membrane heads read only the last
  first_residues: 128
  last_residues: 32
  window: 400
  pools:
    - {}                          # all that was read
    - {stop: 40}                  # the presequence
    - {start: -30}                # a tail anchor or peroxisomal signal
    - {reduce: max, window: 15}   # a helix or motif anywhere
    - {reduce: min, window: 15}
model:
  kind: heads
  members: 3
  signal:
    channels: 64
    widths: [7]
    dropout: 0.35
    epochs: 8
    most_steps: 1800
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.05
    weighting:
      class_balance: 0.6
      family_balance: 0.5
      columns:
        signal_evidence: {inferred: 0.4}
  membrane:
    channels: 48
    widths: [9, 9, 9]
    dropout: 0.25
    epochs: 10
    most_steps: 1200
    batch_size: 16
    learning_rate: 0.003
    weight_decay: 0.05
    weighting:
      class_balance: 0.7
      family_balance: 0.5
      columns:
        segments_evidence: {inferred: 0.05}
      # Mitochondrial helices are less hydrophobic than others, and few have been solved.
      mitochondrial_columns:
        segments_evidence: {inferred: 8}
  screen:
    hidden_units: 128
    dropout: 0.5
    epochs: 6
    most_steps: 800
    batch_size: 128
    learning_rate: 0.001
    weight_decay: 0.1
    weighting:
      class_balance: 0.5
      family_balance: 0.6
      # Doubtful positives count less, and the two classes that mostly lack a presequence more.
      mitochondrial_columns:
        compartment: {outer_membrane: 3, intermembrane_space: 3, mitochondrion: 0.6}
        evidence: {go: 0.4}
        elsewhere: {"*": 0.2}
  compartments:
    kind: projected_svm
    pool_weights: [1, 0.8, 0.4, 0.6, 0.6]
    components: 256
    cost: 1.5
    gamma: 2
    weighting:
      class_balance: 0.6
      family_balance: 0.5
      most_per_family: 12
      columns:
        evidence: {go: 0.5}
        elsewhere: {"*": 0.3}
  decoys: {shuffled: 0.03, without_presequence: 0.5, fragments: 0.04}
uncertain_below: 0.8
screen:
  threshold: 0.3   # 3% false positives on development proteins
