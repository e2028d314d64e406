"""The reference that a fit ships, and the relatives that a training protein has in the rest of it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from submito_tools.homology.reference import LEAST_SHARED_WORDS, Entry, Reference, shortlist
from submito_tools.io.headers import parse_header
from submito_tools.io.labels import Label
from submito_tools.io.tables import split_list
from submito_tools.methods.interface import TrainingSet
from submito_tools.numeric import Array
from submito_tools.records import Protein, Relative, Signal


class TrainingReference:
    """All proteins of a run in one index. Each search is told which of them it may find, and remembers its work."""

    def __init__(self, data: TrainingSet, queries: Iterable[str]) -> None:
        self._data = data
        self._everyone = Reference(list(map(_entry, data.proteins, data.labels)))
        index = self._everyone.index(queries)
        self._ranked = cache(lambda sequence: np.array(index.ranked(sequence, LEAST_SHARED_WORDS), np.int32))
        self._align = cache(self._everyone.align)

    def of(self, proteins: Iterable[int], finds_presequence: Callable[[int], bool]) -> Reference:
        """Those of these proteins whose place is known. A presequence is predicted where none is annotated."""
        entries = []
        for index in proteins:
            entry, label = self._everyone.entries[index], self._data.labels[index]
            if label.mitochondrial and not label.signal and finds_presequence(index):
                entry = entry._replace(signal=Signal.PRESEQUENCE)
            if label.located:
                entries.append(entry)
        return Reference(entries)

    def search(self, sequence: str, allowed: Array, *, thorough: bool) -> Sequence[Relative]:
        """As Reference.search would find them among the `allowed` proteins."""
        proteins, shared = self._ranked(sequence)
        findable = allowed[proteins]
        return self._align(sequence, shortlist(proteins[findable], shared[findable], thorough=thorough))


def _entry(protein: Protein, label: Label) -> Entry:
    header, columns = parse_header(protein.id, protein.description), label.columns
    return Entry(
        header.accession or protein.id,
        columns.get("name") or header.gene,
        columns.get("organism") or header.organism,
        ";".join([*label.compartments, *split_list(columns.get("other_places") or columns.get("elsewhere", ""))]),
        label.evidence(),
        label.signal or "",
        protein.sequence,
    )
