"""Figures with their bootstrap replicates."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from submito_tools.confusion import Floats, ratio
from submito_tools.io.metrics import Metric


class Figure(NamedTuple):
    """A row of metrics.tsv, before its interval is taken."""

    name: str
    class_: str
    # A plain count, or the figure of the sample itself followed by that of each replicate.
    values: int | Floats
    n: float

    def metric(self, group: str) -> Metric:
        """The row, with the middle 95% of the replicates."""
        if isinstance(self.values, int):
            return Metric(group, self.name, self.class_, self.values, math.nan, math.nan, round(self.n))
        replicates = self.values[1:][np.isfinite(self.values[1:])]
        low, high = np.percentile(replicates, [2.5, 97.5]) if len(replicates) else (math.nan, math.nan)
        return Metric(group, self.name, self.class_, float(self.values[0]), float(low), float(high), round(self.n))


class Bootstrap:
    """Resamples whole clusters, once: every figure of a group sees the same replicates, so differences are paired."""

    def __init__(self, clusters: Sequence[Hashable], replicates: int, seed: int) -> None:
        numbers: dict[Hashable, int] = {}
        self._clusters = np.array([numbers.setdefault(cluster, len(numbers)) for cluster in clusters], int)
        random, count = np.random.default_rng(seed), len(numbers)
        # How often each cluster is drawn. The first column is the sample itself.
        self._draws = np.ones((count, replicates + 1), np.float32)
        for column in self._draws.T[1:]:
            column[:] = np.bincount(random.integers(count, size=count), minlength=count)

    def sum(self, values: ArrayLike) -> Floats:
        """The sum of one value, or one array, per protein. Row 0 is for the sample; the others are replicates."""
        per_protein = np.asarray(values, float)
        table = per_protein.reshape(len(self._clusters), -1)
        proteins, columns = np.nonzero(table)
        per_cluster = csr_array(
            (table[proteins, columns], (columns, self._clusters[proteins])), (table.shape[1], len(self._draws))
        )
        sums = np.asarray(per_cluster.astype(np.float32) @ self._draws, float)
        return sums.T.reshape(-1, *per_protein.shape[1:])

    def share(self, name: str, class_: str, parts: ArrayLike, wholes: ArrayLike) -> Iterator[Figure]:
        """The sum of `parts` over that of `wholes`; nothing, if the latter is zero."""
        if total := np.sum(np.asarray(wholes)):
            yield Figure(name, class_, ratio(self.sum(parts), self.sum(wholes)), total)

    def mean(self, name: str, class_: str, values: ArrayLike, among: ArrayLike) -> Iterator[Figure]:
        """The mean over the proteins that `among` selects; nothing, if there are none."""
        return self.share(name, class_, np.where(among, values, 0), among)

    def confusion(self, truth: Sequence[str | None], calls: Sequence[str], classes: Sequence[str]) -> Floats:
        """Confusion matrices of the proteins whose truth is one of `classes`. Other calls share a last column."""
        cells = np.zeros((len(truth), len(classes), len(classes) + 1))
        for protein, (known, call) in enumerate(zip(truth, calls, strict=True)):
            if known in classes:
                cells[protein, classes.index(known), classes.index(call) if call in classes else -1] = 1
        return self.sum(cells)


def confusion_counts(name: str, matrix: Floats, classes: Sequence[str], no_call: str) -> Iterator[Figure]:
    """A count for each `truth>call`, leaving out the classes without proteins and an empty last column."""
    calls = [*classes, no_call] if matrix[:, -1].any() else classes
    for known, row in zip(classes, matrix, strict=True):
        if row.any():
            yield from (Figure(name, f"{known}>{call}", round(row[i]), row.sum()) for i, call in enumerate(calls))
