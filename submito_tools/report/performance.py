"""Metrics files, arranged for the report."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from submito_tools.evaluation.cases import ALL, IN_TRAINING
from submito_tools.io.files import FormatError, display_name
from submito_tools.io.metrics import Metric, read_metrics
from submito_tools.report.measures import SECTIONS, Measure
from submito_tools.report.vocabulary import COMPARTMENT_CALLS

# On fewer proteins a figure is withheld: one right call would read as 1.00, with an interval of no width.
FEWEST_FOR_A_FIGURE = 10
# On fewer, a bootstrap interval is too often too narrow to name the better of two models.
FEWEST_FOR_A_VERDICT = 30
_NO_CALL = "none"


class CalibrationBin(NamedTuple):
    """The calls within one span of confidence."""

    span: str
    confidence: float
    accuracy: Metric


class Comparison(NamedTuple):
    """One measure of two tables on the same proteins, from `mito-eval --compare`."""

    measure: Measure
    own: Metric
    other: Metric
    difference: Metric

    @property
    def verdict(self) -> str:
        """A table is called better only if the interval of the difference excludes zero."""
        low, high = self.difference.ci_low, self.difference.ci_high
        if min(self.own.n, self.other.n) < FEWEST_FOR_A_VERDICT:
            return "Too few to say"
        if not (low > 0 or high < 0):
            return "No clear difference"
        return "Better" if (low > 0) != self.measure.lower_is_better else "Worse"


class Evaluation:
    """One metrics file."""

    def __init__(self, name: str, metrics: Sequence[Metric]) -> None:
        self.name = name
        self._metrics = {(m.group, m.metric, m.class_): m for m in metrics if math.isfinite(m.value)}
        self.subgroups = list(dict.fromkeys(metric.group for metric in metrics if metric.group != ALL))

    def get(self, metric: str, class_: str = "", group: str = ALL) -> Metric | None:
        """The row with a value, if the file has one."""
        return self._metrics.get((group, metric, class_))

    def metrics_of(self, class_: str) -> set[str]:
        """The metrics that the file has for this class, over all scored proteins."""
        return {metric for group, metric, other in self._metrics if (group, other) == (ALL, class_)}

    def _by_class(self, name: str) -> dict[str, Metric]:
        return {m.class_: m for m in self._metrics.values() if (m.group, m.metric) == (ALL, name)}

    @property
    def counts_its_proteins(self) -> bool:
        """False for the files of release 0.2.0, which also define some figures differently."""
        return bool(self._by_class("proteins"))

    @property
    def proteins(self) -> dict[str, int]:
        """How many proteins were scored, and how many were left out for each reason."""
        if self.counts_its_proteins:
            return {reason: round(metric.value) for reason, metric in self._by_class("proteins").items()}
        return {"scored": self._size(ALL), IN_TRAINING: self._size(IN_TRAINING)}

    def _size(self, group: str) -> int:
        # Each pair of figures divides up the proteins that it could be computed on.
        pairs = (("accuracy", "multi_compartment_accuracy"), ("screen_recall", "screen_false_positive_rate"))
        return max(sum(metric.n for name in pair if (metric := self.get(name, group=group))) for pair in pairs)

    @property
    def has_mcc(self) -> bool:
        """Whether any compartment has enough proteins for its MCC to be drawn."""
        return any(map(enough, self._by_class("mcc").values()))

    @property
    def confusion(self) -> dict[str, dict[str, Metric]]:
        """By true compartment, then by call."""
        rows: dict[str, dict[str, Metric]] = {}
        for cell, metric in self._by_class("confusion").items():
            truth, _, call = cell.partition(">")
            rows.setdefault(truth, {})[call] = metric
        return {name: rows[name] for name in COMPARTMENT_CALLS if name in rows}

    @property
    def without_call(self) -> int:
        """How many proteins of a known compartment were given none."""
        return round(sum(row[_NO_CALL].value for row in self.confusion.values() if _NO_CALL in row))

    @property
    def confusion_columns(self) -> dict[str, str]:
        """The label of each call in the confusion matrix."""
        columns = {name: call.label for name, call in COMPARTMENT_CALLS.items()}
        return columns | {_NO_CALL: "No call"} if self.without_call else columns

    @property
    def calibration(self) -> list[CalibrationBin]:
        """The bins over all scored proteins that hold enough of them. Those of a subset have a prefix."""
        confidence = self._by_class("bin_confidence")
        return [
            CalibrationBin(span, confidence[span].value, accuracy)
            for span, accuracy in self._by_class("bin_accuracy").items()
            if span in confidence and ":" not in span and enough(accuracy)
        ]

    @property
    def comparisons(self) -> list[Comparison]:
        """Empty unless the file compares two tables."""
        found = []
        for measure in (measure for section in SECTIONS for measure in section.measures):
            own, other, difference = (
                self.get(prefix + measure.metric, measure.class_) for prefix in ("", "other_", "difference_")
            )
            if own and other and difference:
                found.append(Comparison(measure, own, other, difference))
        return found


def enough(metric: Metric | None) -> bool:
    """Whether a figure rests on enough proteins to be shown."""
    return metric is not None and metric.n >= FEWEST_FOR_A_FIGURE


def across(evaluations: Sequence[Evaluation], metric: str, class_: str = "") -> list[Metric | None]:
    """One figure of each evaluation."""
    return [evaluation.get(metric, class_) for evaluation in evaluations]


def read_evaluations(paths: Sequence[Path], names: Sequence[str]) -> list[Evaluation]:
    """An evaluation for each metrics file, under the given names or else its own."""
    if not names:
        # Results of several recipes tend to be one metrics.tsv per folder.
        distinct = len({path.name for path in paths}) == len(paths)
        names = [display_name(Path(path.name) if distinct else path) for path in paths]
    evaluations = []
    for name, path in zip(names, paths, strict=True):
        if not (metrics := read_metrics(path)):
            raise FormatError(path, "has a header but no metrics")
        evaluations.append(Evaluation(name, metrics))
    return evaluations
