"""Each prediction with its sequence and explanation, from files that must describe the same proteins."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.explanations import Explanation, read_explanations
from submito_tools.io.fasta import Fasta
from submito_tools.io.files import display_name
from submito_tools.io.predictions import read_predictions
from submito_tools.records import NOT_MITOCHONDRIAL, Prediction, Protein
from submito_tools.report.vocabulary import BANDS

Item = TypeVar("Item")


@dataclass(frozen=True)
class Entry:
    prediction: Prediction
    protein: Protein | None
    explanation: Explanation | None

    @property
    def description(self) -> str:
        return self.protein.description if self.protein else ""

    @property
    def length(self) -> int | None:
        return len(self.protein.sequence) if self.protein else self.prediction.length

    @property
    def mitochondrial(self) -> bool:
        return bool(self.prediction.compartment) and not self.prediction.screened_out

    @cached_property
    def confidence(self) -> float:
        """A compartment's score is conditional on the screen, so a call is only as sure as the weaker of the two."""
        call = self.prediction
        if call.compartment == NOT_MITOCHONDRIAL or math.isnan(call.p_mitochondrial) or math.isnan(call.score):
            return call.score
        return min(call.score, call.p_mitochondrial)

    @cached_property
    def band(self) -> str:
        return next((band for band, least in BANDS.items() if self.confidence >= least), "")


def ranked(entries: Iterable[Entry]) -> list[Entry]:
    """The surest mitochondrial calls first, then the near misses, and the unscored last."""

    def rank(entry: Entry) -> tuple[bool, bool, float]:
        merit = entry.confidence if entry.mitochondrial else entry.prediction.p_mitochondrial
        return not entry.mitochondrial, not entry.prediction.compartment, 0 if math.isnan(merit) else -merit

    return sorted(entries, key=rank)


def read_entries(table: Path, fasta: Path | None, explain: Path | None) -> list[Entry]:
    predictions = list(read_predictions(table))
    proteins: Sequence[Protein | None] = [None] * len(predictions)
    explanations: Sequence[Explanation | None] = [None] * len(predictions)
    if fasta:
        proteins = _pair(predictions, table, ((protein, protein) for protein in Fasta(fasta)), fasta)
    if explain:
        explanations = found = _pair(predictions, table, ((e.protein, e) for e in read_explanations(explain)), explain)
        other_calls = [p.id for p, e in zip(predictions, found, strict=True) if p.compartment != e.compartment]
        _refuse(explain, table, "it explains another call for", other_calls)
        if fasta:
            pairs = zip(proteins, found, strict=True)
            changed = [p.id for p, e in pairs if p and p.sequence != e.protein.sequence]
            _refuse(explain, fasta, "it has another sequence for", changed)
        else:
            proteins = [explanation.protein for explanation in found]
    return [Entry(*parts) for parts in zip(predictions, proteins, explanations, strict=True)]


def _pair(
    predictions: Sequence[Prediction], table: Path, records: Iterable[tuple[Protein, Item]], path: Path
) -> list[Item]:
    """The table may have been filtered or sorted. Records that share an id and a length pair up in order."""
    waiting: dict[str, deque[tuple[Protein, Item]]] = defaultdict(deque)
    for protein, item in records:
        waiting[protein.id].append((protein, item))
    paired: list[tuple[Protein, Item]] = []
    missing: list[str] = []
    other_length: list[str] = []
    for prediction in predictions:
        queue = waiting[prediction.id]
        fitting = (i for i, (protein, _) in enumerate(queue) if prediction.length in (None, len(protein.sequence)))
        if (index := next(fitting, None)) is None:
            (other_length if queue else missing).append(prediction.id)
        else:
            paired.append(queue[index])
            del queue[index]
    _refuse(path, table, "it lacks", missing)
    _refuse(path, table, "it has a sequence of another length for", other_length)
    ambiguous = [
        protein.id
        for protein, _ in paired
        if any(len(spare.sequence) == len(protein.sequence) and spare != protein for spare, _ in waiting[protein.id])
    ]
    _refuse(path, table, "it has several records that could be", ambiguous)
    return [item for _, item in paired]


def _refuse(path: Path, other: Path, reason: str, ids: Sequence[str]) -> None:
    if ids:
        raise SubmitoError(f"{display_name(path)} does not belong with {display_name(other)}: {reason} {examples(ids)}")
