"""Tables as people and spreadsheets save them, and the TSV that we write."""

import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from submito_tools.errors import examples
from submito_tools.io.files import MAX_LINE_CHARACTERS, FormatError, read_lines

Row = dict[str, str]
ID_COLUMNS = ("id", "entry", "accession", "protein_id", "uniprot_id", "protein")
_LINES_ABOVE_HEADER = 50
# How R, pandas, spreadsheets and databases write an empty cell.
_MISSING = frozenset({"NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "None"})
# What a spreadsheet would run as a formula or take for an opening quote.
_ACTIVE_TEXT = re.compile(r"'*[=+\-@\"]")

# UniProt's cells are long: titin's sequence, or pages of comments.
csv.field_size_limit(MAX_LINE_CHARACTERS)


class NoHeaderError(FormatError):
    """The file is not a table with the columns that are needed."""


def column_name(heading: str) -> str:
    """`Subcellular location [CC]` becomes `subcellular_location_cc`."""
    return re.sub(r"\W+", "_", heading.lower()).strip("_")


def read_table(
    path: Path, required: Mapping[str, Sequence[str]], *, keep_na: bool = False
) -> Iterator[tuple[int, Row]]:
    """Line numbers and rows. `required` maps each needed column to the headings it may have.

    The first of them names the row, so it must be filled, and there NA is a name like any other.
    """
    lines, key = read_lines(path), next(iter(required))
    header_line, delimiter, headings, columns = _find_header(path, lines, required)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for raw_cells in reader:
            cells = [_unescape(cell.replace("\u200b", "").strip()) for cell in raw_cells]
            number = header_line + reader.line_num
            # Concatenated tables repeat their header.
            if not any(cells) or cells == headings:
                continue
            if any(cells[len(columns) :]):
                raise FormatError(path, f"{len(cells)} cells under {len(columns)} headings", number)
            if any("\t" in cell.partition("\n")[2] for cell in raw_cells):
                raise FormatError(path, "badly quoted (a stray quotation mark joins rows)", number)
            pairs = itertools.zip_longest(columns, cells, fillvalue="")
            row = {name: cell if keep_na or name == key or cell not in _MISSING else "" for name, cell in pairs if name}
            if not row[key]:
                raise FormatError(path, f"the row has no {key}", number)
            yield number, row
    except csv.Error as error:
        raise FormatError(path, f"badly quoted ({error})", header_line + reader.line_num) from None


def _find_header(
    path: Path, lines: Iterator[str], required: Mapping[str, Sequence[str]]
) -> tuple[int, str, list[str], list[str]]:
    """Its line number, its delimiter, the headings as written, and our names for them."""
    number = 0
    for number, line in enumerate(itertools.islice(lines, _LINES_ABOVE_HEADER), 1):
        for delimiter in "\t,;":
            headings = [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter), [])]
            columns = list(map(column_name, headings))
            found = {name: [h for h in allowed if h in columns] for name, allowed in required.items()}
            if all(found.values()):
                if repeated := [column for column, count in Counter(columns).items() if column and count > 1]:
                    raise FormatError(path, f"the heading {examples(repeated)} appears twice", number)
                renamed = {present[0]: name for name, present in found.items()}
                return number, delimiter, headings, [renamed.get(column, column) for column in columns]
    cause = f"found no header row with the columns {', '.join(required)} (between tabs, commas or semicolons)"
    raise NoHeaderError(path, cause if number else "is empty")


def read_number(path: Path, line: int, cell: str) -> float:
    """NaN for an empty cell. Our numbers have no thousands separators, so a comma is a decimal mark."""
    try:
        return float(cell.replace(",", ".").replace("\u2212", "-")) if cell else math.nan
    except ValueError:
        raise FormatError(path, f"{examples([cell])} is not a number", line) from None


def read_count(path: Path, line: int, cell: str, *, may_be_thousands: bool = True) -> int:
    """Data frames write 3 as 3.0 in a column that has gaps. 1,000 could be one or a thousand."""
    number = read_number(path, line, cell)
    if not (number.is_integer() and number >= 0) or (may_be_thousands and re.fullmatch(r"[1-9]\d{0,2}[.,]000", cell)):
        raise FormatError(path, f"{examples([cell])} is not a plain whole number, such as 1234", line)
    return int(number)


def split_list(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _ACTIVE_TEXT.match(cell) else cell


def format_cell(value: object) -> str:
    """A value as our tables hold it, safe to open in a spreadsheet."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.4f}"
    if isinstance(value, str):
        text = re.sub(r"[\t\r\n]", " ", value)
        return "'" + text if _ACTIVE_TEXT.match(text) else text
    return "" if value is None else str(value)


def write_table(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_rows(stream, itertools.chain([columns], rows))


def write_rows(stream: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Append rows to a TSV file."""
    for row in rows:
        stream.write("\t".join(map(format_cell, row)) + "\n")
