"""Each prediction with its sequence and explanation, from files that must describe the same proteins."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.explanations import Explanation, Neighbour, read_explanations
from submito_tools.io.fasta import Fasta
from submito_tools.io.files import display_name
from submito_tools.io.headers import Header, parse_header
from submito_tools.io.ids import accession
from submito_tools.io.predictions import read_predictions
from submito_tools.io.regions import read_regions
from submito_tools.io.tables import split_list
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, Basis, Flag, Prediction, Protein, Region, Relative
from submito_tools.report.vocabulary import SIGNALS

Item = TypeVar("Item")


@dataclass(frozen=True)
class Entry:
    """All that the report knows of one protein."""

    prediction: Prediction
    protein: Protein | None = None
    explanation: Explanation | None = None

    @property
    def description(self) -> str:
        """The FASTA header after the id."""
        return self.protein.description if self.protein else ""

    @cached_property
    def header(self) -> Header:
        """Its accession, gene, product and organism. The table has the gene even without the FASTA file."""
        header = parse_header(self.prediction.id, self.description)
        return header._replace(gene=self.prediction.gene or header.gene)

    @property
    def length(self) -> int | None:
        """Unknown if neither the table nor a sequence gives it."""
        return len(self.protein.sequence) if self.protein else self.prediction.length

    @property
    def mitochondrial(self) -> bool:
        """Whether it is predicted to be, rather than placed despite the screen."""
        return bool(self.prediction.compartment) and not self.prediction.screened_out

    @property
    def cleavage_site(self) -> int:
        """The last residue of its signal, or 0."""
        return (self.prediction.cleavage_site or 0) if self.prediction.signal in SIGNALS else 0

    @property
    def regions(self) -> Sequence[Region]:
        """Its signal and membrane segments. The table alone places only the signal."""
        if regions := self.prediction.regions or (self.explanation.regions if self.explanation else ()):
            return regions
        return [Region(self.prediction.signal, 1, self.cleavage_site)] if self.cleavage_site else []

    @cached_property
    def relatives(self) -> Sequence[Relative]:
        """Closest first. The table alone gives one, without its organism."""
        call = self.prediction
        if self.explanation and self.explanation.relatives:
            return self.explanation.relatives
        if not call.relative:
            return []
        identifier, _, name = call.relative.partition(" ")
        closest = Relative(identifier, name, "", call.relative_location, "", call.relative_identity, math.nan)
        return [closest._replace(same_sequence=call.basis == Basis.KNOWN)]

    @property
    def neighbours(self) -> Sequence[Neighbour]:
        """The training proteins that the model finds most similar."""
        return self.explanation.neighbours if self.explanation else ()

    @cached_property
    def known_location(self) -> Sequence[str]:
        """Where the table has none, a training protein may find its own label among its neighbours'."""
        if self.prediction.known_location or Flag.IN_TRAINING not in self.prediction.flags:
            return self.prediction.known_location
        labels = (near.label for near in self.neighbours if accession(near.id) == self.header.accession)
        return split_list(next(labels, ""))

    @property
    def contradicts_known(self) -> bool:
        """Whether the call and the known location exclude each other."""
        call, known = self.prediction.compartment, self.known_location
        if not (call and known):
            return False
        flagged = Flag.CONTRADICTS_KNOWN in self.prediction.flags
        if flagged or (call == NOT_MITOCHONDRIAL) != (NOT_MITOCHONDRIAL in known):
            return True
        return call in COMPARTMENTS and call not in known and any(place in COMPARTMENTS for place in known)


def ranked(entries: Iterable[Entry]) -> list[Entry]:
    """The surest mitochondrial calls first, then the near misses, and the unscored last."""

    def rank(entry: Entry) -> tuple[bool, bool, float]:
        call = entry.prediction
        merit = call.confidence if entry.mitochondrial else call.p_mitochondrial
        return not entry.mitochondrial, not call.compartment, 0 if math.isnan(merit) else -merit

    return sorted(entries, key=rank)


def read_entries(table: Path, fasta: Path | None, explain: Path | None, regions: Path | None) -> list[Entry]:
    """An entry for each row of the table. The other files may hold more proteins, but must agree with it."""
    predictions = list(read_predictions(table))
    if regions:
        predictions = _with_regions(predictions, table, regions)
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


def _with_regions(predictions: Sequence[Prediction], table: Path, path: Path) -> list[Prediction]:
    """A regions file cannot tell apart records that share an id, so those get none from it."""
    regions, copies = read_regions(path), Counter(call.id for call in predictions)
    missing = [call.id for call in predictions if (call.signal in SIGNALS or call.helices) and call.id not in regions]
    _refuse(path, table, "it lacks", missing)
    joined = [
        call
        if copies[call.id] > 1 or Flag.DUPLICATE_ID in call.flags
        else replace(call, regions=tuple(regions.get(call.id, ())))
        for call in predictions
    ]
    beyond = [call.id for call in joined if any(call.length and region.end > call.length for region in call.regions)]
    _refuse(path, table, "it has a region beyond the end of", beyond)
    return joined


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
