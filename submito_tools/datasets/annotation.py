"""What a UniProt entry says about where its protein is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from submito_tools.io.uniprot import Entry, Location
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, TERMS, UNPLACED

# Best first. `listed` is a label taken as given from a table with a compartment column.
EVIDENCE_LEVELS = ("experimental", "listed", "inferred", "go")
KINGDOMS = ("metazoa", "viridiplantae", "fungi", "bacteria", "archaea", "viruses")
# The first that matches names a non-mitochondrial protein's place; the easily confused come first.
_ELSEWHERE = {
    "peroxisome": "peroxisom|glyoxysom|glycosom",
    "plastid": "plastid|chloroplast",
    "endoplasmic_reticulum": "endoplasmic reticulum",
    "endomembrane": "golgi|lysosom|vacuol|endosom",
    "nucleus": r"\bnucleus|nucleol",
    "secreted": "secreted|extracellular",
    "membrane": "membrane",
    "cytoplasm": "cyto",
}


@dataclass(frozen=True)
class Annotation:
    compartments: tuple[str, ...]
    evidence: str
    topology: str = ""
    # The entry's location outside mitochondria, if it has one.
    elsewhere: str = ""


def mentions_mitochondria(entry: Entry) -> bool:
    """Anywhere at all: such a protein is no safe negative."""
    texts = [entry.notes, *(location.name for location in entry.locations), *entry.go_components]
    listed = bool(entry.compartments) and entry.compartments != (NOT_MITOCHONDRIAL,)
    return listed or any(map(_is_mitochondrial, texts))


def kingdom(entry: Entry) -> str:
    taxa = {taxon.lower() for taxon in entry.lineage}
    return next((name for name in KINGDOMS if name in taxa), "other" if taxa else "")


def annotate(entry: Entry, experimental_only: bool) -> Annotation | None:
    """None if nothing is known, at the evidence asked for, about the sequence that the entry shows."""
    if entry.compartments:
        return None if experimental_only else Annotation(entry.compartments, "listed")
    if entry.locations:
        return _from_comments([place for place in entry.locations if _is_displayed(place, entry)], experimental_only)
    return None if experimental_only else _from_go(entry.go_components)


def _is_mitochondrial(text: str) -> bool:
    return "mitochondri" in text.lower()


def _is_displayed(location: Location, entry: Entry) -> bool:
    """Other isoforms often differ in just the targeting signal, and cleaved chains go their own way."""
    return not location.molecule or location.molecule.removeprefix("Isoform ") in entry.displayed_isoforms


def _compartment(location: Location) -> str | None:
    # "Mitochondrion matrix, mitochondrion nucleoid" lies within the matrix.
    outermost = location.name.split(",")[0]
    return next((name for name, terms in TERMS.items() if terms.uniprot_name == outermost), None)


def _elsewhere(names: Sequence[str]) -> str:
    outside = " ".join(names).lower()
    return next((name for name, words in _ELSEWHERE.items() if re.search(words, outside)), "other" if names else "")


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
        "experimental" if best[0].experimental else "inferred",
        kinds[0].replace("-", "_") if kinds else "",
        _elsewhere([place.name for place in outside]),
    )


def _from_go(terms: Sequence[str]) -> Annotation | None:
    if not terms:
        return None
    if not any(map(_is_mitochondrial, terms)):
        return Annotation((NOT_MITOCHONDRIAL,), "go", elsewhere=_elsewhere(terms))
    compartments = tuple(name for name in COMPARTMENTS if any(TERMS[name].go_id in term for term in terms))
    # GO lists "membrane" and "cytoplasm" beside mitochondrial terms without meaning another place.
    elsewhere = _elsewhere([term for term in terms if not _is_mitochondrial(term)])
    vague = elsewhere in ("membrane", "cytoplasm", "other")
    return Annotation(compartments or (UNPLACED,), "go", elsewhere="" if vague else elsewhere)
