"""Joining the parts that separate jobs wrote, after checking that they were made in the same way."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from submito_tools.errors import SubmitoError
from submito_tools.io.array_stream import array_writer
from submito_tools.io.arrays import array_layout, read_batches
from submito_tools.io.files import display_name
from submito_tools.io.predictions import COLUMNS, prediction_rows, prediction_table
from submito_tools.io.regions import region_table
from submito_tools.io.tables import NoHeaderError, Row, Table
from submito_tools.records import OUT_OF_FOLD, Flag, Prediction

Settings = Mapping[str, object]
_NOT_SETTINGS = ("format_version", "written_by")


def require_alike(made_with: Iterable[tuple[Path, Settings]]) -> None:
    """An error that names two parts, and the first setting in which they differ."""
    first: tuple[Path, Settings] | None = None
    for path, settings in made_with:
        first_path, expected = first = first or (path, settings)
        if name := next((name for name in {**expected, **settings} if expected.get(name) != settings.get(name)), None):
            raise SubmitoError(
                f"the parts were not made alike: {display_name(first_path)} has the {name} {expected.get(name)!r:.80}, "
                f"and {display_name(path)} has {settings.get(name)!r:.80}"
            )


def merge_arrays(parts: Sequence[Path], output: Path) -> int:
    """Join NPZ files of one kind, a few hundred proteins at a time. Gives the number of records."""
    ids: Counter[str] = Counter()
    meta: dict[str, Any] = {}

    def settings() -> Iterator[tuple[Path, Settings]]:
        for part in parts:
            for batch in read_batches(part):
                ids.update(protein.id for protein in batch.proteins)
                meta.update(batch.meta)
                yield part, {"kind": batch.meta["kind"], **_flattened(batch.meta), "arrays": array_layout(batch)}

    require_alike(settings())
    with array_writer(output, meta["kind"], meta) as writer:
        for batch in (batch for part in parts for batch in read_batches(part)):
            for row, (protein, values) in enumerate(zip(batch.proteins, batch.values, strict=True)):
                if ids[protein.id] > 1:
                    protein = replace(protein, flags=tuple(sorted({*protein.flags, Flag.DUPLICATE_ID})))
                writer.add(protein, values, {name: column[row] for name, column in batch.columns.items()})
    return ids.total()


def _flattened(meta: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in meta.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{name} ")
        elif name not in _NOT_SETTINGS:
            flat[prefix + name] = value
    return flat


def holds_regions(path: Path) -> bool:
    """Whether this is a table from `--regions`."""
    try:
        return "compartment" not in region_table(path).headings
    except NoHeaderError:
        return False


class FurtherColumns:
    """The columns that users have added to our tables. A part that lacks one gets empty cells."""

    def __init__(self, ours: Sequence[str]) -> None:
        self._ours = ours
        self.headings: dict[str, str] = {}

    def add(self, table: Table) -> None:
        """Take note of a part's columns."""
        for name, heading in table.headings.items():
            if name not in self._ours:
                self.headings.setdefault(name, heading)

    def pick(self, row: Row) -> Row:
        """A row without our own columns."""
        return {name: row[name] for name in self.headings if name in row}

    def cells(self, row: Row) -> Iterator[object]:
        """A row's cells under `headings`."""
        cells = (row.get(name, "") for name in self.headings)
        # As text, a negative number would be guarded against being taken for a formula.
        return (Decimal(cell) if re.fullmatch(r"-\d+\.?\d*([eE][+-]?\d{1,3})?", cell) else cell for cell in cells)


def read_prediction_parts(parts: Sequence[Path]) -> tuple[list[Prediction], list[Row], FurtherColumns]:
    """All predictions, in order, and the cells that each has in further columns."""
    predictions, rows, further = [], [], FurtherColumns(COLUMNS)
    models: dict[str, Path] = {}
    thresholds: dict[float, Path] = {}
    for part in parts:
        table = prediction_table(part)
        further.add(table)
        for prediction, row in prediction_rows(table):
            predictions.append(prediction)
            rows.append(further.pick(row))
            models.setdefault(prediction.model, part)
            # Each fold of a cross-validation may have a threshold of its own.
            if not (math.isnan(prediction.threshold) or prediction.model.endswith(OUT_OF_FOLD)):
                thresholds.setdefault(prediction.threshold, part)
    require_alike((part, {"model": model}) for model, part in models.items())
    require_alike((part, {"threshold": threshold}) for threshold, part in thresholds.items())
    return predictions, rows, further
