"""Data sets, homology, folds and metrics."""
