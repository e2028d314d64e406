"""DeepMito: a convolutional network on profiles and residue properties."""
