"""Metrics files, arranged for the report."""

from collections.abc import Sequence
from pathlib import Path

from submito_tools.io.metrics import Metric, read_metrics


def read_evaluations(paths: Sequence[Path], names: Sequence[str]) -> list[tuple[str, list[Metric]]]:
    return list(zip(names or [path.name for path in paths], map(read_metrics, paths), strict=True))
