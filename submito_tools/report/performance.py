"""Metrics files, arranged for the report."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from submito_tools.io.files import FormatError, display_name
from submito_tools.io.metrics import Metric, read_metrics
from submito_tools.report.vocabulary import COMPARTMENT_CALLS

ALL = "all"


class Measure(NamedTuple):
    label: str
    meaning: str


class CalibrationBin(NamedTuple):
    span: str
    confidence: float
    accuracy: Metric


MEASURES = {
    "gcc": Measure("GCC", "Correlation of calls with the truth over all compartments: 0 is chance, 1 is perfect"),
    "accuracy": Measure("Accuracy", "Mitochondrial proteins given the right compartment"),
    "confident_share": Measure("Confident calls", "Proteins whose compartment is not flagged as uncertain"),
    "confident_accuracy": Measure("Accuracy when confident", "The right compartment, among the confident calls"),
    "q2mem": Measure("Membrane accuracy", "Membrane proteins placed in either membrane"),
    "multi_compartment_accuracy": Measure("Several compartments", "Proteins with several that were given one of them"),
    "calibration_error": Measure("Calibration error", "Mean gap between score and accuracy; lower is better"),
    "screen_recall": Measure("Screen recall", "Mitochondrial proteins recognized as such"),
    "screen_false_positive_rate": Measure("False positives", "Other proteins called mitochondrial; lower is better"),
    "proteome_precision": Measure("Proteome precision", "Mitochondrial calls expected to be right in a proteome"),
    "screened_accuracy": Measure("Both steps right", "Recognized as mitochondrial and given the right compartment"),
}


class Evaluation:
    def __init__(self, name: str, metrics: Sequence[Metric]) -> None:
        self.name = name
        self._metrics = {(m.group, m.metric, m.class_): m for m in metrics if math.isfinite(m.value)}
        self.subgroups = list(dict.fromkeys(metric.group for metric in metrics if metric.group != ALL))

    def get(self, metric: str, class_: str = "", group: str = ALL) -> Metric | None:
        return self._metrics.get((group, metric, class_))

    def _by_class(self, name: str) -> dict[str, Metric]:
        return {m.class_: m for m in self._metrics.values() if (m.group, m.metric) == (ALL, name)}

    @property
    def has_overall_figures(self) -> bool:
        return any(group == ALL and metric != "proteins" for group, metric, _ in self._metrics)

    @property
    def confusion(self) -> dict[str, dict[str, Metric]]:
        """By true compartment, then by call."""
        rows: dict[str, dict[str, Metric]] = {}
        for cell, metric in self._by_class("confusion").items():
            truth, _, call = cell.partition(">")
            rows.setdefault(truth, {})[call] = metric
        return {name: rows[name] for name in COMPARTMENT_CALLS if name in rows}

    @property
    def confusion_columns(self) -> dict[str, str]:
        columns = {name: call.label for name, call in COMPARTMENT_CALLS.items()}
        return columns | {"none": "No call"} if any("none" in row for row in self.confusion.values()) else columns

    @property
    def calibration(self) -> list[CalibrationBin]:
        confidence = self._by_class("bin_confidence")
        # The bins of the mitochondrial proteins alone are named mitochondrial:<span>.
        accuracy = {span: metric for span, metric in self._by_class("bin_accuracy").items() if ":" not in span}
        return [CalibrationBin(span, confidence[span].value, accuracy[span]) for span in accuracy if span in confidence]


def across(evaluations: Sequence[Evaluation], metric: str, class_: str = "") -> list[Metric | None]:
    return [evaluation.get(metric, class_) for evaluation in evaluations]


def read_evaluations(paths: Sequence[Path], names: Sequence[str]) -> list[Evaluation]:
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
