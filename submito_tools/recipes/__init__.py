"""Recipes: one YAML file names the features, the model and how it is trained."""
