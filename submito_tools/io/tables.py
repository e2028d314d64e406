"""Tables as people and spreadsheets save them, and the TSV that we write."""

import csv
import functools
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
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|average|mean)( .*|:.*)?", re.IGNORECASE)
_FIGURE = re.compile(r"(n ?= ?)?[-\d.,]+ ?(%|[a-z]+)?")
# The columns that end the tables we write, and change little or not at all from row to row.
_OUR_LAST_COLUMNS = ("threshold", "model", "score", "n")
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
    """The line numbers and rows of a `Table`. Unless `keep_na`, NA and its like are empty cells."""
    table = Table(path, required)
    for line, row in table:
        yield line, row if keep_na else table.without_na(row)


class Table:
    """A table whose header has been found. Its rows can be read once, with their line numbers.

    `required` maps each needed column to the headings it may have. The first of them names the row, so it must be
    filled, and there NA is a name like any other.
    """

    def __init__(self, path: Path, required: Mapping[str, Sequence[str]]) -> None:
        self.path, self._key = path, next(iter(required))
        self._lines = read_lines(path, functools.partial(has_header, path, required))
        self._header_line, self._delimiter, self._header, self._columns = _find_header(path, self._lines, required)
        # From our name for each column to its heading as written.
        self.headings = {name: heading for name, heading in zip(self._columns, self._header, strict=True) if name}
        self._line_is_whole = True

    def without_na(self, row: Row) -> Row:
        """The row with NA and its like as empty cells."""
        return {name: cell if name == self._key or cell not in _MISSING else "" for name, cell in row.items()}

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        above: list[str] = []
        is_ragged = False
        for line, cells in self._cells():
            if not self._line_is_whole and self._looks_cut(cells, above, is_ragged):
                cause = "is truncated: it ends in the middle of a row (if that row is whole, add a line break)"
                raise FormatError(self.path, cause, line)
            above, is_ragged = cells, is_ragged or len(cells) < len(self._columns)
            if any(cells[len(self._columns) :]):
                raise FormatError(self.path, f"{len(cells)} cells under {len(self._columns)} headings", line)
            row = {name: cell for name, cell in itertools.zip_longest(self._columns, cells, fillvalue="") if name}
            if not row[self._key]:
                raise FormatError(self.path, f"the row has no {self._key}", line)
            yield line, row

    def _cells(self) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(self._noting_line_ends(), delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            for raw_cells in reader:
                line = self._header_line + reader.line_num
                if any("\t" in cell.partition("\n")[2] for cell in raw_cells):
                    raise FormatError(self.path, "badly quoted (a stray quotation mark joins rows)", line)
                cells = [_unescape(cell.replace("\u200b", "").strip()) for cell in raw_cells]
                # Concatenated tables repeat their header.
                if cells != self._header and not _is_filler(cells):
                    yield line, cells
        except csv.Error as error:
            raise FormatError(self.path, f"badly quoted ({error})", self._header_line + reader.line_num) from None

    def _noting_line_ends(self) -> Iterator[str]:
        for line in self._lines:
            self._line_is_whole = line.endswith("\n")
            yield line

    def _looks_cut(self, cells: list[str], above: list[str], is_ragged: bool) -> bool:
        """For a last row without a line break, which editors also leave out. Some trim empty cells too."""
        if len(cells) != len(self._columns):
            return len(cells) < len(self._columns) and not is_ragged
        if self._columns[-1] not in _OUR_LAST_COLUMNS or len(above) != len(cells):
            return False
        last, last_above = cells[-1], above[-1]
        has_lost_decimals = re.fullmatch(r"\d\.\d{4}", last_above) and re.fullmatch(r"(\d\.?\d{0,3})?", last)
        return bool(has_lost_decimals) or (last != last_above and last_above.startswith(last))


def _is_filler(cells: list[str]) -> bool:
    """An empty row, a Markdown fence, or a row of totals."""
    filled = filter(None, cells)
    first = next(filled, "```")
    if _TOTAL.fullmatch(first):
        return all(cell in _MISSING or _FIGURE.fullmatch(cell) for cell in filled)
    return first.startswith("```")


def has_header(path: Path, required: Mapping[str, Sequence[str]], lines: Iterator[str]) -> bool:
    """Whether these lines of a file, such as one sheet of a workbook, are a table with the columns needed."""
    try:
        _find_header(path, lines, required)
    except NoHeaderError:
        return False
    return True


def _find_header(
    path: Path, lines: Iterator[str], required: Mapping[str, Sequence[str]]
) -> tuple[int, str, list[str], list[str]]:
    """Its line number, its delimiter, the headings as written, and our names for them."""
    number = 0
    for number, line in enumerate(itertools.islice(lines, _LINES_ABOVE_HEADER), 1):
        for delimiter in "\t,;":
            headings = [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter), [])]
            columns = [column_name(heading) or heading for heading in headings]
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
    """The items of a cell such as `matrix; inner_membrane`."""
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
    """Write a TSV file: its header, then its rows."""
    write_rows(stream, itertools.chain([columns], rows))


def write_rows(stream: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Append rows to a TSV file."""
    for row in rows:
        stream.write("\t".join(map(format_cell, row)) + "\n")
