"""Fitting and calibrating RBF support-vector machines, with scikit-learn.

LIBSVM decides between each pair of classes. A class's score here is its worst margin against any other,
so the best score goes to the class that wins all its duels, as in LIBSVM's vote, but varies smoothly.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.svm import SVC

from submito_tools.confusion import confusion_matrix, gcc
from submito_tools.errors import SubmitoError
from submito_tools.methods.examples import Example, family_folds, weights
from submito_tools.methods.svm.export import Machine, export_svm
from submito_tools.methods.svm.space import fit_space
from submito_tools.numeric import Array, softmax
from submito_tools.recipes.schema import Svm

# The kernel matrix takes eight bytes for each pair of proteins.
MAX_EXAMPLES = 30_000
# A margin that no real duel reaches: a class against itself, or against one that has no examples.
_WALKOVER = 100.0


@dataclass(frozen=True)
class _Duels:
    """The margin of class i against class j is `kernel @ coefficients[:, i, j] + offsets[i, j]`."""

    coefficients: Array
    offsets: Array

    def scores(self, kernel: Array) -> Array:
        worst: Array = (np.tensordot(kernel, self.coefficients, 1) + self.offsets).min(axis=2)
        return worst


def _fit_duels(kernel: Array, targets: Array, sample_weights: Array, classes: int, cost: float) -> _Duels:
    present = np.unique(targets)
    coefficients = np.zeros((len(targets), classes, classes))
    offsets = np.where(np.isin(np.arange(classes), present), _WALKOVER, -_WALKOVER)[:, None].repeat(classes, axis=1)
    for first, second in itertools.combinations(present, 2):
        rows = np.flatnonzero((targets == first) | (targets == second))
        part = kernel if len(rows) == len(kernel) else kernel[np.ix_(rows, rows)]
        svm = SVC(C=cost, kernel="precomputed").fit(part, targets[rows] == first, sample_weights[rows])
        coefficients[rows[svm.support_], first, second] = svm.dual_coef_[0]
        coefficients[:, second, first] = -coefficients[:, first, second]
        offsets[first, second], offsets[second, first] = svm.intercept_[0], -svm.intercept_[0]
    return _Duels(coefficients, offsets)


class _Problem:
    """A training set in the kernel's space."""

    def __init__(self, spec: Svm, examples: Sequence[Example], classes: int, seed: int) -> None:
        if len(examples) > MAX_EXAMPLES:
            raise SubmitoError(f"an SVM trains on at most {MAX_EXAMPLES:,} proteins; thin the set with mito-dataset")
        self._spec, self._classes = spec, classes
        self.targets = np.array([example.target for example in examples])
        self._weights = weights(examples, spec.weighting)
        values = np.stack([example.values for example in examples])
        self.space = fit_space(spec, values, seed)
        # Rounded as they will be stored, so that the saved model is the one that was fitted.
        self.points = self.space.project(values).astype(np.float16)
        exact = self.points.astype(float)
        norms = np.sum(exact**2, axis=1)
        self._kernel = exact @ (2 * spec.gamma * exact.T)
        self._kernel -= spec.gamma * norms
        self._kernel -= spec.gamma * norms[:, None]
        np.exp(self._kernel, out=self._kernel)

    def fit(self) -> _Duels:
        return _fit_duels(self._kernel, self.targets, self._weights, self._classes, self._spec.cost)

    def held_out_scores(self, folds: Array) -> Array:
        """Each example's scores from a machine that saw none of its fold."""
        scores = np.zeros((len(folds), self._classes))
        for fold in np.unique(folds):
            held, kept = folds == fold, folds != fold
            kernel = self._kernel[np.ix_(kept, kept)]
            duels = _fit_duels(kernel, self.targets[kept], self._weights[kept], self._classes, self._spec.cost)
            scores[held] = duels.scores(self._kernel[np.ix_(held, kept)])
        return scores


def validation_gcc(spec: Svm, examples: Sequence[Example], classes: int, seed: int) -> float:
    """The GCC in inner folds, by which a grid search chooses."""
    problem = _Problem(spec, examples, classes, seed)
    calls = problem.held_out_scores(family_folds(examples, spec.inner_folds or 5, seed)).argmax(axis=1)
    return float(gcc(confusion_matrix(problem.targets, calls, classes)))


def _calibrate(scores: Array, targets: Array, sample_weights: Array, priors: Array | None) -> tuple[Array, Array]:
    """The slope of a softmax for each call, since some classes are harder to be sure of than others, and its bias.

    With priors there is one slope. Without them there is no bias, so calls stay as the SVM made them.
    """
    classes = scores.shape[1]
    # A fold that lacked a class says nothing about how sure to be.
    usable = np.abs(scores).max(axis=1) < _WALKOVER
    if len(np.unique(targets[usable])) < classes:
        return np.ones(classes), np.zeros(classes)
    scores, targets, sample_weights = scores[usable], targets[usable], sample_weights[usable]
    if priors is not None:
        sample_weights = sample_weights * (priors / np.bincount(targets, sample_weights))[targets]
    calls = scores.argmax(axis=1)

    def unpack(parameters: Array) -> tuple[Array, Array]:
        log_slope, per_class, nothing = parameters[0], parameters[1:], np.zeros(classes)
        return (np.exp(log_slope + per_class), nothing) if priors is None else (np.exp(log_slope + nothing), per_class)

    def loss(parameters: Array) -> float:
        slopes, bias = unpack(parameters)
        logits = slopes[calls, None] * scores + bias
        fit = -np.average(log_softmax(logits, axis=1)[np.arange(len(targets)), targets], weights=sample_weights)
        # Keeps a small, perfectly separated set from claiming certainty.
        return float(fit + np.sum(parameters**2) / len(targets))

    return unpack(minimize(loss, np.zeros(1 + classes)).x)


class FittedSvm(NamedTuple):
    """The graph and, if it was calibrated, each example's probabilities from a machine that was trained without it."""

    graph: bytes
    held_out: Array | None


def fit_svm(
    spec: Svm,
    examples: Sequence[Example],
    classes: int,
    seed: int,
    *,
    priors: Array | None = None,
    folds: Array | None = None,
    explains: bool = True,
) -> FittedSvm:
    """Fit an SVM, and calibrate it on `folds` or else on the inner folds that the recipe asks for."""
    problem = _Problem(spec, examples, classes, seed)
    slopes, bias, held_out = np.ones(classes), np.zeros(classes), None
    if folds is None and spec.inner_folds:
        folds = family_folds(examples, spec.inner_folds, seed)
    if folds is not None:
        scores = problem.held_out_scores(folds)
        # Probabilities are for proteins as they come, not as they are weighted to steer the boundary.
        natural = weights(examples, spec.weighting.model_copy(update={"class_balance": 0, "mitochondrial_columns": {}}))
        slopes, bias = _calibrate(scores, problem.targets, natural, priors)
        held_out = softmax(slopes[scores.argmax(axis=1), None] * scores + bias)
    duels = problem.fit()
    machine = Machine(problem.space, problem.points, spec.gamma, duels.coefficients, duels.offsets, slopes, bias)
    members = [example.protein for example in examples] if explains and problem.space.divisor is None else None
    return FittedSvm(export_svm(machine, members), held_out)
