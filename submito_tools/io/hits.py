"""hits.tsv: a homology search, saved so that folds can be made from it at any identity."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from submito_tools.errors import examples
from submito_tools.io.files import FormatError, read_lines
from submito_tools.io.tables import read_number, read_table, write_table
from submito_tools.records import Protein

_COLUMNS = ("tested", "other", "identity")
_FIRST_LINE = re.compile(r"# (?P<count>\d+) hits; sequences (?P<checksum>\w+); among tested: (?P<among>yes|no)")


class Hits(NamedTuple):
    """Identities from 0 to 1, by the positions of two proteins in their files."""

    # None if the tested proteins were not compared with each other.
    among_tested: dict[tuple[int, int], float] | None
    # By (tested, extra).
    with_extra: dict[tuple[int, int], float]


def _checksum(tested: Sequence[Protein], extra: Sequence[Protein]) -> str:
    records = [sorted((protein.id, protein.checksum) for protein in part) for part in (tested, extra)]
    return hashlib.sha256(repr(records).encode()).hexdigest()[:16]


def write_hits(stream: TextIO, hits: Hits, tested: Sequence[Protein], extra: Sequence[Protein]) -> None:
    """One row for each pair, under a line that says which sequences were searched."""
    rows = [
        (tested[first].id, others[second].id, f"{identity:.5f}")
        for others, identities in ((tested, hits.among_tested or {}), (extra, hits.with_extra))
        for (first, second), identity in sorted(identities.items())
    ]
    among = "no" if hits.among_tested is None else "yes"
    stream.write(f"# {len(rows)} hits; sequences {_checksum(tested, extra)}; among tested: {among}\n")
    write_table(stream, _COLUMNS, rows)


def read_hits(path: Path, tested: Sequence[Protein], extra: Sequence[Protein], *, among_tested: bool) -> Hits:
    """The saved hits of exactly these proteins; those among the tested ones only if asked for."""
    saved = _FIRST_LINE.search(next(read_lines(path), ""))
    if not saved:
        raise FormatError(path, "does not begin as the files from --save-hits do")
    if saved["checksum"] != _checksum(tested, extra):
        raise FormatError(path, "holds the hits of other sequences; give the same FASTA and --extra, or search again")
    if among_tested and saved["among"] == "no":
        raise FormatError(path, "holds no hits among the tested proteins; save them with --method homology")
    tested_at, extra_at = ({protein.id: n for n, protein in enumerate(part)} for part in (tested, extra))
    within, between = {}, {}
    for line, row in read_table(path, {column: [column] for column in _COLUMNS}, keep_na=True):
        first, other, identity = row["tested"], row["other"], read_number(path, line, row["identity"])
        if first not in tested_at or not (other in tested_at or other in extra_at) or not 0 <= identity <= 1:
            raise FormatError(path, f"{examples([first, other])} is not a hit between these proteins", line)
        if other in tested_at:
            within[tested_at[first], tested_at[other]] = identity
        else:
            between[tested_at[first], extra_at[other]] = identity
    if len(within) + len(between) != int(saved["count"]):
        raise FormatError(path, f"was cut short or edited: it should hold {saved['count']} hits")
    return Hits(within if among_tested else None, between)
