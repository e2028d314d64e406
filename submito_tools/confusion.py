"""Figures from confusion matrices.

Rows are true classes and columns are calls. A last, extra column may count proteins that got no
call. Leading axes, such as bootstrap replicates, carry through.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def ratio(top: ArrayLike, bottom: ArrayLike, undefined: float = np.nan) -> Floats:
    """top / bottom, or `undefined` where bottom is not positive."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.asarray(bottom) > 0, np.divide(top, bottom), undefined)


def confusion_matrix(truth: ArrayLike, calls: ArrayLike, classes: int) -> Floats:
    """Counts by true class and call, both given as numbers below `classes`."""
    matrix = np.zeros((classes, classes))
    np.add.at(matrix, (np.asarray(truth), np.asarray(calls)), 1)
    return matrix


def gcc(matrix: Floats) -> Floats:
    """The generalized correlation coefficient (Baldi et al. 2000), over the classes that have proteins.

    A protein without a call adds to the total of every column and to no cell, so any call would score at least as well.
    """
    classes = matrix.shape[-2]
    cells, missing = matrix[..., :classes], matrix[..., classes:].sum(axis=(-2, -1), keepdims=True)
    actual, called = matrix.sum(axis=-1, keepdims=True), cells.sum(axis=-2, keepdims=True) + missing
    chi_squared_per_protein = ratio(cells**2, actual * called, 0).sum(axis=(-2, -1)) - 1
    return np.sqrt(ratio(np.maximum(chi_squared_per_protein, 0), (actual > 0).sum(axis=(-2, -1)) - 1))


def _margins(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Correct, actual and called counts per class."""
    return (
        np.diagonal(matrix, axis1=-2, axis2=-1),
        matrix.sum(axis=-1),
        matrix.sum(axis=-2)[..., : matrix.shape[-2]],
    )


def accuracy(matrix: Floats) -> Floats:
    """The share of all proteins that got the right call."""
    correct, actual, _ = _margins(matrix)
    return ratio(correct.sum(axis=-1), actual.sum(axis=-1))


def recall(matrix: Floats) -> Floats:
    """For each class, the share of its proteins that were given it."""
    correct, actual, _ = _margins(matrix)
    return ratio(correct, actual)


def precision(matrix: Floats) -> Floats:
    """For each class, the share of its calls that are right."""
    correct, _, called = _margins(matrix)
    return ratio(correct, called)


def f1(matrix: Floats) -> Floats:
    """For each class, the harmonic mean of precision and recall."""
    correct, actual, called = _margins(matrix)
    return ratio(2 * correct, actual + called)


def mcc(matrix: Floats) -> Floats:
    """Matthews' correlation of each class against the rest; 0 where a margin is empty, as in scikit-learn."""
    correct, actual, called = _margins(matrix)
    total = actual.sum(axis=-1, keepdims=True)
    return ratio(correct * total - actual * called, np.sqrt(actual * called * (total - actual) * (total - called)), 0)
