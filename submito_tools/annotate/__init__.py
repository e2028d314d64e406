"""Adding predictions to a table of hits or to a genome annotation."""
