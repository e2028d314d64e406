"""Figures from confusion matrices.

Rows are true classes and columns are calls. A last, extra column may count proteins that got no
call. Leading axes, such as bootstrap replicates, carry through.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def ratio(top: ArrayLike, bottom: ArrayLike, undefined: float = np.nan) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.asarray(bottom) > 0, np.divide(top, bottom), undefined)


def confusion_matrix(truth: ArrayLike, calls: ArrayLike, classes: int) -> Floats:
    matrix = np.zeros((classes, classes))
    np.add.at(matrix, (np.asarray(truth), np.asarray(calls)), 1)
    return matrix


def gcc(matrix: Floats) -> Floats:
    """The generalized correlation coefficient (Baldi et al. 2000), over the classes that have proteins."""
    actual, called = matrix.sum(axis=-1, keepdims=True), matrix.sum(axis=-2, keepdims=True)
    total = actual.sum(axis=-2, keepdims=True)
    expected = ratio(actual * called, total, 0)
    chi_squared = ratio((matrix - expected) ** 2, expected, 0).sum(axis=(-2, -1))
    return np.sqrt(ratio(chi_squared, total[..., 0, 0] * ((actual > 0).sum(axis=(-2, -1)) - 1)))


def _margins(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Correct, actual and called counts per class."""
    return (
        np.diagonal(matrix, axis1=-2, axis2=-1),
        matrix.sum(axis=-1),
        matrix.sum(axis=-2)[..., : matrix.shape[-2]],
    )


def accuracy(matrix: Floats) -> Floats:
    correct, actual, _ = _margins(matrix)
    return ratio(correct.sum(axis=-1), actual.sum(axis=-1))


def recall(matrix: Floats) -> Floats:
    correct, actual, _ = _margins(matrix)
    return ratio(correct, actual)


def precision(matrix: Floats) -> Floats:
    correct, _, called = _margins(matrix)
    return ratio(correct, called)


def mcc(matrix: Floats) -> Floats:
    """Each class against the rest; 0 where a margin is empty, as in scikit-learn."""
    correct, actual, called = _margins(matrix)
    total = actual.sum(axis=-1, keepdims=True)
    return ratio(correct * total - actual * called, np.sqrt(actual * called * (total - actual) * (total - called)), 0)
