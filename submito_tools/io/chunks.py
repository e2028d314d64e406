"""Cutting a FASTA file into chunks for separate jobs, and joining their predictions again."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.fasta import Fasta, holds_protein
from submito_tools.records import Flag, Prediction, Protein

Record = TypeVar("Record", bound=Protein | Prediction)


def chunk_sizes(fasta: Fasta, chunks: int) -> list[int]:
    """Record counts of at most `chunks` consecutive runs with similar numbers of residues."""
    cuts, residues, last_protein, usable = [0], 0, 0, False
    for index, protein in enumerate(fasta):
        if (
            usable
            and len(cuts) < chunks
            and (residues + len(protein.sequence) / 2) * chunks > fasta.residues * len(cuts)
        ):
            cuts.append(index)
            usable = False
        residues += len(protein.sequence)
        # A chunk of nothing but nucleotides or empty records would be refused, although the whole file is not.
        if holds_protein(protein):
            usable, last_protein = True, index
    bounds = [*(cut for cut in cuts if cut <= last_protein), len(fasta)]
    return [stop - start for start, stop in itertools.pairwise(bounds)]


def flag_duplicate_ids(records: Sequence[Record]) -> list[Record]:
    """No single chunk can see that another holds the same id."""
    counts = Counter(record.id for record in records)
    return [replace(r, flags=tuple(sorted({*r.flags, Flag.DUPLICATE_ID}))) if counts[r.id] > 1 else r for r in records]


def in_order_of(
    proteins: Iterable[Protein], predictions: Sequence[Prediction], *, subset: bool = False
) -> dict[int, Prediction]:
    """Exactly one prediction for each protein (at most one, for a `subset`), with its sequence, by its old position."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for position, prediction in enumerate(predictions):
        waiting[prediction.id].append(position)
    ordered = {}
    for protein in proteins:
        if not waiting[protein.id]:
            if subset:
                continue
            raise SubmitoError(f"there is no prediction for {examples([protein.id])}; is a part missing?")
        position = waiting[protein.id].popleft()
        if predictions[position].length not in (None, len(protein.sequence)):
            raise SubmitoError(f"the prediction for {examples([protein.id])} is for a sequence of another length")
        ordered[position] = replace(predictions[position], length=len(protein.sequence), sequence=protein.sequence)
    if spare := [identifier for identifier, left in waiting.items() if left]:
        raise SubmitoError(f"there are more predictions than FASTA records for {examples(spare)}")
    return ordered
