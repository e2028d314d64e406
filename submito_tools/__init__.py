"""Predict mitochondrial proteins and their compartment from sequence alone."""

__version__ = "0.1.0"
