"""Tables as people and spreadsheets save them, and the TSV that we write."""

import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from submito_tools.errors import examples
from submito_tools.io.files import FormatError, open_text

Row = dict[str, str]
ID_COLUMNS = ("id", "entry", "accession", "protein_id", "uniprot_id", "protein")
_LINES_ABOVE_HEADER = 50
# What a spreadsheet would run as a formula or take for an opening quote.
_ACTIVE_TEXT = re.compile(r"'*[=+\-@\"]")

# UniProt's cells are long: titin's sequence, or pages of comments.
csv.field_size_limit(10_000_000)


def column_name(heading: str) -> str:
    """`Subcellular location [CC]` becomes `subcellular_location_cc`."""
    return re.sub(r"\W+", "_", heading.lower()).strip("_")


def read_table(path: Path, required: Mapping[str, Sequence[str]]) -> Iterator[tuple[int, Row]]:
    """Line numbers and rows. `required` maps each needed column to the headings it may have."""
    with open_text(path) as lines:
        header_line, delimiter, columns = _find_header(path, lines, required)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for raw_cells in reader:
                cells = [_unescape(cell.strip()) for cell in raw_cells]
                number = header_line + reader.line_num
                if any(cells[len(columns) :]):
                    raise FormatError(path, f"{len(cells)} cells under {len(columns)} headings", number)
                if any(cells):
                    pairs = itertools.zip_longest(columns, cells, fillvalue="")
                    yield number, {column: cell for column, cell in pairs if column}
        except csv.Error as error:
            raise FormatError(path, f"badly quoted ({error})", header_line + reader.line_num) from None


def _find_header(path: Path, lines: TextIO, required: Mapping[str, Sequence[str]]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(itertools.islice(lines, _LINES_ABOVE_HEADER), 1):
        for delimiter in "\t,;":
            columns = [column_name(cell) for cell in next(csv.reader([line[:100_000]], delimiter=delimiter), [])]
            found = {name: [h for h in headings if h in columns] for name, headings in required.items()}
            if all(found.values()):
                if repeated := {column for column in columns if column and columns.count(column) > 1}:
                    raise FormatError(path, f"the heading {examples(sorted(repeated))} appears twice", number)
                renamed = {headings[0]: name for name, headings in found.items()}
                return number, delimiter, [renamed.get(column, column) for column in columns]
    raise FormatError(path, f"found no header row with the columns {' and '.join(required)}")


def read_number(path: Path, line: int, cell: str) -> float:
    """NaN for an empty cell. Our numbers have no thousands separators, so a comma is a decimal mark."""
    try:
        return float(cell.replace(",", ".")) if cell else math.nan
    except ValueError:
        raise FormatError(path, f"{examples([cell])} is not a number", line) from None


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _ACTIVE_TEXT.match(cell) else cell


def _format(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.4f}"
    if isinstance(value, str):
        text = re.sub(r"[\t\r\n]", " ", value)
        return "'" + text if _ACTIVE_TEXT.match(text) else text
    return "" if value is None else str(value)


def write_table(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in itertools.chain([columns], rows):
        stream.write("\t".join(map(_format, row)) + "\n")
