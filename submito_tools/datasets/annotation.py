"""What a UniProt entry says about where its protein is."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from submito_tools.io.labels import Label
from submito_tools.io.tables import split_list
from submito_tools.io.uniprot import Entry, Location
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, TERMS, UNPLACED, Evidence, Signal

PROKARYOTES = ("bacteria", "archaea")
KINGDOMS = ("metazoa", "viridiplantae", "fungi", *PROKARYOTES, "viruses")
PLASTID = "plastid"
CELL_MEMBRANE = "cell_membrane"
PERIPLASM = "periplasm"
ENDOPLASMIC_RETICULUM = "endoplasmic_reticulum"
SECRETED = "secreted"
# The first that matches names a place outside mitochondria; the easily confused come first.
_PLACES = {
    "peroxisome": "peroxisom|glyoxysom|glycosom",
    PLASTID: "plastid|chloroplast",
    ENDOPLASMIC_RETICULUM: "endoplasmic reticulum",
    "endomembrane": "golgi|lysosom|vacuol|endosom",
    "nucleus": r"\bnucleus|nucleol",
    SECRETED: "secreted|extracellular",
    CELL_MEMBRANE: "(cell|plasma)( inner| outer)? membrane",
    "membrane": "membrane",
    "cytoplasm": "cyto",
    PERIPLASM: "periplasm",
    "other": "",
}
# The column `elsewhere` has fewer words than `other_places`.
_BROADER = {CELL_MEMBRANE: "membrane", PERIPLASM: "other"}
_VAGUE = frozenset({"membrane", "other"})
_RANKS: dict[str, int] = {level: rank for rank, level in enumerate(Evidence)}


@dataclass(frozen=True, slots=True)
class Annotation:
    """One source's statement of where a protein is."""

    compartments: tuple[str, ...]
    evidence: str
    topology: str = ""
    # The foremost place outside mitochondria, and then all of them.
    elsewhere: str = ""
    other_places: tuple[str, ...] = ()

    @property
    def negative(self) -> bool:
        """Whether the protein is said to be only outside mitochondria."""
        return self.compartments == (NOT_MITOCHONDRIAL,)

    @property
    def weak(self) -> bool:
        """Whether GO terms are all that this rests on."""
        return self.evidence == Evidence.GO

    @property
    def vague(self) -> bool:
        """Whether the places named, such as a bare "Membrane", could as well be in mitochondria."""
        return bool(self.other_places) and _VAGUE.issuperset(self.other_places)

    @property
    def rank(self) -> tuple[bool, int]:
        """Lower is better: a named compartment, then the stronger evidence."""
        return self.compartments == (UNPLACED,), evidence_rank(self.evidence)


def evidence_rank(evidence: str) -> int:
    """0 for the best level."""
    return _RANKS[evidence]


def mentions_mitochondria(entry: Entry) -> bool:
    """Anywhere but in GO terms, even in a note or for another isoform: such a protein is no safe negative."""
    texts = [entry.notes, *(place.name for place in entry.locations), *(feature.note for feature in entry.features)]
    listed = entry.label and (entry.label.mitochondrial or entry.label.signal == Signal.PRESEQUENCE)
    return bool(listed) or any(map(is_mitochondrial, texts))


def is_mitochondrial(text: str) -> bool:
    """Whether a term or a note speaks of mitochondria."""
    return "mitochondri" in text.lower()


def kingdom(entry: Entry) -> str:
    """One of KINGDOMS, `other`, or empty if the download has no lineage."""
    taxa = {taxon.lower() for taxon in entry.lineage}
    return next((name for name in KINGDOMS if name in taxa), "other" if taxa else "")


def annotate(entry: Entry, experimental_only: bool) -> Annotation | None:
    """None if nothing is known, at the evidence asked for, about the sequence that the entry shows."""
    if entry.label:
        usable = entry.label.located and (entry.label.evidence() == Evidence.EXPERIMENTAL or not experimental_only)
        return _from_label(entry.label) if usable else None
    if entry.locations:
        return _from_comments([place for place in entry.locations if _is_displayed(place, entry)], experimental_only)
    return None if experimental_only else _from_go(tuple(entry.go_components))


