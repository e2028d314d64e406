"""Annotating pandas DataFrames, for the Python API."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from submito_tools.annotate.calls import index_predictions
from submito_tools.annotate.hits import ADDED_COLUMNS, Hit, added_headings, match_rows, prediction_cells
from submito_tools.annotate.layout import SAMPLED_ROWS, count_matches, find_layout
from submito_tools.annotate.table import HitTable
from submito_tools.errors import SubmitoError
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.predictions import NUMBER_COLUMNS, read_predictions
from submito_tools.io.tables import write_table
from submito_tools.records import Prediction

FileOrFrame = str | PathLike[str] | pd.DataFrame
Hits = FileOrFrame | Iterable[str]


def as_predictions(source: FileOrFrame) -> list[Prediction]:
    """A DataFrame goes through the file reader too, which checks it."""
    if not isinstance(source, pd.DataFrame):
        return list(read_predictions(Path(source)))
    with scratch_folder() as folder:
        with text_output(folder / "predictions") as stream:
            write_table(stream, list(map(str, source.columns)), _text_rows(source))
        return list(read_predictions(folder / "predictions"))


def match_frame(table: Hits, predictions: list[Prediction], column: str | None) -> tuple[pd.DataFrame, list[Hit]]:
    """The table as a DataFrame, and each row's hit. A file's cells stay text."""
    index = index_predictions(predictions)
    if isinstance(table, str | PathLike):
        saved = HitTable(Path(table), index, column)
        return pd.DataFrame(saved.rows(), columns=saved.headings), saved.hits
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame({"id": pd.Series(table)})
    if frame.empty:
        raise SubmitoError("the table is empty")
    headings, rows = list(map(str, frame.columns)), _text_rows(frame)
    # Expression tables often keep their genes in the index.
    if not pd.api.types.is_integer_dtype(frame.index):
        headings.append(str(frame.index.name or "index"))
        rows = [[*cells, str(label)] for cells, label in zip(rows, frame.index, strict=True)]
    matches = count_matches(rows[:: len(rows) // SAMPLED_ROWS + 1], index)
    return frame, match_rows(rows, find_layout(headings, matches, column, "the table"), index, "the table")


def with_predictions(frame: pd.DataFrame, hits: list[Hit]) -> pd.DataFrame:
    """A copy of the frame with the added columns: NaN for a missing number, and "" for missing text."""
    rows = [(*hit.match_cells(), *prediction_cells(hit.shown)) for hit in hits]
    added = pd.DataFrame(rows, columns=list(ADDED_COLUMNS), index=frame.index)
    for name in added:
        added[name] = added[name].astype(float) if name in NUMBER_COLUMNS else added[name].fillna("")
    return pd.concat([frame, added.set_axis(added_headings(map(str, frame.columns)), axis=1)], axis=1)


def _text_rows(frame: pd.DataFrame) -> list[list[str]]:
    return [["" if pd.isna(cell) else str(cell) for cell in row] for row in frame.itertuples(index=False, name=None)]
