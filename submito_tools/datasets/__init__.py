"""From UniProt entries to labels and residue targets."""
