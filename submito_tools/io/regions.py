"""Signals and membrane segments, as a table and as GFF3."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError
from submito_tools.io.predictions import SOURCE, gff3_name
from submito_tools.io.tables import ID_COLUMNS, Row, Table, format_cell, read_count, read_number, write_rows
from submito_tools.records import Prediction, Region, Segment, Signal

COLUMNS = ("id", "kind", "start", "end", "score")


# Each kind's name and number in the Sequence Ontology.
_ONTOLOGY: dict[str, tuple[str, str]] = {
    Signal.PRESEQUENCE: ("mitochondrial_targeting_signal", "SO:0001808"),
    Signal.PLASTID_TRANSIT: ("transit_peptide", "SO:0000725"),
    Signal.SIGNAL_PEPTIDE: ("signal_peptide", "SO:0000418"),
    Segment.HELIX: ("transmembrane_helix", "SO:0001812"),
    Segment.STRAND: ("transmembrane_polypeptide_region", "SO:0001077"),
}


def region_rows(predictions: Iterable[Prediction]) -> Iterator[tuple[object, ...]]:
    """A row under COLUMNS for each region."""
    for prediction in predictions:
        yield from ((prediction.id, str(kind), *rest) for kind, *rest in prediction.regions)


def region_writer(stream: TextIO, as_gff3: bool) -> Callable[[Prediction], None]:
    """Write the header, and give a function that appends one protein's regions."""
    if not as_gff3:
        write_rows(stream, [COLUMNS])
        return lambda prediction: write_rows(stream, region_rows([prediction]))
    stream.write("##gff-version 3\n")
    return lambda prediction: stream.writelines(_gff3_line(prediction.id, region) for region in prediction.regions)


def _gff3_line(identifier: str, region: Region) -> str:
    if region.kind not in _ONTOLOGY:
        raise SubmitoError(f"unknown kind of region {examples([region.kind])}; use {', '.join(_ONTOLOGY)}")
    name, term = _ONTOLOGY[region.kind]
    span = (region.start, region.end, format_cell(region.score) or ".")
    cells = (gff3_name(identifier), SOURCE, name, *span, ".", ".", f"Name={region.kind};Ontology_term={term}")
    return "\t".join(map(str, cells)) + "\n"


def region_table(path: Path) -> Table:
    """Open a table from `--regions`, which may have no rows."""
    return Table(path, {"id": ID_COLUMNS, "kind": ["kind"], "start": ["start"], "end": ["end"]})


def table_regions(table: Table) -> Iterator[tuple[Row, Region]]:
    """Each row, and the region that it describes."""
    for line, row in table:
        start, end = (read_count(table.path, line, row[name]) for name in ("start", "end"))
        if not 1 <= start <= end:
            raise FormatError(table.path, f"a region cannot run from {start} to {end}", line)
        score = read_number(table.path, line, table.without_na(row).get("score", ""))
        yield row, Region(row["kind"], start, end, score)


def read_regions(path: Path) -> dict[str, list[Region]]:
    """The regions of each id in a table from `--regions`."""
    regions = defaultdict(list)
    for row, region in table_regions(region_table(path)):
        regions[row["id"]].append(region)
    return dict(regions)
