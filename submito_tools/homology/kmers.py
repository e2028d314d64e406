"""Which reference proteins are worth aligning: those that share many short words along one diagonal."""

from collections.abc import Iterable, Sequence

import numpy as np

from submito_tools.numeric import Array

# Only this much of a protein, from its N terminus, is compared. Nearly all mitochondrial proteins are shorter.
COMPARED_RESIDUES = 1200
# Residues that replace each other freely share a letter. Letter 0 is any other, and the gap between two proteins.
_LETTERS = ("ILMV", "A", "C", "DE", "FY", "G", "H", "KR", "N", "P", "Q", "ST", "W")
_BASE = len(_LETTERS) + 1
_LETTER_OF_BYTE = np.zeros(256, np.uint8)
for _number, _residues in enumerate(_LETTERS, 1):
    _LETTER_OF_BYTE[list(_residues.encode())] = _number
# A word is read at these offsets; the holes let it step over substitutions.
_OFFSETS = (0, 1, 2, 4, 5, 7)
_SPAN = _OFFSETS[-1] + 1
# Shared words count together if their diagonals are this close, which allows for short gaps.
_BAND = 24
_MOST_PLACES = 1000
_QUERY_BITS = COMPARED_RESIDUES.bit_length()
_BLOCK = 2**18


def _letters_at_offsets(text: str) -> list[Array]:
    letters = _LETTER_OF_BYTE[np.frombuffer((text + "-" * _SPAN).encode(), np.uint8)]
    return [letters[offset : offset + len(text)] for offset in _OFFSETS]


def _words(columns: Sequence[Array]) -> Array:
    words = np.zeros(len(columns[0]), np.int32)
    for column in columns:
        words *= _BASE
        words += column
    return words


def _telling_words(sequence: str) -> tuple[Array, Array]:
    """A query's words and their positions, without those that are unknown, repetitive or nearly all aliphatic."""
    columns = np.array(_letters_at_offsets(sequence[:COMPARED_RESIDUES]))
    changes = np.count_nonzero(np.diff(np.sort(columns, axis=0), axis=0), axis=0)
    positions = np.flatnonzero(columns.all(axis=0) & (changes >= 2) & (np.sum(columns == 1, axis=0) < 4))
    return _words(list(columns))[positions], positions


class WordTable:
    """The word at every position of the reference."""

    def __init__(self, sequences: Sequence[str]) -> None:
        clipped = [sequence[:COMPARED_RESIDUES] for sequence in sequences]
        self.starts = np.cumsum([0, *(len(sequence) + _SPAN for sequence in clipped)])
        columns = _letters_at_offsets(("-" * _SPAN).join(clipped))
        # In blocks that fit the CPU's cache.
        self.blocks = [
            _words([column[start : start + _BLOCK] for column in columns])
            for start in range(0, len(columns[0]), _BLOCK)
        ]


class WordIndex:
    """Where the words of some queries lie in the reference. Sorting only those keeps one protein's search quick."""

    def __init__(self, table: WordTable, queries: Iterable[str]) -> None:
        self._starts = table.starts
        wanted = np.zeros(_BASE ** len(_OFFSETS), bool)
        for query in queries:
            wanted[_telling_words(query)[0]] = True
        pieces = [np.zeros(0, np.int64)]
        for number, words in enumerate(table.blocks):
            places = np.flatnonzero(wanted.take(words))
            pieces.append(words[places].astype(np.int64) << 32 | (places + number * _BLOCK))
        # Each entry holds a word above its place, so one sort orders both.
        entries = np.concatenate(pieces)
        pieces.clear()
        entries.sort()
        # The distinct words are few enough to be looked up in the CPU's cache. A word's places lie between two bounds.
        self._words = np.flatnonzero(wanted).astype(np.int32)
        self._bounds = np.append(entries.searchsorted(self._words.astype(np.int64) << 32), len(entries))
        self._places = entries.astype(np.int32)

    def ranked(self, query: str, least_shared: int) -> tuple[Array, Array]:
        """Reference proteins and the words that each shares with one of the queries in its best band, most first."""
        words, positions = _telling_words(query)
        numbers = self._words.searchsorted(words)
        first, after = self._bounds[numbers], self._bounds[numbers + 1]
        counts = np.where(after - first > _MOST_PLACES, 0, after - first)
        rows = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        in_query = np.repeat(positions, counts)
        matches = np.sort((self._places[rows] - in_query) << _QUERY_BITS | in_query)
        diagonals = matches >> _QUERY_BITS
        # Most matches are by chance and stand alone; only the others are worth counting.
        lag = least_shared - 1
        starts = np.flatnonzero(diagonals[lag:] - diagonals[:-lag] < _BAND)
        shared = diagonals.searchsorted(diagonals[starts] + _BAND) - starts
        places = diagonals[starts] + (matches[starts] & (1 << _QUERY_BITS) - 1)
        order = np.argsort(-shared, kind="stable")
        proteins = self._starts.searchsorted(places[order], "right") - 1
        best = np.sort(np.unique(proteins, return_index=True)[1])
        return proteins[best], shared[order][best]
