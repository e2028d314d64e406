"""Features files, checked against the recipe that is about to use them."""

from pathlib import Path

from submito_tools.features.extraction import Extractor
from submito_tools.io.arrays import ArraySet, read_arrays
from submito_tools.io.files import FormatError
from submito_tools.recipes import Recipe, validate


def read_features(path: Path, recipe: Recipe | None) -> tuple[ArraySet, Recipe]:
    """The features and the recipe: the one given, or else the one that they were made with."""
    features = read_arrays(path, "features")
    made_with = validate(Recipe, features.meta.get("recipe"), path)
    recipe = recipe or made_with
    if made_with.features != recipe.features:
        raise FormatError(
            path, f"has the features of the recipe {made_with.name}, which differ from those of {recipe.name}"
        )
    if features.values[0].shape != Extractor(recipe.features).blank(len(features.proteins[0].sequence)).shape:
        raise FormatError(path, "is damaged: its arrays do not have the shape that its recipe gives")
    return features, recipe
