"""PSI-BLAST profiles: the search, its prefilter and its cache."""
