"""A protein of a data set, and how the entries that several downloads have for it become one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from submito_tools.datasets.annotation import (
    CELL_MEMBRANE,
    ENDOPLASMIC_RETICULUM,
    PERIPLASM,
    PLASTID,
    PROKARYOTES,
    SECRETED,
    Annotation,
)
from submito_tools.datasets.targets import Targets, merge_targets
from submito_tools.io.labels import format_segments
from submito_tools.records import UNLOCATED, Evidence, Protein

LABEL_COLUMNS = (
    *("id", "compartment", "evidence", "kingdom", "topology", "elsewhere", "source"),
    *("other_places", "name", "organism", "resembles"),
    *("signal", "signal_evidence", "cleavage_site", "site_evidence", "segments", "segments_evidence", "sides"),
)
NOWHERE = Annotation((UNLOCATED,), "")
# Beside one of these, a mitochondrial GO term is mostly a contaminant in proteomics, or was copied from a
# protein family to its bacterial members.
_DISCREDITING_PLACES = frozenset({PLASTID, ENDOPLASMIC_RETICULUM, SECRETED, CELL_MEMBRANE, PERIPLASM})


class Names(NamedTuple):
    """What an accession is called and where it comes from. Each is empty if unknown."""

    gene: str = ""
    entry_name: str = ""
    organism: str = ""
    kingdom: str = ""

    def completed_by(self, other: "Names") -> "Names":
        """These names, with the other's in the gaps."""
        return Names(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, slots=True)
class Report:
    """What one entry of one download says about a protein."""

    protein: Protein
    source: str
    annotation: Annotation | None
    # The place that follows from its signal.
    implied: Annotation | None
    targets: Targets
    # Why the entry gives no place, if it is kept for its targets alone.
    objection: str = ""


@dataclass(frozen=True, slots=True)
class Member:
    """Everything that is known of one protein."""

    protein: Protein
    source: str
    annotation: Annotation
    targets: Targets
    names: Names
    # For a lookalike, the accession of a mitochondrial protein that it resembles.
    resembles: str = ""

    @property
    def located(self) -> bool:
        """Whether the protein has a place at all."""
        return self.annotation is not NOWHERE

    @property
    def mitochondrial(self) -> bool:
        """Whether it is in mitochondria, alone or not."""
        return self.located and not self.annotation.negative

    def row(self) -> tuple[object, ...]:
        """Its cells under LABEL_COLUMNS."""
        place, names, targets = self.annotation, self.names, self.targets
        return (
            *(self.protein.id, ";".join(place.compartments), place.evidence, names.kingdom, place.topology),
            *(place.elsewhere, self.source, ";".join(place.other_places)),
            *(names.gene or names.entry_name, names.organism, self.resembles),
            *(targets.signal, targets.signal_evidence, targets.cleavage_site, targets.site_evidence),
            *(format_segments(targets.segments), targets.segments_evidence, targets.sides),
        )


@dataclass(frozen=True)
class Context:
    """What all downloads together say, and how to weigh it."""

    names: Mapping[str, Names]
    # Accessions whose sequence comes from a proteome. Of identical sequences, these give the id.
    current: frozenset[str]
    # Accessions and sequences for which anything but GO mentions mitochondria, and for which a GO term does.
    mentioned: set[str]
    mentioned_by_go: set[str]
    vet_go: bool

    def names_of(self, reports: Sequence[Report]) -> Names:
        """The first accession's names, or else those of one with the same sequence."""
        return next(filter(any, (self.names.get(report.protein.id, Names()) for report in reports)), Names())

    def unsafe_negative(self, protein: Protein, annotation: Annotation) -> bool:
        """Whether something that speaks of mitochondria makes this non-mitochondrial label doubtful."""
        keys = (protein.id, protein.sequence)
        overrules_go = self.vet_go and not annotation.weak and not annotation.vague
        return annotation.negative and not (
            self.mentioned.isdisjoint(keys) and (overrules_go or self.mentioned_by_go.isdisjoint(keys))
        )


def merge_reports(reports: Iterable[Report], context: Context) -> Iterator[Member]:
    """One member for each sequence. It is unlocated if no statement of its place holds up."""
    by_sequence = defaultdict(list)
    for report in reports:
        by_sequence[report.protein.sequence].append(report)
    for group in by_sequence.values():
        annotation, best = _locate(group, context)
        group.sort(key=lambda report: (report.protein.id not in context.current, report is not best))
        targets = merge_targets([report.targets for report in group], annotation)
        yield Member(group[0].protein, best.source, annotation, targets, context.names_of(group))


def _locate(reports: Sequence[Report], context: Context) -> tuple[Annotation, Report]:
    """The protein's place, and the report that gave it."""
    stated = [(report.annotation, report) for report in reports if report.annotation]
    # A signal decides only where nothing better than GO terms does.
    implied = [(report.implied, report) for report in reports if report.implied]
    claims = [claim for claim in stated + implied if not context.unsafe_negative(claim[1].protein, claim[0])]
    curated = [annotation for annotation, _ in claims if not annotation.weak]
    if context.vet_go and not any(not annotation.negative for annotation in curated):
        impossible = bool(curated) or context.names_of(reports).kingdom in PROKARYOTES
        claims = [claim for claim in claims if not _discredited(claim[0], impossible)]
    if not claims:
        return NOWHERE, reports[0]
    best, report = min(claims, key=lambda claim: claim[0].rank)
    agreeing = [annotation for annotation in curated if annotation.negative == best.negative]
    if best.weak and agreeing and (context.vet_go or implied):
        # Only the compartment rests on GO now. The other places that GO lists are too often noise.
        best = replace(agreeing[0], compartments=best.compartments, evidence=Evidence.INFERRED)
    # A benchmark's table names no other places, but a location comment does.
    places = best.other_places or next((other.other_places for other in agreeing if other.other_places), ())
    return replace(best, other_places=places) if places != best.other_places else best, report


def _discredited(annotation: Annotation, impossible: bool) -> bool:
    doubtful = impossible or not _DISCREDITING_PLACES.isdisjoint(annotation.other_places)
    return annotation.weak and not annotation.negative and doubtful
