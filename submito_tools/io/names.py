"""Finding proteins by what people call them: an id, an accession, an entry name or a gene."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from submito_tools.io.ids import accession

Item = TypeVar("Item")
# Only a UniProt accession has an isoform after a hyphen: NKX2-1 is a gene of its own.
_UNIPROT_ISOFORM = re.compile(r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})-\d+")
# ENSP00000379866.3 and NP_000275.1 are versions; AT1G01010.2 and g12.t2 are isoforms.
_NUMBERED = re.compile(r"(.*\d)\.t?\d{1,2}")
# Shorter parts of an id such as sp|P08559|ODPA_HUMAN name the database.
_SHORTEST_PART = 4


class Route(Enum):
    """How a name led to its proteins."""

    ID = auto()
    GENE = auto()
    # Another isoform or version stands in for the one that was named.
    OTHER_FORM = auto()


class Found(NamedTuple, Generic[Item]):
    """The proteins that answer to a name, in the order of their file."""

    items: list[Item]
    route: Route


def _stem(name: str) -> str:
    """The name without its isoform or version."""
    match = _UNIPROT_ISOFORM.fullmatch(name) or _NUMBERED.fullmatch(name)
    return match[1] if match else name


def _parts(identifier: str) -> list[str]:
    if "|" not in identifier:
        return [identifier]
    return [part for part in identifier.split("|") if len(part) >= _SHORTEST_PART and not part.isdigit()]


def _normal(name: str) -> str:
    # Some programs store an accent apart from its letter.
    return unicodedata.normalize("NFC", name)


class NameIndex(Generic[Item]):
    """Proteins under all their names, built from each one's id, gene and the item to give back."""

    def __init__(self, entries: Iterable[tuple[str, str, Item]]) -> None:
        self._ids: dict[str, list[Item]] = defaultdict(list)
        self._parts: dict[str, list[Item]] = defaultdict(list)
        self._stems: dict[str, list[Item]] = defaultdict(list)
        self._genes: dict[str, list[Item]] = defaultdict(list)
        self._folded_genes: dict[str, list[Item]] = defaultdict(list)
        for identifier, gene, item in entries:
            self._ids[_normal(identifier)].append(item)
            parts = {part.upper() for part in _parts(_normal(identifier))}
            for part in parts:
                self._parts[part].append(item)
            for stem in {_stem(part) for part in _parts(_normal(identifier))}:
                self._stems[stem.upper()].append(item)
            if gene:
                self._genes[_normal(gene)].append(item)
                self._folded_genes[_normal(gene).upper()].append(item)

    def find(self, name: str) -> Found[Item] | None:
        """The closest reading of the name that fits any protein. Exact spelling wins: fly genes differ by case."""
        name = _normal(name)
        short = accession(name)
        readings = (
            (self._ids, name, Route.ID),
            (self._genes, name, Route.GENE),
            (self._parts, short.upper(), Route.ID),
            (self._folded_genes, name.upper(), Route.GENE),
            (self._stems, short.upper(), Route.ID),
        )
        for table, key, route in readings:
            if key in table:
                return Found(table[key], route)
        stem = _stem(short).upper()
        others = self._parts.get(stem) or self._stems.get(stem)
        return Found(others, Route.OTHER_FORM) if others else None
