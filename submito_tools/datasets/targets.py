"""Residue targets: a protein's N-terminal signal, its cleavage site and its membrane segments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from submito_tools.datasets.annotation import PLASTID, Annotation, evidence_rank, is_mitochondrial
from submito_tools.io.labels import Label
from submito_tools.io.uniprot import Entry, Feature, FeatureKind
from submito_tools.records import (
    MEMBRANES,
    NOT_MITOCHONDRIAL,
    OUTER_MEMBRANE,
    UNPLACED,
    Evidence,
    Region,
    Segment,
    Signal,
)

_PLASTID_NOTE = re.compile("plast|cyanelle|chromatophore|thylakoid", re.IGNORECASE)
_PLACE_OF_SIGNAL = {
    Signal.PRESEQUENCE: Annotation((UNPLACED,), Evidence.INFERRED),
    Signal.PLASTID_TRANSIT: Annotation((NOT_MITOCHONDRIAL,), Evidence.INFERRED, "", PLASTID, (PLASTID,)),
    Signal.SIGNAL_PEPTIDE: Annotation((NOT_MITOCHONDRIAL,), Evidence.INFERRED, "", "secretory", ("secretory",)),
}
_IN_BOTH_ORGANELLES = Annotation((UNPLACED,), Evidence.INFERRED, "", PLASTID, (PLASTID,))


@dataclass(frozen=True, slots=True)
class Targets:
    """None is unknown, and then the evidence is empty."""

    signal: Signal | None = None
    signal_evidence: str = ""
    cleavage_site: int | None = None
    site_evidence: str = ""
    segments: tuple[Region, ...] | None = None
    segments_evidence: str = ""
    # UniProt's topological domains, as `mitochondrial_matrix:1-20;mitochondrial_intermembrane:42-90`.
    sides: str = ""

    @property
    def known(self) -> bool:
        """Whether there is anything to train on."""
        return self.signal is not None or self.segments is not None

    @property
    def notable(self) -> bool:
        """Whether there is more than the absence of features, which a full download gives for most proteins."""
        seen = Evidence.EXPERIMENTAL in (self.signal_evidence, self.segments_evidence)
        return seen or self.signal not in (None, Signal.NONE) or bool(self.segments)


NO_TARGETS = Targets()


def read_targets(entry: Entry, annotation: Annotation | None, length: int) -> Targets:
    """What one entry says. Positions beyond `length` belong to another version of the sequence, and are dropped."""
    if entry.label:
        targets = _from_label(entry.label)
    elif entry.features or entry.feature_fields:
        targets = _with_segments(_signal(entry, annotation), entry)
    else:
        return NO_TARGETS
    if targets.cleavage_site and targets.cleavage_site >= length:
        targets = replace(targets, cleavage_site=None, site_evidence="")
    if any(segment.end > length for segment in targets.segments or ()):
        targets = replace(targets, segments=None, segments_evidence="", sides="")
    return targets


def implied_location(entry: Entry, targets: Targets) -> Annotation | None:
    """Where the protein's signal sends it."""
    if targets.signal:
        return _PLACE_OF_SIGNAL.get(targets.signal)
    # A transit peptide that is not cleaved, or serves two organelles, is no target but still gives a place.
    notes = " ".join(feature.note for feature in _of_kind(entry, FeatureKind.TRANSIT))
    if not is_mitochondrial(notes):
        return None
    return _IN_BOTH_ORGANELLES if _PLASTID_NOTE.search(notes) else _PLACE_OF_SIGNAL[Signal.PRESEQUENCE]


def merge_targets(found: Sequence[Targets], annotation: Annotation) -> Targets:
    """Each target from the source with the best evidence for it, and the earlier of equals."""
    if not (found := [targets for targets in found if targets is not NO_TARGETS]):
        return NO_TARGETS
    with_signal = [targets for targets in found if targets.signal]
    # A download may lack a signal that another reports, so at equal evidence presence beats absence.
    signal = min(
        with_signal, key=lambda t: (evidence_rank(t.signal_evidence), t.signal == Signal.NONE), default=NO_TARGETS
    )
    with_site = [targets for targets in with_signal if targets.signal == signal.signal and targets.cleavage_site]
    site = min(with_site, key=lambda t: evidence_rank(t.site_evidence), default=NO_TARGETS)
    with_segments = [t for t in found if t.segments is not None and not _merely_unannotated(t, annotation)]
    membrane = min(with_segments, key=lambda t: evidence_rank(t.segments_evidence), default=NO_TARGETS)
    return Targets(
        signal.signal,
        signal.signal_evidence,
        site.cleavage_site,
        site.site_evidence,
        membrane.segments,
        membrane.segments_evidence,
        next((targets.sides for targets in found if targets.sides), ""),
    )


