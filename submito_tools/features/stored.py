"""Features files, checked against the recipe that is about to use them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from submito_tools.console import progress
from submito_tools.errors import UsageError
from submito_tools.features.extraction import make_extractor
from submito_tools.graphs.running import Device
from submito_tools.io.arrays import ArraySet, read_arrays
from submito_tools.io.files import FormatError
from submito_tools.numeric import Array
from submito_tools.profiles.collection import Profiles
from submito_tools.recipes.loading import validate
from submito_tools.recipes.schema import Features, Recipe
from submito_tools.records import Protein
from submito_tools.system import parallel_map


def compute_features(
    spec: Features, proteins: Sequence[Protein], profiles: Profiles | None, threads: int, device: Device = "cpu"
) -> list[Array]:
    """The values that a features file holds for each protein."""
    extractor = make_extractor(spec, device)
    sequences = list(dict.fromkeys(protein.sequence for protein in proteins if protein.scorable))
    inputs = [(sequence, profiles.by_sequence[sequence] if profiles else None) for sequence in sequences]
    computed = {}
    with progress("features", len(sequences)) as bar:
        encoded = parallel_map(lambda pair: extractor.encode(*pair).values, inputs, threads)
        for sequence, values in zip(sequences, encoded, strict=True):
            computed[sequence] = values
            bar.update()
    return [computed[p.sequence] if p.scorable else extractor.blank(len(p.sequence)) for p in proteins]


def read_features(path: Path, recipe: Recipe | None, threads: int) -> tuple[ArraySet, Recipe]:
    """The features and the recipe: the one given, or else the one that they were made with.

    If the given recipe has other features, they are computed from the file's sequences.
    """
    features = read_arrays(path, "features")
    made_with = validate(Recipe, features.meta.get("recipe"), path)
    recipe = recipe or made_with
    if features.values[0].shape != make_extractor(made_with.features).blank(len(features.proteins[0].sequence)).shape:
        raise FormatError(path, "is damaged: its arrays do not have the shape that its recipe gives")
    if made_with.features == recipe.features:
        return replace(features, meta=features.meta | describe_features(recipe)), recipe
    if recipe.features.needs.profiles:
        raise FormatError(
            path, f"has the features of the recipe {made_with.name}, which differ from those of {recipe.name}"
        )
    values = compute_features(recipe.features, features.proteins, None, threads)
    return replace(features, values=values, meta=features.meta | describe_features(recipe) | {"search": None}), recipe


def read_other_depth(path: Path, recipe: Recipe, proteins: Sequence[Protein]) -> list[Array]:
    """The values of these proteins in a file that was made with another database's profiles."""
    if not recipe.features.needs.profiles:
        raise UsageError(f"the recipe {recipe.name} uses no profiles; leave out --other-depths")
    features, _ = read_features(path, recipe, threads=1)
    values = {protein.sequence: row for protein, row in zip(features.proteins, features.values, strict=True)}
    if absent := [protein.id for protein in proteins if protein.sequence not in values]:
        raise FormatError(path, f"lacks {len(absent)} of the training proteins, such as {absent[0]}")
    return [values[protein.sequence] for protein in proteins]


def describe_features(recipe: Recipe) -> dict[str, object]:
    """What a features file's `meta` says of its recipe."""
    return {"features": recipe.features.model_dump(), "recipe": recipe.model_dump()}
