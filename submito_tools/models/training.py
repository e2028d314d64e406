"""From features and labels to a model and its out-of-fold predictions."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from importlib import metadata

import numpy as np

from submito_tools import __version__
from submito_tools.confusion import confusion_matrix, gcc
from submito_tools.console import progress
from submito_tools.errors import SubmitoError
from submito_tools.evaluation.scoring import Case, score
from submito_tools.features.descriptors import describe
from submito_tools.homology.searches import families
from submito_tools.io.arrays import ArraySet
from submito_tools.io.folds import Placement
from submito_tools.io.labels import Label
from submito_tools.models.examples import Example, family_folds
from submito_tools.models.model_file import Card, Model
from submito_tools.models.scorer import MITOCHONDRIAL, FirstPassScorer, Scorer, make_call
from submito_tools.models.svm import fit_svm, validation_gcc
from submito_tools.numeric import Array
from submito_tools.recipes import Classifier, Convolution, Recipe
from submito_tools.records import COMPARTMENTS, Prediction
from submito_tools.system import parallel_map

# With more folds than this (a jackknife), the next fold is too small to validate on.
_MOST_FOLDS_TO_ROTATE = 20
_CARD_FIGURES = ("gcc", "accuracy", "mcc", "calibration_error", "screen_recall", "screen_false_positive_rate")


@dataclass
class _Fit:
    graphs: list[bytes] = field(default_factory=list)
    chosen: list[Classifier] = field(default_factory=list)
    screen: bytes | None = None
    first_pass: bytes | None = None


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        features: ArraySet,
        labels: Sequence[Label],
        placements: Sequence[Placement] | None,
        seed: int,
        threads: int,
        known_families: Sequence[int] | None = None,
    ) -> None:
        self._recipe, self._features, self._labels, self._placements = recipe, features, labels, placements or []
        self._seed, self._threads = seed, threads
        self.folds = sorted({place.fold for place in self._placements if place.fold is not None})
        self.classes = [name for name in COMPARTMENTS if any(name in label.compartments for label in labels)]
        two_sided = len({label.mitochondrial for label in labels}) == 2
        self._screen = recipe.screen if recipe.screen and recipe.screen.model and two_sided else None
        if len(self.classes) < 2 and not self._screen:
            raise SubmitoError("there is nothing to tell apart: the labels need at least two compartments")
        # Relatives stay together wherever training data is split again; labels play no part in finding them.
        sequences = [protein.sequence for protein in features.proteins]
        self._families = known_families or (
            families(sequences, threads) if self._needs_families() else range(len(sequences))
        )
        described = sequences if self._screen and self._screen.first_pass else []
        self._descriptors: list[Array] = list(map(describe, described))
        if isinstance(recipe.model, Convolution):
            from submito_tools.models.convolution import limit_threads

            limit_threads(threads)
        self._fold_fits: dict[int, _Fit] = {}
        self._out_of_fold: dict[int, Prediction] = {}

    def _needs_families(self) -> bool:
        spec = self._recipe.model
        splits_again = isinstance(spec, Convolution) or spec.inner_folds or self._recipe.grid or self._screen
        return bool(splits_again or spec.weighting.family_balance)

    def _compartment_examples(self, proteins: Sequence[int]) -> list[Example]:
        return [
            self._example(index, self.classes.index(name), 1 / len(self._labels[index].compartments))
            for index in proteins
            for name in self._labels[index].compartments
            if name in self.classes
        ]

    def _example(self, index: int, target: int, share: float = 1) -> Example:
        return Example(index, self._features.values[index], target, self._families[index], self._labels[index], share)

    def _fit(self, proteins: Sequence[int], validation: Collection[int] = ()) -> _Fit:
        fit, classes = _Fit(), len(self.classes)
        examples = self._compartment_examples(proteins)
        if classes > 1:
            if len({example.target for example in examples}) < 2:
                raise SubmitoError("a fold leaves only one compartment to train on; add proteins or use other folds")
            if isinstance(self._recipe.model, Convolution):
                self._add_network(fit, examples, validation)
            else:
                specs = [spec for spec in self._recipe.candidates() if not isinstance(spec, Convolution)]
                merits = [validation_gcc(spec, examples, classes, self._seed) for spec in specs] if specs[1:] else [0]
                best = specs[int(np.argmax(merits))]
                fit.graphs, fit.chosen = [fit_svm(best, examples, classes, self._seed)], [best]
        if self._screen and self._screen.model:
            sides = [self._example(index, int(self._labels[index].mitochondrial)) for index in proteins]
            priors = np.array([1 - self._screen.prevalence, self._screen.prevalence])
            fit.screen = fit_svm(self._screen.model, sides, 2, self._seed, priors)
            if first_pass := self._screen.first_pass:
                described = [replace(side, values=self._descriptors[side.protein]) for side in sides]
                fit.first_pass = fit_svm(first_pass.model, described, 2, self._seed, priors, explains=False)
        return fit

    def _add_network(self, fit: _Fit, examples: Sequence[Example], validation: Collection[int]) -> None:
        from submito_tools.models.convolution import fit_network

        if not any(example.protein in validation for example in examples):
            inner = family_folds(examples, 9, self._seed)
            validation = {example.protein for example, fold in zip(examples, inner, strict=True) if fold == 0}
        held = [example for example in examples if example.protein in validation]
        kept = [example for example in examples if example.protein not in validation]
        classes = len(self.classes)

        def merit(graph: bytes) -> float:
            scorer = Scorer([graph], classes)
            calls = [scorer.probabilities(example.values).argmax() for example in held]
            return float(np.nan_to_num(gcc(confusion_matrix([example.target for example in held], calls, classes))))

        specs = [spec for spec in self._recipe.candidates() if isinstance(spec, Convolution)]
        tried = ((fit_network(spec, kept, held, classes, self._seed), spec) for spec in specs)
        graph, spec = max(tried, key=lambda pair: merit(pair[0]))
        fit.graphs.append(graph)
        fit.chosen.append(spec)

    @property
    def _rotates(self) -> bool:
        """Whether the fold after the test fold validates, as in DeepMito."""
        return 3 <= len(self.folds) <= _MOST_FOLDS_TO_ROTATE

    def _run_fold(self, fold: int) -> dict[int, Prediction]:
        places = list(enumerate(self._placements))
        following = self.folds[(self.folds.index(fold) + 1) % len(self.folds)]
        validation = {index for index, place in places if self._rotates and place.fold == following}
        fit = self._fit([index for index, place in places if place.trains(fold)], validation)
        if self._rotates:
            self._fold_fits[fold] = fit
        return self._predict_fold(fit, fold, first_pass=True)

    def _predict_fold(self, fit: _Fit, fold: int, first_pass: bool) -> dict[int, Prediction]:
        threshold = self._screen.threshold if self._screen else 0
        cutoff = self._screen.clear_negative_below(threshold) if self._screen and first_pass else 0
        cheap = FirstPassScorer(fit.first_pass, cutoff)
        compartments = Scorer(fit.graphs, len(self.classes))
        screen = Scorer([fit.screen], 2) if fit.screen else None

        def predict(index: int) -> Prediction:
            protein, values = self._features.proteins[index], self._features.values[index]
            if (p_mitochondrial := cheap.clear_negative(protein.sequence)) is None:
                p_mitochondrial = float(screen.probabilities(values)[MITOCHONDRIAL]) if screen else math.nan
            return make_call(
                protein,
                dict(zip(self.classes, compartments.probabilities(values), strict=True)),
                p_mitochondrial,
                threshold,
                assume_mitochondrial=self._labels[index].mitochondrial,
                uncertain_below=self._recipe.uncertain_below,
                model=f"{self._recipe.name}:out-of-fold",
            )

        return {index: predict(index) for index, place in enumerate(self._placements) if place.fold == fold}

    def cross_validate(self, folds: Sequence[int]) -> list[Prediction]:
        """Predictions for the proteins of these folds, in input order."""
        with progress("folds", len(folds), "fold") as bar:
            for predictions in parallel_map(self._run_fold, folds, self._threads):
                self._out_of_fold |= predictions
                bar.update()
        return [self._out_of_fold[index] for index in sorted(self._out_of_fold)]

    def without_first_pass(self) -> list[Prediction]:
        """What `cross_validate` gave, had every protein reached the screen proper; for 3 to 20 folds."""
        folds = (self._predict_fold(fit, fold, first_pass=False) for fold, fit in self._fold_fits.items())
        predictions = {index: prediction for fold in folds for index, prediction in fold.items()}
        return [predictions[index] for index in sorted(predictions)]

    def validation_figures(self) -> dict[str, float]:
        cases = [Case(prediction, self._labels[index], index) for index, prediction in self._out_of_fold.items()]
        figures = (m for m in score("all", cases, 0, 0, 0.5) if m.metric in _CARD_FIGURES and math.isfinite(m.value))
        return {f"{m.metric} {m.class_}".strip(): round(m.value, 4) for m in figures}

    def _final_fit(self, everyone: Sequence[int]) -> _Fit:
        spec = self._recipe.model
        if not isinstance(spec, Convolution):
            return self._fit(everyone)
        # As in DeepMito, the model is the ensemble of the cross-validation's networks.
        fits = [self._fold_fits[fold] for fold in sorted(self._fold_fits)]
        if not self._rotates or len(fits) < len(self.folds):
            examples = self._compartment_examples(everyone)
            inner = family_folds(examples, spec.ensemble, self._seed)
            parts = [
                {e.protein for e, f in zip(examples, inner, strict=True) if f == fold} for fold in np.unique(inner)
            ]
            fits = list(parallel_map(lambda part: self._fit(everyone, part), parts, self._threads))
        return _Fit([graph for fit in fits for graph in fit.graphs], [spec for fit in fits for spec in fit.chosen])

    def final_model(self) -> Model:
        """Trained on all proteins, tested and extra alike."""
        recipe = self._recipe
        fit = self._final_fit(range(len(self._labels)))
        borrows = recipe.screen is not None and recipe.screen.model is None
        libraries = (
            "numpy",
            "scikit-learn",
            "onnx",
            *(("keras",) if isinstance(recipe.model, Convolution) else ()),
        )
        pairs = zip(self._features.proteins, self._labels, strict=True)
        card = Card.model_validate(
            {
                "recipe": recipe,
                "classes": self.classes,
                "screen": "own" if fit.screen else "default" if borrows else "none",
                "seed": self._seed,
                "versions": {"submito-tools": __version__} | {name: metadata.version(name) for name in libraries},
                "search": self._features.meta.get("search"),
                "chosen": [spec.model_dump(include=set(recipe.grid)) for spec in fit.chosen] if recipe.grid else [],
                "validation": self.validation_figures(),
                "training": "".join(f"{protein.id} {protein.checksum} {label}\n" for protein, label in pairs),
            }
        )
        return Model(card, fit.graphs, fit.screen, fit.first_pass)
