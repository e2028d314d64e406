"""Whether a change to a protein's sequence alters its import into mitochondria."""
