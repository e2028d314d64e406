"""Where a table of hits keeps its header, its identifiers and the search engine's marks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.names import NameIndex
from submito_tools.io.tables import ID_COLUMNS, column_name
from submito_tools.records import Prediction

# Best first. These columns keep the decoy and contaminant tags, which FragPipe's `Protein ID` and gene columns lose.
_ENGINE_HEADINGS = (
    "majority_protein_ids",  # MaxQuant and Perseus
    "protein_group",  # DIA-NN
    "protein_ids",
    "leading_proteins",  # MaxQuant's tables of sites and evidence
    "leading_razor_protein",  # MaxQuant's peptides
    "protein",  # FragPipe
    "proteins",
)
_HEADINGS = (*_ENGINE_HEADINGS, *ID_COLUMNS, "gene_names", "genes", "gene", "gene_name", "gene_symbol", "symbol")
# FragPipe names a group's leader in one column and its other members in this one.
_OTHER_MEMBERS = "indistinguishable_proteins"
_DECOY_MARKS = ("reverse", "decoy", "is_decoy")
_CONTAMINANT_MARKS = ("potential_contaminant", "contaminant", "is_contaminant")
_LIST_HEADING = re.compile(r"\s|gene|protein|hit|name|symbol|accession|uniprot|\bids?\b", re.IGNORECASE)
SAMPLED_ROWS = 500


class Layout(NamedTuple):
    """Column numbers, from 0."""

    # The identifier column, as messages name it.
    label: str
    identifiers: tuple[int, ...]
    # Columns whose names may carry a decoy or contaminant tag.
    tagged: tuple[int, ...]
    decoy_marks: tuple[int, ...]
    contaminant_marks: tuple[int, ...]


def names_in(cell: str) -> list[str]:
    """The members of a protein group. Of a pasted FASTA header, only the first word is a name."""
    members = (member.strip().removeprefix(">") for member in re.split("[;,]", cell.replace("\u200b", "")))
    return [member.split()[0] if "|" in member else member for member in members if member]


def _plain(heading: str) -> str:
    # Perseus can write a column's type before its name: `T: Majority protein IDs`.
    return column_name(re.sub(r"^[ECNTM]: ", "", heading))


def _names_a_protein(cell: str, index: NameIndex[Prediction]) -> bool:
    return any(map(index.find, names_in(cell)))


def count_matches(rows: Iterable[Sequence[str]], index: NameIndex[Prediction]) -> Counter[int]:
    """For each column, how many of its cells name a predicted protein."""
    return Counter(column for cells in rows for column, cell in enumerate(cells) if _names_a_protein(cell, index))


def find_header(
    top: Sequence[Sequence[str]], matches: Counter[int], index: NameIndex[Prediction], wanted: str | None
) -> int | None:
    """Which of a table's first rows is its header, if any. Titles may stand above it, and no protein does."""
    best = max(matches, key=matches.__getitem__, default=0)
    known = {*_HEADINGS, _plain(wanted)} if wanted and not wanted.isdigit() else set(_HEADINGS)
    is_list = all(len(cells) == 1 for cells in top)
    ranks = {}
    for number, cells in enumerate(top):
        has_known_heading = not known.isdisjoint(map(_plain, cells))
        if best < len(cells) and _names_a_protein(cells[best], index):
            break
        # A list may simply start with a name that has no prediction.
        if has_known_heading or not is_list or (number == 0 and _LIST_HEADING.search(cells[0])):
            ranks[number] = (has_known_heading, sum(map(bool, cells)))
    return max(ranks, key=ranks.__getitem__, default=None)


def find_layout(headings: Sequence[str], matches: Counter[int], wanted: str | None, source: str) -> Layout:
    """The column that the user asked for, or else the best-known one among those that name many proteins."""
    plain = list(map(_plain, headings))

    def columns(names: Iterable[str]) -> tuple[int, ...]:
        return tuple(plain.index(name) for name in names if name in plain)

    if wanted is not None:
        chosen = _wanted_column(headings, wanted, source)
    else:
        enough = max(matches.values(), default=0) / 2
        known = [column for column in columns(_HEADINGS) if matches[column] >= enough]
        chosen = known[0] if known else max(sorted(matches), key=matches.__getitem__, default=0)
    others = columns([_OTHER_MEMBERS]) if plain[chosen] in ("protein", "protein_id") else ()
    return Layout(
        label=examples([headings[chosen]]) if headings[chosen] else str(chosen + 1),
        identifiers=(chosen, *others),
        tagged=tuple(dict.fromkeys((*columns(_ENGINE_HEADINGS)[:1], chosen))),
        decoy_marks=columns(_DECOY_MARKS),
        contaminant_marks=columns(_CONTAMINANT_MARKS),
    )


def _wanted_column(headings: Sequence[str], wanted: str, source: str) -> int:
    plain = list(map(_plain, headings))
    if wanted in headings:
        return headings.index(wanted)
    if _plain(wanted) and _plain(wanted) in plain:
        return plain.index(_plain(wanted))
    if wanted.isdecimal() and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    present = examples(filter(None, headings), most=8) or f"no header; give a number from 1 to {len(headings)}"
    raise SubmitoError(f"{source} has no column {examples([wanted])}; it has {present}")
