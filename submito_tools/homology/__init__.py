"""Who is related to whom: searches, relatives, clusters and folds."""
