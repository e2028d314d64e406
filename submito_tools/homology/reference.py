"""The labelled proteins inside a model, and a protein's closest relatives among them."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple, Self

import pyopal

from submito_tools.homology.kmers import COMPARED_RESIDUES, WordIndex, WordTable
from submito_tools.numeric import Array
from submito_tools.records import Relative, Scores, Signal

MAX_RELATIVES = 5
LEAST_SHARED_WORDS = 3
# A quick search aligns only clear candidates; a thorough one also looks for remote relatives.
_QUICK_SHARED_WORDS = 10
_QUICK_CANDIDATES = 6
_THOROUGH_CANDIDATES = 32
_THOROUGH_FROM = 0.03
# With BLOSUM62 and BLAST's gap costs, a lower score is common by chance in a reference of this kind.
_LEAST_SCORE = 90
# The best hit in another place is worth aligning in full only if it comes this near the best of all.
_LEAST_SHARE_OF_BEST = 0.25
# With its default for `overflow`, PyOpal 0.7 never frees about 30 kB for each pair of relatives.
_smith_waterman = partial(
    pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1).align, algorithm="sw", overflow="simple"
)
_TO_ALPHABET = str.maketrans("UOJ", "CKL")


class Entry(NamedTuple):
    """One protein of the reference, as a line of its file. `location` is joined by `;`."""

    accession: str
    name: str
    organism: str
    location: str
    evidence: str
    signal: str
    sequence: str


class Reference:
    """The proteins, with what it takes to search them."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._by_sequence = {entry.sequence: number for number, entry in reversed(list(enumerate(entries)))}

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """ValueError or TypeError if it is not what `to_bytes` wrote."""
        header, *lines = content.decode().split("\n")[:-1]
        entries = [Entry(*line.split("\t")) for line in lines]
        if tuple(header.split("\t")) != Entry._fields or not all(_is_sequence(entry.sequence) for entry in entries):
            raise ValueError("its reference is not a table of proteins")
        return cls(entries)

    def to_bytes(self) -> bytes:
        """A table with tabs between its cells."""
        lines = ("\t".join(" ".join(cell.split()) for cell in row) for row in (Entry._fields, *self.entries))
        return "".join(line + "\n" for line in lines).encode()

    @cached_property
    def _words(self) -> WordTable:
        return WordTable([entry.sequence for entry in self.entries])

    def index(self, queries: Iterable[str]) -> WordIndex:
        """What `search` needs for any of these sequences."""
        return WordIndex(self._words, queries)

    def search(self, sequence: str, index: WordIndex, *, thorough: bool) -> list[Relative]:
        """The protein itself if it is known, and its closest relative in each place, the closest first."""
        least_shared = LEAST_SHARED_WORDS if thorough else _QUICK_SHARED_WORDS
        candidates = shortlist(*index.ranked(sequence, least_shared), thorough=thorough)
        return self.align(sequence, candidates, self._by_sequence.get(sequence))

    def align(self, sequence: str, candidates: tuple[int, ...], itself: int | None = None) -> list[Relative]:
        """The same, among these entries."""
        found = [] if itself is None else [_relative(self.entries[itself], 1.0, 1.0, same_sequence=True)]
        others = [self.entries[number] for number in candidates if number != itself]
        query = _alignable(sequence)
        for entry in _best_in_each_place(query, others)[: MAX_RELATIVES - len(found)]:
            target = pyopal.Database([_alignable(entry.sequence)])
            (result,) = _smith_waterman(query, target, mode="full")
            assert isinstance(result, pyopal.FullResult)
            if result.score >= _LEAST_SCORE:
                matches = result.alignment.count("M")
                paired = matches + result.alignment.count("X")
                longer = max(len(query), result.target_length)
                found.append(_relative(entry, matches / len(result.alignment), paired / longer))
        return sorted(found, key=lambda relative: -relative.identity * relative.coverage)


def shortlist(proteins: Array, shared: Array, *, thorough: bool) -> tuple[int, ...]:
    """The entries to align, from what WordIndex.ranked gives."""
    if thorough:
        return tuple(proteins[:_THOROUGH_CANDIDATES].tolist())
    return tuple(proteins[shared >= _QUICK_SHARED_WORDS][:_QUICK_CANDIDATES].tolist())


def _best_in_each_place(query: str, entries: Sequence[Entry]) -> Sequence[Entry]:
    """By score alone, which costs far less than finding the alignment."""
    if len(entries) < 2:
        return entries
    database = pyopal.Database([_alignable(entry.sequence) for entry in entries])
    results = sorted(_smith_waterman(query, database, mode="score"), key=lambda result: -result.score)
    best: dict[str, Entry] = {}
    for result in results:
        if result.score >= max(_LEAST_SCORE, _LEAST_SHARE_OF_BEST * results[0].score):
            entry = entries[result.target_index]
            best.setdefault(entry.location.partition(";")[0], entry)
    return list(best.values())


def _is_sequence(text: str) -> bool:
    return text.isascii() and text.encode().isalpha() and text.encode().isupper()


def _alignable(sequence: str) -> str:
    return sequence[:COMPARED_RESIDUES].translate(_TO_ALPHABET)


def _relative(entry: Entry, identity: float, coverage: float, *, same_sequence: bool = False) -> Relative:
    location, has_presequence = tuple(entry.location.split(";")), entry.signal == Signal.PRESEQUENCE
    return Relative(
        *(entry.accession, entry.name, entry.organism, location, entry.evidence),
        *(round(identity, 4), round(coverage, 4), has_presequence, same_sequence),
    )


def looks_mitochondrial(scores: Scores) -> bool:
    """Whether a thorough search is worth its time. A remote relative cannot outweigh a screen that is surer."""
    return not scores.p_mitochondrial < _THOROUGH_FROM
