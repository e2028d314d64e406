"""Signals and membrane segments, as a table and as GFF3."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from submito_tools.io.files import FormatError
from submito_tools.io.tables import ID_COLUMNS, Row, Table, read_count, read_number
from submito_tools.records import Prediction, Region

COLUMNS = ("id", "kind", "start", "end", "score")


def region_rows(predictions: Iterable[Prediction]) -> Iterator[tuple[object, ...]]:
    """A row under COLUMNS for each region."""
    return ((prediction.id, *region) for prediction in predictions for region in prediction.regions)


def region_table(path: Path) -> Table:
    """Open a table from `--regions`, which may have no rows."""
    return Table(path, {"id": ID_COLUMNS, "kind": ["kind"], "start": ["start"], "end": ["end"]})


def table_regions(table: Table) -> Iterator[tuple[Row, Region]]:
    """Each row, and the region that it describes."""
    for line, row in table:
        start, end = (read_count(table.path, line, row[name]) for name in ("start", "end"))
        if not 1 <= start <= end:
            raise FormatError(table.path, f"a region cannot run from {start} to {end}", line)
        yield (
            row,
            Region(row["kind"], start, end, read_number(table.path, line, table.without_na(row).get("score", ""))),
        )


def read_regions(path: Path) -> dict[str, list[Region]]:
    """The regions of each id in a table from `--regions`."""
    regions = defaultdict(list)
    for row, region in table_regions(region_table(path)):
        regions[row["id"]].append(region)
    return dict(regions)
