"""metrics.tsv: one figure a row."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TextIO

from submito_tools.io.tables import read_count, read_number, read_table, write_table

COLUMNS = ("group", "metric", "class", "value", "ci_low", "ci_high", "n")


class Metric(NamedTuple):
    """One figure for a group of `n` proteins, with its confidence interval."""

    group: str
    metric: str
    class_: str
    value: float
    ci_low: float
    ci_high: float
    n: int


def write_metrics(stream: TextIO, metrics: Iterable[Metric]) -> None:
    """Write metrics.tsv."""
    write_table(stream, COLUMNS, metrics)


def read_metrics(path: Path) -> list[Metric]:
    """The figures of a table from mito-eval."""
    metrics = []
    for line, row in read_table(path, {column: [column] for column in COLUMNS}):
        value, low, high = (read_number(path, line, row[column]) for column in ("value", "ci_low", "ci_high"))
        count = read_count(path, line, row["n"])
        metrics.append(Metric(row["group"], row["metric"], row["class"], value, low, high, count))
    return metrics
