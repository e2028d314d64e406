"""Cross-validation of one recipe over several fold seeds. Each finished step is kept, so a run can resume."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from submito_tools.evaluation.scoring import Case
from submito_tools.homology.folds import Relatives, find_relatives, place_proteins
from submito_tools.homology.searches import families
from submito_tools.io.arrays import ArraySet, read_arrays
from submito_tools.io.files import text_output
from submito_tools.io.labels import Label, read_labels
from submito_tools.io.predictions import read_predictions, write_tsv
from submito_tools.models.model_file import save_model
from submito_tools.models.training import Trainer
from submito_tools.numeric import Array
from submito_tools.profiles.cache import digest
from submito_tools.recipes import Recipe
from submito_tools.records import Prediction, Protein

SEEDS = (0, 1, 2)
# The cases of each fold seed.
Runs = list[list[Case]]


class Record(NamedTuple):
    protein: Protein
    values: Array
    label: Label


def read_records(features: Path, labels: Path) -> list[Record]:
    arrays, known = read_arrays(features, "features"), read_labels([labels])
    return [Record(p, values, known[p.id]) for p, values in zip(arrays.proteins, arrays.values, strict=True)]


def _sequences(records: Sequence[Record]) -> list[str]:
    return [record.protein.sequence for record in records]


@dataclass(frozen=True)
class Study:
    """Proteins to test, proteins only to train on, and how they are split."""

    folder: Path
    threads: int
    tested: Sequence[Record]
    extra: Sequence[Record]
    count: int = 10
    min_identity: float = 0.3
    random_folds: bool = False

    def _kept(self, name: str, compute: Callable[[], object], *inputs: object) -> Any:
        path = self.folder / f"{name}.{digest(_sequences(self.tested), _sequences(self.extra), *inputs)[:12]}.json"
        if not path.exists():
            with text_output(path) as stream:
                json.dump(compute(), stream)
        return json.loads(path.read_text())

    def relatives(self) -> Relatives:
        def search() -> object:
            sequences = map(_sequences, (self.tested, self.extra))
            found = find_relatives(*sequences, min_identity=self.min_identity, threads=self.threads)
            return found.clusters, sorted(found.extra_pairs)

        clusters, pairs = self._kept("relatives", search, self.min_identity)
        return Relatives(
            list(range(len(clusters))) if self.random_folds else clusters, set(map(tuple, pairs)), len(self.extra)
        )

    def families(self) -> list[int]:
        return self._kept("families", lambda: families(_sequences([*self.tested, *self.extra]), self.threads))

    def run(self, recipe: Recipe, only: Callable[[Label], bool] = lambda _: True) -> Runs:
        """`only` leaves proteins out without changing the folds."""
        return [self._cases(self._out_of_fold(recipe, seed, only)) for seed in SEEDS]

    def run_without_first_pass(self, recipe: Recipe) -> Runs:
        return [self._cases(self._out_of_fold(recipe, seed).with_suffix(".no-first-pass")) for seed in SEEDS]

    def model(self, recipe: Recipe) -> Path:
        """Trained on every protein, for a recipe with a screen."""
        return self._out_of_fold(recipe, SEEDS[0]).with_suffix(".zip")

    def _cases(self, table: Path) -> list[Case]:
        known = {r.protein.id: (r.label, c) for r, c in zip(self.tested, self.relatives().clusters, strict=True)}
        return [Case(prediction, *known[prediction.id]) for prediction in read_predictions(table)]

    def _out_of_fold(self, recipe: Recipe, seed: int, only: Callable[[Label], bool] = lambda _: True) -> Path:
        classes = [str(record.label) for record in self.tested]
        places = place_proteins(self.relatives(), classes, count=self.count, seed=seed)
        rows = zip([*self.tested, *self.extra], places, self.families(), strict=True)
        records, placements, family_numbers = zip(*(row for row in rows if only(row[0].label)), strict=True)
        inputs = [(r.protein.checksum, str(r.label), sorted(r.label.columns.items())) for r in records]
        splits = [(place.fold, sorted(place.excluded_from)) for place in placements]
        table = self.folder / f"oof.{digest(recipe.model_dump_json(), seed, inputs, splits)[:12]}.tsv"
        if not table.exists():
            proteins, values, labels = map(list, zip(*records, strict=True))
            arrays = ArraySet(proteins, values, {})
            trainer = Trainer(recipe, arrays, labels, placements, seed, self.threads, family_numbers)
            predictions = trainer.cross_validate(trainer.folds)
            if recipe.screen:
                _write(table.with_suffix(".no-first-pass"), trainer.without_first_pass())
            if recipe.screen and seed == SEEDS[0]:
                save_model(table.with_suffix(".zip"), trainer.final_model())
            _write(table, predictions)
        return table


def _write(path: Path, predictions: Sequence[Prediction]) -> None:
    with text_output(path) as stream:
        write_tsv(stream, predictions)
