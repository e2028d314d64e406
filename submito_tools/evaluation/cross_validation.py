"""From features and labels to a model, and to its out-of-fold predictions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from typing import Any

from submito_tools import __version__
from submito_tools.bundle.archive import Model, file_names
from submito_tools.bundle.card import Card
from submito_tools.console import progress
from submito_tools.errors import SubmitoError
from submito_tools.evaluation.scoring import Case, score
from submito_tools.io.folds import Placement
from submito_tools.methods import make_trainer
from submito_tools.methods.interface import Fit, Part, Parts, Split, TrainingSet
from submito_tools.predict.calibration import calibrate
from submito_tools.predict.pipeline import Options, Predictor
from submito_tools.recipes.schema import Recipe
from submito_tools.records import OUT_OF_FOLD, PREVALENCE, Flag, Prediction
from submito_tools.system import parallel_map

# With more folds than this (a jackknife), the next fold is too small to validate on.
_MOST_FOLDS_TO_ROTATE = 20
_CARD_FIGURES = ("gcc", "accuracy", "mcc", "calibration_error", "screen_recall", "screen_false_positive_rate")


def fold_numbers(placements: Sequence[Placement]) -> list[int]:
    """The folds that test any protein."""
    return sorted({place.fold for place in placements if place.fold is not None})


class Training:
    """One recipe on one set of proteins. What its folds have in common is computed once."""

    def __init__(self, recipe: Recipe, data: TrainingSet, search: Mapping[str, Any] | None = None) -> None:
        has_targets = recipe.model.kind == "heads" and any(x.signal or x.segments for x in data.labels)
        if len(data.classes) < 2 and not data.supports_screen(recipe) and not has_targets:
            raise SubmitoError(_too_few_labels(recipe, data))
        self._recipe, self._data, self._search = recipe, data, search
        self._trainable = [index for index, label in enumerate(data.labels) if label.trainable]
        self._trainer = make_trainer(recipe, data)
        # From the first cross-validation, for the final model.
        self._fold_fits: list[Fit] = []
        self.figures: dict[str, float] = {}

    def cross_validate(
        self, placements: Sequence[Placement], folds: Sequence[int], *, share_heads: bool = False
    ) -> list[Prediction]:
        """Predictions for the proteins of these folds, in input order."""
        every_fold = fold_numbers(placements)
        rotates = 3 <= len(every_fold) <= _MOST_FOLDS_TO_ROTATE
        shared = (
            tuple(i for i in self._trainable if all(map(placements[i].trains, every_fold))) if share_heads else None
        )

        def run_fold(fold: int) -> tuple[Fit, dict[int, Prediction]]:
            # As in DeepMito, the fold after the test fold validates.
            following = every_fold[(every_fold.index(fold) + 1) % len(every_fold)]
            validation = {index for index, place in enumerate(placements) if rotates and place.fold == following}
            fit = self._trainer.fit(
                Split([i for i in self._trainable if placements[i].trains(fold)], validation, shared)
            )
            tested = [index for index, place in enumerate(placements) if place.fold == fold]
            return Fit({Part.COMPARTMENTS: fit.parts.get(Part.COMPARTMENTS, [])}, fit.chosen), self._predict(
                fit, tested
            )

        fits: list[Fit] = []
        found: dict[int, Prediction] = {}
        with progress("folds", len(folds), "fold") as bar:
            for fit, predictions in parallel_map(run_fold, folds, self._data.threads):
                fits += [fit] if rotates and list(folds) == every_fold else []
                found |= predictions
                bar.update()
        if not self.figures:
            self._fold_fits, self.figures = fits, self._card_figures(found)
        return [found[index] for index in sorted(found)]

    def final_model(self) -> tuple[Card, Parts]:
        """Trained on all proteins, tested and extra alike."""
        data, recipe = self._data, self._recipe
        fit = self._trainer.fit_final(self._trainable, self._fold_fits)
        if not fit.parts:
            raise SubmitoError(_too_few_labels(recipe, data))
        libraries = ("numpy", "onnx", *self._trainer.libraries)
        # Graphs name a protein by its line, so one that was only tested keeps a line without a checksum.
        lines = (
            f"{protein.id} {protein.checksum} {label}\n" if label.trainable else "- - -\n"
            for protein, label in zip(data.proteins, data.labels, strict=True)
        )
        details = {
            "versions": {"submito-tools": __version__} | {name: metadata.version(name) for name in libraries},
            "search": self._search,
            "chosen": fit.chosen if recipe.grid else [],
            "validation": self.figures,
            "training": "".join(lines),
        }
        return self._card(fit, borrows=borrows_screen(recipe, data)).model_copy(update=details), fit.parts

    def _card(self, fit: Fit, *, borrows: bool) -> Card:
        recipe = self._recipe
        prevalence = recipe.screen.prevalence if recipe.screen else PREVALENCE
        return Card(
            recipe=recipe,
            classes=self._data.classes,
            screen="own" if Part.SCREEN in fit.parts else "default" if borrows else "none",
            parts=file_names(fit.parts),
            calibration=calibrate(fit.held_out, prevalence) if fit.held_out else None,
            seed=self._data.seed,
            versions={},
            training="",
        )

    def _predict(self, fit: Fit, tested: Sequence[int]) -> dict[int, Prediction]:
        """By the steps of any prediction. A borrowed screen is left out, since its training obeyed no folds."""
        data = self._data
        model = Model.from_files(self._card(fit, borrows=False), fit.parts, OUT_OF_FOLD.lstrip(":"))
        stored = {data.proteins[index].sequence: data.values[index] for index in tested}
        predictor = Predictor(model, 1, Options())
        proteins = [data.proteins[index] for index in tested]
        found = dict(zip(tested, predictor.predict(proteins, stored=stored), strict=True))
        # No shortcut may hide the compartment or segments of a protein that is known to have them.
        hidden = [
            i
            for i in tested
            if found[i].screened_out and (data.labels[i].mitochondrial or data.labels[i].segments is not None)
        ]
        if hidden and data.classes:
            predictor = Predictor(model, 1, Options(assume_mitochondrial=True))
            again = predictor.predict([data.proteins[index] for index in hidden], stored=stored)
            for index, assumed in zip(hidden, again, strict=True):
                found[index] = _completed(found[index], assumed, data.labels[index].mitochondrial)
        return found

    def _card_figures(self, predictions: Mapping[int, Prediction]) -> dict[str, float]:
        cases = [Case(prediction, self._data.labels[index], index) for index, prediction in predictions.items()]
        figures = (
            m for m in score("all", cases, 0, 0, PREVALENCE) if m.metric in _CARD_FIGURES and math.isfinite(m.value)
        )
        return {f"{m.metric} {m.class_}".strip(): round(m.value, 4) for m in figures}


def borrows_screen(recipe: Recipe, data: TrainingSet) -> bool:
    """Whether the model takes the default's screen: its recipe has none of its own, or one side has too few labels."""
    if recipe.screen is None or not data.classes:
        return False
    return not recipe.has_own_screen or (all(data.sides) and not data.supports_screen(recipe))


def _completed(rejected: Prediction, assumed: Prediction, mitochondrial: bool) -> Prediction:
    """A rejected protein's row with what the second step adds. Its confidence stays that of the rejection."""
    row = replace(rejected, membrane=assumed.membrane, helices=assumed.helices, regions=assumed.regions)
    if not mitochondrial:
        return row
    flags = (*rejected.flags, Flag.BELOW_THRESHOLD)
    return replace(
        row, compartment=assumed.compartment, score=assumed.score, probabilities=assumed.probabilities, flags=flags
    )


def _too_few_labels(recipe: Recipe, data: TrainingSet) -> str:
    screen = f", or {recipe.screen.least_proteins} mitochondrial and as many other proteins" if recipe.screen else ""
    return f"there is nothing to tell apart: the labels need at least two compartments{screen}"
