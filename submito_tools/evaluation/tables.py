"""From the files that a user names to the cases that are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from submito_tools.errors import SubmitoError, examples
from submito_tools.evaluation.cases import Case
from submito_tools.evaluation.membranes import lists_its_helices
from submito_tools.io.files import display_name
from submito_tools.io.folds import read_folds
from submito_tools.io.ids import accession, join, require_unique
from submito_tools.io.labels import Label
from submito_tools.io.predictions import read_predictions
from submito_tools.io.regions import read_regions
from submito_tools.recipes.loading import DATA_FOLDER
from submito_tools.records import Prediction

# By the name that stands for each in place of a file.
SHIPPED_TABLES = {"default": DATA_FOLDER / "out_of_fold" / "default.tsv.gz"}


def load_predictions(name_or_path: str) -> list[Prediction]:
    """The rows of a table, or the out-of-fold predictions of a shipped model."""
    predictions = list(read_predictions(SHIPPED_TABLES.get(name_or_path, Path(name_or_path))))
    require_unique((prediction.id for prediction in predictions), display_name(Path(name_or_path)))
    return predictions


def with_regions(predictions: Sequence[Prediction], source: str, path: Path) -> list[Prediction]:
    """The predictions, each with its rows of a table from `--regions`."""
    ids = [prediction.id for prediction in predictions]
    regions = join(ids, source, read_regions(path), display_name(path), spare_ids=True)
    joined = [replace(row, regions=tuple(regions.get(index, ()))) for index, row in enumerate(predictions)]
    if differing := [prediction.id for prediction in joined if not lists_its_helices(prediction)]:
        raise SubmitoError(
            f"{display_name(path)} and the column helices of {source} disagree on {examples(differing)}; "
            "give the two files of one run"
        )
    return joined


def labelled_cases(
    predictions: Sequence[Prediction], source: str, labels: Mapping[str, Label], folds: Path | None, *, subset: bool
) -> tuple[list[Case], int]:
    """A case for each labelled prediction, and the number of labels without one, which only `subset` allows."""
    placements = read_folds(folds) if folds else {}
    untested = {accession(name) for name, place in placements.items() if place.fold is None}
    labels = {name: label for name, label in labels.items() if accession(name) not in untested}
    ids = [prediction.id for prediction in predictions]
    joined = join(ids, source, labels, "the labels", spare_ids=True, spare_rows=subset)
    if not joined:
        raise SubmitoError(f"no protein of {source} has a label")
    clusters = [""] * len(joined)
    if folds:
        placed = join([ids[index] for index in joined], source, placements, display_name(folds), spare_rows=True)
        clusters = [place.cluster for place in placed.values()]
    rows = zip(joined.items(), clusters, strict=True)
    cases = [Case(predictions[index], label, cluster or index) for (index, label), cluster in rows]
    return cases, len(labels) - len(joined)


def shared_cases(cases: Sequence[Case], source: str, other_table: str) -> tuple[list[Case], list[Prediction]]:
    """The cases that another table also predicts, and its predictions for them."""
    others = {prediction.id: prediction for prediction in load_predictions(other_table)}
    ids, name = [case.prediction.id for case in cases], display_name(Path(other_table))
    joined = join(ids, source, others, name, spare_ids=True, spare_rows=True)
    # Under one accession, another length is another isoform or version.
    shared = [i for i, other in joined.items() if len({other.length, cases[i].prediction.length} - {None}) < 2]
    if not shared:
        raise SubmitoError(f"{source} and {name} have no labelled protein with the same id and length")
    return [cases[index] for index in shared], [joined[index] for index in shared]
