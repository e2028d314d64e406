"""What `mito-predict --explain` writes: evidence along each sequence, and the nearest training proteins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from submito_tools.io.arrays import ArraySet, read_arrays, write_arrays
from submito_tools.io.files import FormatError, text_output
from submito_tools.io.tables import write_table
from submito_tools.records import Protein

NEIGHBOURS = 5
TSV_COLUMNS = ("id", "compartment", "kind", "position", "name", "label", "value")


class Neighbour(NamedTuple):
    id: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Explanation:
    protein: Protein
    # The call that is explained; empty for a record that could not be scored.
    compartment: str
    # Each residue's push towards (positive) or away from the call, in log-odds.
    evidence: NDArray[Any]
    neighbours: Sequence[Neighbour] = ()
    # The middle of a long protein, as slice bounds: the model did not read it, so its evidence is zero.
    unread: tuple[int, int] = (0, 0)


def write_explanations_npz(path: Path, explanations: Sequence[Explanation]) -> None:
    padded = [[*item.neighbours, *[Neighbour("", "", 0)] * NEIGHBOURS][:NEIGHBOURS] for item in explanations]
    columns: dict[str, NDArray[Any]] = {
        "compartments": np.array([item.compartment for item in explanations]),
        "unread": np.array([item.unread for item in explanations]),
        "neighbour_ids": np.array([[neighbour.id for neighbour in row] for row in padded]),
        "neighbour_labels": np.array([[neighbour.label for neighbour in row] for row in padded]),
        "neighbour_similarity": np.array([[neighbour.similarity for neighbour in row] for row in padded], np.float32),
    }
    values = [item.evidence.astype(np.float16)[:, None] for item in explanations]
    write_arrays(path, "explanations", ArraySet([item.protein for item in explanations], values, {}, columns))


def read_explanations(path: Path) -> list[Explanation]:
    stored = read_arrays(path, "explanations")
    names = ("compartments", "unread", "neighbour_ids", "neighbour_labels", "neighbour_similarity")
    try:
        rows = zip(stored.proteins, stored.values, *(stored.columns[name].tolist() for name in names), strict=True)
        return [
            Explanation(
                protein,
                call,
                values[:, 0],
                [Neighbour(*n) for n in zip(*near, strict=True) if n[0]],
                (start, stop),
            )
            for protein, values, call, (start, stop), *near in rows
        ]
    except (KeyError, ValueError, TypeError):
        raise FormatError(path, "lacks some of the arrays that mito-predict --explain writes") from None


def write_explanations_tsv(path: Path, explanations: Sequence[Explanation]) -> None:
    with text_output(path) as stream:
        write_table(stream, TSV_COLUMNS, (row for item in explanations for row in explanation_rows(item)))


def explanation_rows(item: Explanation) -> Iterator[tuple[object, ...]]:
    start = (item.protein.id, item.compartment)
    for rank, neighbour in enumerate(item.neighbours, 1):
        yield *start, "neighbour", rank, *neighbour
    unread = range(*item.unread)
    for index, (residue, value) in enumerate(zip(item.protein.sequence, item.evidence.tolist(), strict=True)):
        yield (
            *start,
            "residue",
            index + 1,
            residue,
            "",
            value if item.compartment and index not in unread else None,
        )
