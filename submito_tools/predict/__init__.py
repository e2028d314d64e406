"""From a protein to its call."""
