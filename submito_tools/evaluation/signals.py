"""Figures for N-terminal signals and their cleavage sites."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from submito_tools import confusion
from submito_tools.evaluation.bootstrap import Bootstrap, Figure, confusion_counts
from submito_tools.evaluation.cases import Case
from submito_tools.records import Signal

_KINDS = tuple(Signal)
# The greatest error that each figure allows, in residues.
_TOLERANCES = {"cleavage_exact": 0, "cleavage_within_5": 5}


def signal_figures(cases: Sequence[Case], bootstrap: Bootstrap) -> Iterator[Figure]:
    """Over the proteins whose signal, or lack of one, is proven."""
    truth = [case.label.signal if case.proven("signal_evidence") else None for case in cases]
    calls = [case.prediction.signal for case in cases]
    if not (any(truth) and any(calls)):
        return
    matrices = bootstrap.confusion(truth, calls, _KINDS)
    actual, called = matrices[0].sum(axis=1), matrices[0].sum(axis=0)
    for figure, sizes in ((confusion.precision, called), (confusion.recall, actual), (confusion.f1, actual)):
        values = figure(matrices)
        yield from (Figure(f"signal_{figure.__name__}", _KINDS[i], values[:, i], sizes[i]) for i in actual.nonzero()[0])
    yield from confusion_counts("signal_confusion", matrices[0], _KINDS, "unscored")

    if not any(case.prediction.cleavage_site for case in cases) and set(calls) - {"", Signal.NONE}:
        # This predictor names signals but not their sites.
        return
    errors = np.array([abs((c.prediction.cleavage_site or math.inf) - (c.label.cleavage_site or 0)) for c in cases])
    site_known = np.array([bool(case.label.cleavage_site) and case.proven("site_evidence") for case in cases])
    for kind in (kind for kind in _KINDS if kind != Signal.NONE):
        known = site_known & [signal == kind for signal in truth]
        detected = known & [signal == kind for signal in calls]
        for name, tolerance in _TOLERANCES.items():
            yield from bootstrap.mean(name, kind, detected & (errors <= tolerance), known)
            yield from bootstrap.mean(f"{name}_detected", kind, errors <= tolerance, detected)
