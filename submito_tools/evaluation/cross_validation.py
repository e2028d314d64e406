"""From features and labels to a model, and to its out-of-fold predictions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from typing import Any, NamedTuple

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
from submito_tools.records import OUT_OF_FOLD, PREVALENCE, Flag, Organism, Prediction
from submito_tools.system import parallel_map

# With more folds than this (a jackknife), the next fold is too small to validate on.
_MOST_FOLDS_TO_ROTATE = 20
_CARD_FIGURES = ("gcc", "accuracy", "mcc", "calibration_error", "screen_recall", "screen_false_positive_rate")


class OutOfFold(NamedTuple):
    """A tested protein's prediction, and the same as it would be with --organism."""

    prediction: Prediction
    told: Prediction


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
        self, placements: Sequence[Placement], folds: Sequence[int], *, share_heads: bool = False, tell: bool = False
    ) -> list[OutOfFold]:
        """The proteins of these folds, in input order. With `tell`, each is also predicted with its organism."""
        every_fold = fold_numbers(placements)
        rotates = 3 <= len(every_fold) <= _MOST_FOLDS_TO_ROTATE
        shared = None
        if share_heads:
            shared = tuple(index for index in self._trainable if all(map(placements[index].trains, every_fold)))

        def run_fold(fold: int) -> tuple[Fit, dict[int, OutOfFold]]:
            # As in DeepMito, the fold after the test fold validates.
            following = every_fold[(every_fold.index(fold) + 1) % len(every_fold)]
            validation = {index for index, place in enumerate(placements) if rotates and place.fold == following}
            training = [index for index in self._trainable if placements[index].trains(fold)]
            fit = self._trainer.fit(Split(training, validation, shared))
            found = self._test(fit, [index for index, place in enumerate(placements) if place.fold == fold], tell)
            # Only these can become part of the final model; the rest would fill the memory.
            return Fit({Part.COMPARTMENTS: fit.parts.get(Part.COMPARTMENTS, [])}, fit.chosen), found

        fits: list[Fit] = []
        found: dict[int, OutOfFold] = {}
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

    def _test(self, fit: Fit, tested: Sequence[int], tell: bool) -> dict[int, OutOfFold]:
        """A borrowed screen is left out, since its training obeyed no folds."""
        model = Model.from_files(self._card(fit, borrows=False), fit.parts, OUT_OF_FOLD.lstrip(":"))
        found = self._predict(model, tested, Options())
        told = dict(found)
        for organism in Organism if tell else ():
            proteins = [index for index in tested if self._data.labels[index].organism == organism]
            told |= self._predict(model, proteins, Options(organism=organism))
        return {index: OutOfFold(found[index], told[index]) for index in tested}

    def _predict(self, model: Model, tested: Sequence[int], options: Options) -> dict[int, Prediction]:
        """By the steps of any prediction, except that no shortcut hides what a label could be compared with."""
        data = self._data
        stored = {data.proteins[index].sequence: data.values[index] for index in tested}

        def predict(proteins: Sequence[int], options: Options) -> dict[int, Prediction]:
            calls = Predictor(model, 1, options).predict([data.proteins[index] for index in proteins], stored=stored)
            name = model.name_with(None)
            return {index: replace(call, model=name) for index, call in zip(proteins, calls, strict=True)}

        found = predict(tested, options)
        rejected = [(index, data.labels[index]) for index in tested if found[index].screened_out]
        hidden = [index for index, label in rejected if label.mitochondrial or label.segments is not None]
        if hidden and data.classes:
            for index, assumed in predict(hidden, replace(options, assume_mitochondrial=True)).items():
                found[index] = _completed(found[index], assumed, data.labels[index].mitochondrial)
        return found

    def _card_figures(self, found: Mapping[int, OutOfFold]) -> dict[str, float]:
        cases = [Case(row.prediction, self._data.labels[index], index) for index, row in found.items()]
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