def outside_in_every_isoform(entry: Entry) -> Annotation | None:
    """For a download that does not say which isoform it shows: if none is mitochondrial, that does not matter."""
    annotation = _from_comments(entry.locations, experimental_only=False)
    unknown_isoform = annotation and annotation.negative and not entry.displayed_isoforms
    return replace(annotation, evidence=Evidence.INFERRED) if annotation and unknown_isoform else None


def _is_displayed(location: Location, entry: Entry) -> bool:
    """Other isoforms often differ in just the targeting signal, and cleaved chains go their own way."""
    return not location.molecule or location.molecule.removeprefix("Isoform ") in entry.displayed_isoforms


def _compartment(location: Location) -> str | None:
    # "Mitochondrion matrix, mitochondrion nucleoid" lies within the matrix.
    outermost = location.name.split(",")[0]
    return next((name for name, terms in TERMS.items() if terms.uniprot_name == outermost), None)


def name_places(texts: Iterable[str]) -> tuple[str, ...]:
    """Our words for UniProt's or GO's places outside mitochondria, the foremost first."""
    found = {next(name for name, words in _PLACES.items() if re.search(words, text.lower())) for text in texts}
    return tuple(name for name in _PLACES if name in found)


def _outside(places: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """An annotation's `elsewhere` and `other_places`. A vague word adds nothing beside a precise one."""
    precise = tuple(place for place in places if place not in _VAGUE)
    return _BROADER.get(places[0], places[0]) if places else "", precise or places


def _from_label(label: Label) -> Annotation:
    cells = label.columns
    elsewhere, places = _outside(tuple(split_list(cells.get("other_places", ""))))
    return Annotation(
        label.compartments, label.evidence(), cells.get("topology", ""), cells.get("elsewhere", elsewhere), places
    )


def _from_comments(locations: Sequence[Location], experimental_only: bool) -> Annotation | None:
    inside = [place for place in locations if place.name.startswith("Mitochondrion")]
    # A bare "Membrane" says nothing about which organelle.
    outside = [place for place in locations if place not in inside and not (inside and place.name == "Membrane")]
    accepted = [place for place in inside or outside if place.experimental or not experimental_only]
    if not accepted:
        return None
    placed = [place for place in accepted if _compartment(place)]
    # A compartment seen by experiment outranks one that was only inferred.
    best = [place for place in placed or accepted if place.experimental] or placed or accepted
    compartments = tuple(name for name in COMPARTMENTS if name in map(_compartment, best))
    topology = " ".join(place.topology for place in best).lower()
    kinds = [kind for kind in ("multi-pass", "single-pass", "lipid-anchor", "peripheral") if kind in topology]
    return Annotation(
        compartments or (UNPLACED if inside else NOT_MITOCHONDRIAL,),
        Evidence.EXPERIMENTAL if best[0].experimental else Evidence.INFERRED,
        kinds[0].replace("-", "_") if kinds else "",
        *_outside(name_places(place.name for place in outside)),
    )


# Orthologues have the same terms, so most lists recur.
@functools.cache
def _from_go(terms: tuple[str, ...]) -> Annotation | None:
    if not terms:
        return None
    elsewhere, places = _outside(name_places(term for term in terms if not is_mitochondrial(term)))
    if not any(map(is_mitochondrial, terms)):
        return Annotation((NOT_MITOCHONDRIAL,), Evidence.GO, "", elsewhere, places)
    compartments = tuple(name for name in COMPARTMENTS if any(TERMS[name].go_id in term for term in terms))
    # GO lists "membrane" and "cytoplasm" beside mitochondrial terms without meaning another place.
    implied = {*_VAGUE, "cytoplasm"}
    return Annotation(
        compartments or (UNPLACED,),
        Evidence.GO,
        elsewhere="" if elsewhere in implied else elsewhere,
        other_places=tuple(place for place in places if place not in implied),
    )
