"""The protein that a cell makes from a changed gene."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from submito_tools.io.fasta import MAX_RESIDUES
from submito_tools.variants.notation import STOP, Change, Kind, NotationError


class VariantFlag(StrEnum):
    """Something to know about a variant; docs/variants.md explains each."""

    UNKNOWN_PROTEIN = "unknown_protein"
    AMBIGUOUS_PROTEIN = "ambiguous_protein"
    UNREADABLE = "unreadable"
    REFERENCE_MISMATCH = "reference_mismatch"
    UNKNOWN_SEQUENCE = "unknown_sequence"
    NO_PROTEIN = "no_protein"
    START_LOST = "start_lost"
    TRUNCATED = "truncated"
    FRAMESHIFT = "frameshift"


class Product(NamedTuple):
    """A variant's sequence, which is empty if there is none to score, and what is odd about it."""

    sequence: str
    flags: tuple[str, ...] = ()


def find_mismatch(reference: str, changes: Sequence[Change]) -> str | None:
    """In words, the first thing that the changes say of the reference and that is not so."""
    with_stop = reference + STOP
    for change in changes:
        if change.end > len(reference) and (change.end, STOP) not in change.expected:
            return f"the protein has only {len(reference)} residues"
        for position, residue in change.expected:
            if with_stop[position - 1 : position] != residue:
                return f"residue {position} is {with_stop[position - 1 : position] or 'past the end'}, not {residue}"
    return None


def apply_changes(reference: str, changes: Sequence[Change]) -> Product:
    """Every position counts in the reference, whatever the other changes do. NotationError if two overlap."""
    if any(
        change.kind == Kind.UNKNOWN or (change.end > len(reference) and change.kind == Kind.REPLACE)
        for change in changes
    ):
        return Product("", (VariantFlag.UNKNOWN_SEQUENCE,))
    edits = sorted((*_edit(reference, change), change.kind.name) for change in changes if change.kind != Kind.KEEP)
    sequence, done, shifted_at = "", 0, set()
    for start, end, inserted, kind in edits:
        if start < done:
            raise NotationError("two of its changes overlap")
        sequence += reference[done:start]
        if kind == Kind.FRAMESHIFT.name:
            shifted_at.add(len(sequence))
        sequence, done = sequence + inserted, end
    sequence += reference[done:]
    if len(sequence) > MAX_RESIDUES:
        raise NotationError(f"it makes the protein longer than the limit of {MAX_RESIDUES:,} residues")
    flags, first = [], 0
    if reference.startswith("M") and not sequence.startswith("M"):
        flags.append(VariantFlag.START_LOST)
        first = sequence.find("M")
        if first < 0:
            return Product("", (*flags, VariantFlag.NO_PROTEIN))
    last = (sequence + STOP).index(STOP, first)
    if last < len(sequence):
        flags.append(VariantFlag.FRAMESHIFT if last in shifted_at else VariantFlag.TRUNCATED)
    return Product(sequence[first:last], tuple(flags) if last > first else (*flags, VariantFlag.NO_PROTEIN))


def _edit(reference: str, change: Change) -> tuple[int, int, str]:
    """The change as `reference[start:end] = inserted`."""
    if change.kind == Kind.INSERT:
        return change.start, change.start, change.inserted
    if change.kind == Kind.DUPLICATE:
        return change.end, change.end, reference[change.start - 1 : change.end]
    return change.start - 1, change.end, STOP if change.kind == Kind.FRAMESHIFT else change.inserted
