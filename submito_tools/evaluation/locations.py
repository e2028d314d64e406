"""Figures for where proteins are: the compartment, the screen, and the whole call with its confidence."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from submito_tools import confusion
from submito_tools.confusion import ratio
from submito_tools.evaluation.bootstrap import Bootstrap, Figure, confusion_counts
from submito_tools.evaluation.cases import MITOCHONDRIAL, Case
from submito_tools.numeric import Array
from submito_tools.records import COMPARTMENTS, MEMBRANES, UNPLACED, Basis, Flag, Prediction

CALIBRATION_BINS = 10


def location_figures(cases: Sequence[Case], bootstrap: Bootstrap, prevalence: float) -> Iterator[Figure]:
    """Over the proteins whose place is known, unless the model predicts only signals or membranes."""
    located = np.array(
        [case.label.located and (bool(case.prediction.compartment) or case.prediction.blank) for case in cases]
    )
    yield from _compartment_figures(cases, bootstrap, located)
    if any(case.prediction.screened_out or not math.isnan(case.prediction.p_mitochondrial) for case in cases):
        yield from _screen_figures(cases, bootstrap, located, prevalence)
    # Without a known compartment, a call that names one is neither right nor wrong.
    yield from _whole_call_figures(cases, bootstrap, located & [c.label.compartments != (UNPLACED,) for c in cases])


def _compartment_figures(cases: Sequence[Case], bootstrap: Bootstrap, located: Array) -> Iterator[Figure]:
    # The probabilities of a rejected protein are not consulted: whether it has any depends on the model's shortcuts.
    calls = [case.prediction.compartment for case in cases]
    truth = [case.label.single if counts else None for case, counts in zip(cases, located, strict=True)]
    if any(truth):
        matrices = bootstrap.confusion(truth, calls, COMPARTMENTS)
        actual, called = matrices[0].sum(axis=1), matrices[0].sum(axis=0)
        yield Figure("gcc", "", confusion.gcc(matrices), actual.sum())
        yield Figure("accuracy", "", confusion.accuracy(matrices), actual.sum())
        yield from bootstrap.mean("q2mem", "", np.isin(calls, MEMBRANES), [name in MEMBRANES for name in truth])
        for figure, sizes in ((confusion.mcc, actual), (confusion.precision, called), (confusion.recall, actual)):
            values = figure(matrices)
            yield from (Figure(figure.__name__, COMPARTMENTS[i], values[:, i], sizes[i]) for i in actual.nonzero()[0])
        yield from confusion_counts("confusion", matrices[0], COMPARTMENTS, "none")
    right = [case.prediction.compartment in case.label.compartments for case in cases]
    several = located & [len(case.label.compartments) > 1 for case in cases]
    yield from bootstrap.mean("multi_compartment_accuracy", "", right, several)


def _screen_figures(cases: Sequence[Case], bootstrap: Bootstrap, located: Array, prevalence: float) -> Iterator[Figure]:
    kept = np.array([bool(case.prediction.compartment) and not case.prediction.screened_out for case in cases])
    positive = located & [case.label.mitochondrial for case in cases]
    negative = located & ~positive
    truth = np.where(located, [case.label.single or "" for case in cases], "")
    yield from bootstrap.mean("screen_recall", "", kept, positive)
    for name in COMPARTMENTS:
        yield from bootstrap.mean("screen_recall", name, kept, truth == name)
    yield from bootstrap.mean("screen_false_positive_rate", "", kept, negative)
    unflagged = [{Flag.SIGNAL_MISSING, Flag.UNCERTAIN}.isdisjoint(case.prediction.flags) for case in cases]
    yield from bootstrap.mean("confident_false_positive_rate", "", kept & unflagged, negative)
    if positive.any() and negative.any():
        found = prevalence * ratio(bootstrap.sum(kept & positive), bootstrap.sum(positive))
        false = (1 - prevalence) * ratio(bootstrap.sum(kept & negative), bootstrap.sum(negative))
        yield Figure("proteome_precision", "", ratio(found, found + false), located.sum())
    right = truth == [case.prediction.compartment for case in cases]
    yield from bootstrap.mean("screened_accuracy", "", kept & right, truth != "")


def _is_right(call: str, case: Case) -> bool:
    return case.label.mitochondrial if call == UNPLACED else call in case.label.compartments


def _is_confident(prediction: Prediction) -> bool:
    return bool(prediction.compartment) and Flag.UNCERTAIN not in prediction.flags


def _whole_call_figures(cases: Sequence[Case], bootstrap: Bootstrap, judged: Array) -> Iterator[Figure]:
    predictions = [case.prediction for case in cases]
    right = np.array([_is_right(case.prediction.whole_call, case) for case in cases])
    confidence = np.array([prediction.confidence for prediction in predictions])
    confident = np.array(list(map(_is_confident, predictions)))
    states_doubt = np.isfinite(confidence).any() or any(Flag.UNCERTAIN in p.flags for p in predictions)
    covered = [any(_is_right(call, case) for call in case.prediction.candidates) for case in cases]
    sizes = np.array([len(prediction.candidates) for prediction in predictions])
    bases = np.array([prediction.basis for prediction in predictions])
    for class_, among in (("", judged), (MITOCHONDRIAL, judged & [case.label.mitochondrial for case in cases])):
        prefix = class_ and f"{class_}:"
        yield from bootstrap.mean("call_accuracy", class_, right, among)
        if states_doubt:
            yield from bootstrap.mean("confident_share", class_, confident, among)
            yield from bootstrap.mean("confident_accuracy", class_, right, among & confident)
        if (rated := among & np.isfinite(confidence)).any():
            yield from _calibration(np.where(rated, confidence, np.nan), right, bootstrap, class_, prefix)
        if sizes.any():
            yield from bootstrap.mean("candidates_coverage", class_, covered, among)
            yield from bootstrap.mean("candidates_size", class_, sizes, among & (sizes > 0))
        for basis in Basis:
            if (decided := among & (bases == basis)).any():
                yield Figure("basis_count", prefix + basis, int(decided.sum()), among.sum())
                yield from bootstrap.mean("basis_accuracy", prefix + basis, right, decided)


def _calibration(confidence: Array, right: Array, bootstrap: Bootstrap, class_: str, prefix: str) -> Iterator[Figure]:
    """Over the proteins whose confidence is not NaN."""
    bins = np.minimum(np.floor(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
    members = np.equal.outer(bins, np.arange(CALIBRATION_BINS))
    gaps = bootstrap.sum(members * np.nan_to_num(confidence - right)[:, None])
    error = ratio(np.abs(gaps).sum(axis=1), bootstrap.sum(members.any(axis=1)))
    yield Figure("calibration_error", class_, error, members.sum())
    for index, in_bin in enumerate(members.T):
        span = f"{prefix}{index / CALIBRATION_BINS:.1f}-{(index + 1) / CALIBRATION_BINS:.1f}"
        yield from bootstrap.mean("bin_confidence", span, confidence, in_bin)
        yield from bootstrap.mean("bin_accuracy", span, right, in_bin)
