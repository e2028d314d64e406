"""A user's table, kept as the text that they saved, so that columns can be added and nothing else changes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from submito_tools.annotate.hits import ADDED_COLUMNS, added_headings, match_rows, prediction_cells
from submito_tools.annotate.layout import SAMPLED_ROWS, count_matches, find_header, find_layout
from submito_tools.io.files import FormatError, display_name, read_lines
from submito_tools.io.names import NameIndex
from submito_tools.io.predictions import NUMBER_COLUMNS
from submito_tools.io.tables import format_cell
from submito_tools.records import Prediction

_TOP_ROWS = 50
# Perseus describes its columns in rows under the header: #!{Type}, #!{Description}, #!{C:Group}.
_PERSEUS_ROW = re.compile(r'"?#!\{')
_PERSEUS_TYPES = re.compile(r'"?#!\{Type\}')
_FREE_TEXT_COLUMNS = ("matched_ids", "gene", "relative")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


class HitTable:
    """A table or plain list whose rows have been matched to predictions."""

    def __init__(self, path: Path, index: NameIndex[Prediction], column: str | None = None) -> None:
        lines = list(read_lines(path))
        self._delimiter = _find_delimiter(lines)
        self._quoted = True
        self._records, self._widths = self._read_records(path, lines)
        numbers = [number for number in range(len(self._records)) if self._holds_cells(number)]
        if not numbers:
            raise FormatError(path, "is empty")
        top = list(self._cells(numbers[:_TOP_ROWS]))
        if top[0][0].startswith(">") and any(cells[0].isalpha() for cells in top):
            raise FormatError(path, "is FASTA; give it to mito-predict, and give your table of hits here")
        sample = list(self._cells(numbers[:: len(numbers) // SAMPLED_ROWS + 1]))
        matches = count_matches([*top, *sample], index)
        header = find_header(top, matches, index, column)
        self._header = None if header is None else numbers[header]
        self._rows = numbers if header is None else numbers[header + 1 :]
        if not self._rows:
            raise FormatError(path, "has a header but no rows")
        self._width = max(self._widths[number] for number in numbers[header or 0 :])
        headings = [] if header is None else top[header]
        # R's write.table gives the row names no heading. FragPipe, in contrast, can end each row with an empty cell.
        self._has_row_names = (
            header is not None
            and {self._widths[number] for number in self._rows} == {len(headings) + 1}
            and any(cells[-1] for cells in self._cells(self._rows[:SAMPLED_ROWS]))
        )
        self.headings = self._padded([""] * self._has_row_names + headings)
        self._decimal_comma = self._delimiter == ";" and any(
            _DECIMAL_COMMA.fullmatch(cell) for cells in sample for cell in cells
        )
        self.layout = find_layout(self.headings, matches, column, display_name(path))
        self.hits = match_rows(self._cells(self._rows), self.layout, index, display_name(path))

    def rows(self) -> Iterator[list[str]]:
        """The cells of each row that has a hit, under `headings`."""
        return map(self._padded, self._cells(self._rows))

    def write(self, stream: TextIO) -> None:
        """Every record as it was read, followed by the added cells. A table without a header gains one."""
        hits, added = dict(zip(self._rows, self.hits, strict=True)), self._joined(added_headings(self.headings))
        # Many rows share a prediction, and formatting its columns is most of the work.
        shown = {id(prediction): prediction for prediction in (hit.shown for hit in self.hits)}
        formatted = {key: self._joined(prediction_cells(prediction)) for key, prediction in shown.items()}
        for number, record in enumerate(self._records):
            padding = self._width - self._widths[number] + 1
            if self._header is None and number == self._rows[0]:
                names = [f"column_{column + 1}" for column in range(self._width)]
                names[self.layout.identifiers[0]] = "id"
                stream.write(self._delimiter.join([*names, added]) + "\n")
            if hit := hits.get(number):
                cells = self._joined(hit.match_cells()) + self._delimiter + formatted[id(hit.shown)]
                record += self._delimiter * padding + cells
            elif number == self._header:
                record += self._delimiter * (padding - self._has_row_names) + added
            elif _PERSEUS_ROW.match(record):
                types = [_perseus_type(name) if _PERSEUS_TYPES.match(record) else "" for name in ADDED_COLUMNS]
                record += self._delimiter * padding + self._joined(types)
            stream.write(record + "\n")

    def _read_records(self, path: Path, lines: Sequence[str]) -> tuple[list[str], list[int]]:
        """Each record's text and number of cells. A quoted cell may run over several lines."""
        reader = csv.reader(lines, delimiter=self._delimiter, strict=True)
        records, widths, start = [], [], 0
        try:
            for cells in reader:
                if reader.line_num > start + 1 and any("\t" in cell.partition("\n")[2] for cell in cells):
                    raise csv.Error("a stray quotation mark joins rows")
                records.append("".join(lines[start : reader.line_num]).rstrip("\r\n"))
                widths.append(len(cells))
                start = reader.line_num
        except csv.Error as error:
            if self._delimiter != "\t":
                raise FormatError(path, f"badly quoted ({error})", start + 1) from None
            # The search engines never quote, so their quotation marks are plain text.
            self._quoted = False
            return [line.rstrip("\r\n") for line in lines], [line.count("\t") + 1 for line in lines]
        return records, widths

    def _holds_cells(self, number: int) -> bool:
        record = self._records[number]
        is_comment = record.startswith("#") and self._widths[number] == 1
        return bool(record.strip(self._delimiter + " ")) and not is_comment and not _PERSEUS_ROW.match(record)

    def _cells(self, numbers: Iterable[int]) -> Iterator[list[str]]:
        records = map(self._records.__getitem__, numbers)
        return csv.reader(records, delimiter=self._delimiter, quotechar='"' if self._quoted else None)

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (self._width - len(cells))

    def _format(self, value: object) -> str:
        text = format_cell(value)
        return text.replace(".", ",") if self._decimal_comma and isinstance(value, float) else text

    def _joined(self, values: Iterable[object]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator="").writerow(map(self._format, values))
        return text.getvalue()


def _perseus_type(column: str) -> str:
    """Numerical, text or categorical; Perseus filters and colours by the last."""
    return "N" if column in NUMBER_COLUMNS else "T" if column in _FREE_TEXT_COLUMNS else "C"


def _find_delimiter(lines: Sequence[str]) -> str:
    """A plain list counts as tab-separated. Semicolons also join protein groups, so they must split the header too."""
    top = [line for line in lines[:SAMPLED_ROWS] if line.strip() and not line.startswith("#")][:_TOP_ROWS]
    if not top or 2 * sum("\t" in line for line in top) >= len(top):
        return "\t"
    for delimiter in ";,":
        widths = [len(cells) for cells in csv.reader(top, delimiter=delimiter)]
        usual, count = Counter(widths).most_common(1)[0]
        regular = usual > 1 and 2 * count > len(widths)
        if (regular and widths[0] == usual) if delimiter == ";" else (regular or widths[0] > 1):
            return delimiter
    return "\t"
