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
  optimizer: sgd
  max_epochs: 100
  # The paper leaves these open.
  learning_rate: 0.005
  momentum: 0.9
  batch_size: 8
  patience: 10
  weighting: {class_balance: 1}
# Without a model of its own, the screen is the default model's.
screen: {}
