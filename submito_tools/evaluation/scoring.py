"""Predictions against labels: the rows of metrics.tsv for one group of proteins, with bootstrap intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from submito_tools.evaluation.bootstrap import Bootstrap, Figure
from submito_tools.evaluation.cases import Case
from submito_tools.evaluation.locations import location_figures
from submito_tools.evaluation.membranes import membrane_figures
from submito_tools.evaluation.signals import signal_figures
from submito_tools.io.metrics import Metric
from submito_tools.records import Prediction

__all__ = ["Case", "compare", "score"]


def _figures(cases: Sequence[Case], bootstrap: Bootstrap, prevalence: float) -> Iterator[Figure]:
    if not cases:
        return
    yield from location_figures(cases, bootstrap, prevalence)
    yield from signal_figures(cases, bootstrap)
    yield from membrane_figures(cases, bootstrap)
    if unscored := sum(case.prediction.blank for case in cases):
        yield Figure("unscored", "", unscored, len(cases))


def score(group: str, cases: Sequence[Case], replicates: int, seed: int, prevalence: float) -> Iterator[Metric]:
    """Every figure that these predictions and labels allow."""
    bootstrap = Bootstrap([case.cluster for case in cases], replicates, seed)
    return (figure.metric(group) for figure in _figures(cases, bootstrap, prevalence))


def compare(
    group: str, cases: Sequence[Case], others: Sequence[Prediction], replicates: int, seed: int, prevalence: float
) -> Iterator[Metric]:
    """As `score`, and for each figure that `others` also have, theirs and the difference on the same replicates."""
    bootstrap = Bootstrap([case.cluster for case in cases], replicates, seed)
    other_cases = [replace(case, prediction=other) for case, other in zip(cases, others, strict=True)]
    theirs = {(figure.name, figure.class_): figure for figure in _figures(other_cases, bootstrap, prevalence)}
    for figure in _figures(cases, bootstrap, prevalence):
        yield figure.metric(group)
        other = theirs.get((figure.name, figure.class_))
        # A calibration bin holds different proteins in each table.
        if other and not isinstance(figure.values, int) and not figure.name.startswith("bin_"):
            yield other._replace(name=f"other_{figure.name}").metric(group)
            yield figure._replace(name=f"difference_{figure.name}", values=figure.values - other.values).metric(group)
