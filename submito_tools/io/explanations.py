"""What `mito-predict --explain` writes: evidence along each sequence, its regions, and proteins like it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import TypeAdapter

from submito_tools.io.array_stream import array_writer
from submito_tools.io.arrays import read_arrays
from submito_tools.io.files import FormatError, text_output
from submito_tools.io.tables import write_rows
from submito_tools.records import Protein, Region, Relative

NEIGHBOURS = 5
TSV_COLUMNS = ("id", "compartment", "kind", "position", "name", "label", "value", "end", "organism")


class Neighbour(NamedTuple):
    """A training protein that the model finds similar, which need not be a homologue."""

    id: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Explanation:
    """Why a protein got its call."""

    protein: Protein
    # The call that is explained; empty for a record that could not be scored.
    compartment: str
    # Each residue's push towards (positive) or away from the call, in log-odds.
    evidence: NDArray[Any]
    neighbours: Sequence[Neighbour] = ()
    # The residues without evidence, as slice bounds: the middle of a long protein, or all of a clear negative.
    unread: tuple[int, int] = (0, 0)
    regions: Sequence[Region] = ()
    # Up to five, closest first.
    relatives: Sequence[Relative] = ()


@contextmanager
def explanation_writer(path: Path, as_tsv: bool, model: str = "") -> Iterator[Callable[[Explanation], None]]:
    """A function that appends one explanation. The file appears when the block ends without an error.

    An NPZ file records the model's name, so that mito-merge can refuse the parts of different models.
    """
    if as_tsv:
        with text_output(path) as stream:
            write_rows(stream, [TSV_COLUMNS])
            yield lambda item: write_rows(stream, explanation_rows(item))
    else:
        with array_writer(path, "explanations", {"model": model}) as arrays:
            yield lambda item: arrays.add(item.protein, item.evidence.astype(np.float16)[:, None], _array_rows(item))


def _array_rows(item: Explanation) -> dict[str, ArrayLike]:
    ids, labels, similarity = zip(*[*item.neighbours, *[Neighbour("", "", 0)] * NEIGHBOURS][:NEIGHBOURS], strict=True)
    return {
        "compartments": item.compartment,
        "unread": item.unread,
        "neighbour_ids": ids,
        "neighbour_labels": labels,
        "neighbour_similarity": np.array(similarity, np.float32),
        "regions": _as_json(item.regions),
        "relatives": _as_json(item.relatives),
    }


def _as_json(records: Sequence[Region] | Sequence[Relative]) -> bytes:
    """Bytes, because numpy would spend four on each character of a string."""
    return json.dumps([record._asdict() for record in records], separators=(",", ":"), default=np.generic.item).encode()


def read_explanations(path: Path) -> list[Explanation]:
    """The explanations in an NPZ file. Those of release 0.2.0 have no regions or relatives."""
    stored = read_arrays(path, "explanations")
    absent = np.full(len(stored.proteins), b"[]")
    columns = {"regions": absent, "relatives": absent} | stored.columns
    names = (
        "compartments",
        "unread",
        "regions",
        "relatives",
        "neighbour_ids",
        "neighbour_labels",
        "neighbour_similarity",
    )
    read_regions, read_relatives = TypeAdapter(tuple[Region, ...]), TypeAdapter(tuple[Relative, ...])
    try:
        rows = zip(stored.proteins, stored.values, *(columns[name].tolist() for name in names), strict=True)
        return [
            Explanation(
                protein,
                call,
                values[:, 0],
                [Neighbour(*fields) for fields in zip(*neighbours, strict=True) if fields[0]],
                (start, stop),
                read_regions.validate_json(regions),
                read_relatives.validate_json(relatives),
            )
            for protein, values, call, (start, stop), regions, relatives, *neighbours in rows
        ]
    except (KeyError, ValueError, TypeError):
        raise FormatError(path, "lacks some of the arrays that mito-predict --explain writes") from None


def explanation_rows(item: Explanation) -> Iterator[tuple[object, ...]]:
    """The cells under TSV_COLUMNS: a row for each relative, neighbour, region and residue."""
    lead = (item.protein.id, item.compartment)
    for rank, relative in enumerate(item.relatives, 1):
        name, location = f"{relative.accession} {relative.name}".strip(), ";".join(relative.location)
        yield *lead, "relative", rank, name, location, float(relative.identity), None, relative.organism
    for rank, neighbour in enumerate(item.neighbours, 1):
        yield *lead, "neighbour", rank, *neighbour, None, ""
    for region in item.regions:
        yield *lead, "region", region.start, str(region.kind), "", float(region.score), region.end, ""
    unread = range(*item.unread)
    for index, (residue, value) in enumerate(zip(item.protein.sequence, item.evidence.tolist(), strict=True)):
        evidence = value if item.compartment and index not in unread else None
        yield *lead, "residue", index + 1, residue, "", evidence, None, ""