def _merely_unannotated(targets: Targets, annotation: Annotation) -> bool:
    """UniProt leaves the segments of many membrane proteins out, barrels above all."""
    in_membrane = annotation.topology.endswith("_pass") or (
        not annotation.topology and any(name in MEMBRANES for name in annotation.compartments)
    )
    return in_membrane and not targets.segments and targets.segments_evidence == Evidence.INFERRED


def _from_label(label: Label) -> Targets:
    signal_evidence = label.evidence("signal_evidence") if label.signal else ""
    site = label.cleavage_site if label.signal not in (None, Signal.NONE) else None
    return Targets(
        label.signal,
        signal_evidence,
        site,
        label.columns.get("site_evidence", signal_evidence) if site else "",
        label.segments,
        "" if label.segments is None else label.evidence("segments_evidence"),
        label.columns.get("sides", ""),
    )


def _of_kind(entry: Entry, *kinds: FeatureKind) -> list[Feature]:
    return [feature for feature in entry.features if feature.kind in kinds]


def _evidence(experimental: bool) -> str:
    return Evidence.EXPERIMENTAL if experimental else Evidence.INFERRED


def _kind_of_signal(feature: Feature) -> Signal | None:
    """None for a peptide that stays on, or that leads to peroxisomes or to two organelles."""
    if feature.note.lower().endswith("not cleaved"):
        return None
    if feature.kind == FeatureKind.SIGNAL:
        return Signal.SIGNAL_PEPTIDE
    mitochondrial, plastid = is_mitochondrial(feature.note), bool(_PLASTID_NOTE.search(feature.note))
    if mitochondrial == plastid:
        return None
    return Signal.PRESEQUENCE if mitochondrial else Signal.PLASTID_TRANSIT


def _signal(entry: Entry, annotation: Annotation | None) -> Targets:
    peptides = _of_kind(entry, FeatureKind.TRANSIT, FeatureKind.SIGNAL)
    if not peptides:
        return Targets(Signal.NONE, Evidence.INFERRED) if _has_no_signal(entry, annotation) else NO_TARGETS
    kind, *other_kinds = set(map(_kind_of_signal, peptides))
    if other_kinds or not kind:
        return NO_TARGETS
    # The second part of a thylakoid protein's signal starts later, so this leaves the stromal site.
    cuts = [peptide for peptide in peptides if peptide.start == 1 and peptide.end and "Thylakoid" not in peptide.note]
    cut = max(cuts, key=lambda peptide: peptide.experimental, default=None)
    evidence = _evidence(any(peptide.experimental for peptide in peptides))
    return Targets(kind, evidence, cut.end, _evidence(cut.experimental)) if cut else Targets(kind, evidence)


def _has_no_signal(entry: Entry, annotation: Annotation | None) -> bool:
    """Many imported proteins have a transit peptide that nobody has annotated; outer-membrane proteins do not."""
    if not annotation or not {FeatureKind.TRANSIT, FeatureKind.SIGNAL} <= entry.feature_fields:
        return False
    if annotation.negative:
        return PLASTID not in annotation.other_places and not annotation.vague
    return annotation.compartments == (OUTER_MEMBRANE,)


def _with_segments(targets: Targets, entry: Entry) -> Targets:
    crossings = _of_kind(entry, FeatureKind.TRANSMEMBRANE)
    domains = _of_kind(entry, FeatureKind.TOPOLOGICAL_DOMAIN)
    segments = sorted(
        (
            Region(Segment.STRAND if crossing.note.startswith("Beta") else Segment.HELIX, crossing.start, crossing.end)
            for crossing in crossings
            if crossing.start and crossing.end and crossing.start <= crossing.end
        ),
        key=lambda segment: segment.start,
    )
    # Only a membrane protein has sides, so with those an absence of segments means nothing.
    soluble = FeatureKind.TRANSMEMBRANE in entry.feature_fields and not domains
    if len(segments) < len(crossings) or not (crossings or soluble):
        return targets
    sides = (
        f"{'_'.join(re.findall('[a-z]+', domain.note.lower()))}:{domain.start}-{domain.end}"
        for domain in domains
        if domain.start and domain.end
    )
    evidence = _evidence(bool(crossings) and all(crossing.experimental for crossing in crossings))
    return replace(targets, segments=tuple(segments), segments_evidence=evidence, sides=";".join(sides))
