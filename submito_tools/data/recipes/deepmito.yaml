# DeepMito (Savojardo et al. 2020), with the paper's final features and sizes. See docs/published-methods.md.
name: deepmito
features:
  kind: residues
  encodings: [pssm, prop]
model:
  kind: convolution
  filters: 256
  width: 19
  hidden_units: 256
  # The training is ours. The paper's is SGD for up to 100 epochs, stopped early.
  optimizer: adam
  learning_rate: 0.001
  momentum: 0.9   # for sgd
  max_epochs: 20
  patience: null
  batch_size: 8
  dropout: 0.3
  deletions: 0.8
  initial_scale: 0.2
  weighting: {class_balance: 1}
# Without a model of its own, the screen is the default model's.
screen: {}
