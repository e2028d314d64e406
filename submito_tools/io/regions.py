"""Signals and membrane segments, as a table and as GFF3."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from submito_tools.io.files import FormatError
from submito_tools.io.tables import ID_COLUMNS, read_count, read_number, read_table
from submito_tools.records import Prediction, Region

COLUMNS = ("id", "kind", "start", "end", "score")


def region_rows(predictions: Iterable[Prediction]) -> Iterator[tuple[object, ...]]:
    """A row under COLUMNS for each region."""
    return ((prediction.id, *region) for prediction in predictions for region in prediction.regions)


def read_regions(path: Path) -> dict[str, list[Region]]:
    """The regions of each id in a table from `--regions`."""
    regions = defaultdict(list)
    for line, row in read_table(path, {"id": ID_COLUMNS, "kind": ["kind"], "start": ["start"], "end": ["end"]}):
        start, end = (read_count(path, line, row[name]) for name in ("start", "end"))
        if not 1 <= start <= end:
            raise FormatError(path, f"a region cannot run from {start} to {end}", line)
        regions[row["id"]].append(Region(row["kind"], start, end, read_number(path, line, row.get("score", ""))))
    return dict(regions)
