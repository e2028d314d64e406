"""Predictions against labels: every row of metrics.tsv, with bootstrap intervals."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from submito_tools import confusion as metrics
from submito_tools.confusion import Floats, ratio
from submito_tools.io.labels import Label
from submito_tools.io.metrics import Metric
from submito_tools.records import COMPARTMENTS, MEMBRANES, Flag, Prediction

CALIBRATION_BINS = 10
_CALLS = (*COMPARTMENTS, None)


@dataclass(frozen=True)
class Case:
    prediction: Prediction
    label: Label
    # What the bootstrap resamples: homologues are not independent trials.
    cluster: Hashable


class Bootstrap:
    """Sums over proteins. Row 0 of each is the sample itself; the others are replicates."""

    def __init__(self, group: str, cases: Sequence[Case], replicates: int, seed: int) -> None:
        numbers: dict[Hashable, int] = {}
        self._group = group
        self._clusters = np.array([numbers.setdefault(case.cluster, len(numbers)) for case in cases])
        random, count = np.random.default_rng(seed), len(numbers)
        self._draws = np.ones((replicates + 1, count), np.float32)
        for row in self._draws[1:]:
            row[:] = np.bincount(random.integers(count, size=count), minlength=count)

    def sum(self, values: ArrayLike) -> Floats:
        per_protein = np.asarray(values, float)
        per_cluster = np.zeros((self._draws.shape[1], *per_protein.shape[1:]), np.float32)
        np.add.at(per_cluster, self._clusters, per_protein)
        return np.tensordot(self._draws, per_cluster, 1).astype(float)

    def metric(self, name: str, class_: str, values: Floats, n: float) -> Metric:
        replicates = values[1:][np.isfinite(values[1:])]
        low, high = np.percentile(replicates, [2.5, 97.5]) if len(replicates) else (math.nan, math.nan)
        return Metric(self._group, name, class_, float(values[0]), float(low), float(high), round(n))

    def count(self, name: str, class_: str, value: float, n: float) -> Metric:
        return Metric(self._group, name, class_, round(value), math.nan, math.nan, round(n))

    def mean(self, name: str, class_: str, values: ArrayLike, among: ArrayLike = True) -> Iterator[Metric]:
        """Nothing, if `among` selects no protein."""
        chosen = np.broadcast_to(np.asarray(among), self._clusters.shape)
        if chosen.any():
            means = ratio(self.sum(np.where(chosen, values, 0)), self.sum(chosen))
            yield self.metric(name, class_, means, chosen.sum())


def score(group: str, cases: Sequence[Case], replicates: int, seed: int, prevalence: float) -> Iterator[Metric]:
    def bootstrap(chosen: Sequence[Case]) -> Bootstrap:
        return Bootstrap(group, chosen, replicates, seed)

    if placed := [case for case in cases if case.label.single]:
        yield from _compartment_metrics(placed, bootstrap(placed))
    if several := [case for case in cases if len(case.label.compartments) > 1]:
        among = [case.prediction.best_compartment in case.label.compartments for case in several]
        yield from bootstrap(several).mean("multi_compartment_accuracy", "", among)
    if any(case.prediction.screened_out or not math.isnan(case.prediction.p_mitochondrial) for case in cases):
        yield from _screen_metrics(cases, bootstrap(cases), prevalence)
    if unscored := sum(not case.prediction.compartment for case in cases):
        yield Metric(group, "unscored", "", unscored, math.nan, math.nan, len(cases))


def _compartment_metrics(cases: Sequence[Case], bootstrap: Bootstrap) -> Iterator[Metric]:
    truth = np.array([_CALLS.index(case.label.single) for case in cases])
    calls = np.array([_CALLS.index(case.prediction.best_compartment) for case in cases])
    cells = np.zeros((len(cases), len(COMPARTMENTS), len(_CALLS)))
    cells[np.arange(len(cases)), truth, calls] = 1
    matrices = bootstrap.sum(cells)
    actual, called = matrices[0].sum(axis=1), matrices[0].sum(axis=0)

    yield bootstrap.metric("gcc", "", metrics.gcc(matrices), len(cases))
    yield bootstrap.metric("accuracy", "", metrics.accuracy(matrices), len(cases))
    membranes = [_CALLS.index(name) for name in MEMBRANES]
    yield from bootstrap.mean("q2mem", "", np.isin(calls, membranes), np.isin(truth, membranes))
    present = [index for index in range(len(COMPARTMENTS)) if actual[index]]
    for figure, sizes in ((metrics.mcc, actual), (metrics.precision, called), (metrics.recall, actual)):
        values = figure(matrices)
        yield from (bootstrap.metric(figure.__name__, COMPARTMENTS[i], values[:, i], sizes[i]) for i in present)
    for row in present:
        for column, call in enumerate(_CALLS):
            if call or called[column]:
                cell = f"{COMPARTMENTS[row]}>{call or 'none'}"
                yield bootstrap.count("confusion", cell, matrices[0, row, column], actual[row])
    if any(Flag.UNCERTAIN in case.prediction.flags for case in cases):
        sure = [c.prediction.compartment in COMPARTMENTS and Flag.UNCERTAIN not in c.prediction.flags for c in cases]
        yield from bootstrap.mean("confident_share", "", sure)
        yield from bootstrap.mean("confident_accuracy", "", truth == calls, sure)
    confidence = np.fmax.reduce([case.prediction.probabilities for case in cases], axis=1)
    if np.isfinite(confidence).any():
        yield from _calibration(confidence, truth == calls, bootstrap)


def _calibration(confidence: Floats, correct: ArrayLike, bootstrap: Bootstrap) -> Iterator[Metric]:
    bins = np.minimum(np.floor(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
    members = np.equal.outer(bins, np.arange(CALIBRATION_BINS))
    gaps = bootstrap.sum(members * np.nan_to_num(confidence - np.asarray(correct))[:, None])
    error = ratio(np.abs(gaps).sum(axis=1), bootstrap.sum(members).sum(axis=1))
    yield bootstrap.metric("calibration_error", "", error, members.sum())
    for index, in_bin in enumerate(members.T):
        span = f"{index / CALIBRATION_BINS:.1f}-{(index + 1) / CALIBRATION_BINS:.1f}"
        yield from bootstrap.mean("bin_confidence", span, confidence, in_bin)
        yield from bootstrap.mean("bin_accuracy", span, correct, in_bin)


def _screen_metrics(cases: Sequence[Case], bootstrap: Bootstrap, prevalence: float) -> Iterator[Metric]:
    kept = np.array([bool(case.prediction.compartment) and not case.prediction.screened_out for case in cases])
    positive = np.array([case.label.mitochondrial for case in cases])
    yield from bootstrap.mean("screen_recall", "", kept, positive)
    for name in COMPARTMENTS:
        yield from bootstrap.mean("screen_recall", name, kept, [case.label.single == name for case in cases])
    yield from bootstrap.mean("screen_false_positive_rate", "", kept, ~positive)
    if positive.any() and not positive.all():
        found = prevalence * ratio(bootstrap.sum(kept & positive), bootstrap.sum(positive))
        false = (1 - prevalence) * ratio(bootstrap.sum(kept & ~positive), bootstrap.sum(~positive))
        yield bootstrap.metric("proteome_precision", "", ratio(found, found + false), len(cases))
    right = [case.prediction.best_compartment == case.label.single for case in cases]
    yield from bootstrap.mean("screened_accuracy", "", kept & right, [bool(case.label.single) for case in cases])
