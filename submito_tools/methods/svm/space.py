"""From features to the space in which an SVM measures distances."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from submito_tools.features.pspcp import AAINDEX_ENTRIES
from submito_tools.numeric import Array
from submito_tools.recipes.schema import ProjectedSvm, PspcpSvm, Svm
from submito_tools.records import AMINO_ACIDS

SMALLEST_DENOMINATOR = 1e-3


@dataclass(frozen=True)
class Space:
    """The map into the kernel's space: `(divided values - centre) * scale @ basis`."""

    centre: Array
    scale: Array
    basis: Array
    # PSPCP divides each vector by a weighted sum of its own terms.
    divisor: Array | None = None

    def project(self, values: Array) -> Array:
        """The points of these rows of features."""
        projected: Array = ((_divide(values, self.divisor) - self.centre) * self.scale) @ self.basis.astype(np.float32)
        return projected


def _divide(values: Array, divisor: Array | None) -> Array:
    if divisor is None:
        return values
    totals = values @ divisor
    divided: Array = values / np.where(np.abs(totals) < SMALLEST_DENOMINATOR, SMALLEST_DENOMINATOR, totals)
    return divided


def _projected_space(spec: ProjectedSvm, values: Array, seed: int) -> Space:
    centre, spread = values.mean(axis=0), values.std(axis=0)
    scale = np.repeat(spec.pool_weights, values.shape[1] // len(spec.pool_weights)) / np.where(
        spread > 1e-6, spread, np.inf
    )
    standard = (values - centre) * scale.astype(np.float32)
    _, strengths, axes = randomized_svd(standard, min(spec.components, *values.shape), n_iter=3, random_state=seed)
    # Two random proteins then lie at a mean squared distance of one.
    scale /= np.sqrt(2 * np.sum(strengths**2) / len(values)) or 1
    return Space(centre, scale.astype(np.float32), axes.T.astype(np.float16))


def _pspcp_space(spec: PspcpSvm, values: Array) -> Space:
    used = len(AMINO_ACIDS) + len(AAINDEX_ENTRIES) * spec.lags
    divisor = np.zeros((values.shape[1], 1), np.float32)
    divisor[: len(AMINO_ACIDS)], divisor[len(AMINO_ACIDS) : used] = 1, spec.weight
    divided = _divide(values, divisor)
    low, high = divided.min(axis=0), divided.max(axis=0)
    # Each term is scaled to -1..1, as LIBSVM's tools do. That cancels the weight in the numerator.
    scale = 2 / np.where(high > low, high - low, np.inf)
    return Space((low + high) / 2, scale, np.eye(values.shape[1], used, dtype=np.float16), divisor)


def fit_space(spec: Svm, values: Array, seed: int) -> Space:
    """The scaling and projection that a kind of SVM uses, from its training proteins' features."""
    return _projected_space(spec, values, seed) if spec.kind == "projected_svm" else _pspcp_space(spec, values)
