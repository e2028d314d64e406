"""The words, colours and links with which the report speaks of calls, flags and proteins."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from submito_tools.io.fasta import MANY_UNKNOWN_SHARE, SHORT_LENGTH
from submito_tools.io.ids import accession
from submito_tools.records import (
    INNER_MEMBRANE,
    INTERMEMBRANE_SPACE,
    MATRIX,
    MIN_RESIDUES,
    NOT_MITOCHONDRIAL,
    OUTER_MEMBRANE,
    UNPLACED,
    Basis,
    Evidence,
    Flag,
    Membrane,
    Segment,
    Signal,
)


class Style(NamedTuple):
    """How something is named and drawn."""

    label: str
    colour: str


class Term(NamedTuple):
    """A short name, and a sentence that explains it."""

    label: str
    meaning: str


UNSCORED = ""
# From the outside in. The colours are Okabe and Ito's, which colour-blind readers can tell apart.
COMPARTMENT_CALLS = {
    OUTER_MEMBRANE: Style("Outer membrane", "#0072b2"),
    INTERMEMBRANE_SPACE: Style("Intermembrane space", "#009e73"),
    INNER_MEMBRANE: Style("Inner membrane", "#cc79a7"),
    MATRIX: Style("Matrix", "#e69f00"),
}
CALLS = {
    **COMPARTMENT_CALLS,
    UNPLACED: Style("Mitochondrion, compartment unknown", "#56b4e9"),
    NOT_MITOCHONDRIAL: Style("Not mitochondrial", "#8a939c"),
    UNSCORED: Style("Not scored", "#d5d9dd"),
}
DARK, MEDIUM, LIGHT = "#27394a", "#8496a7", "#dbe2e8"
BASES: dict[str, Style] = {
    Basis.KNOWN: Style("Known", DARK),
    Basis.RELATIVES: Style("Relatives", MEDIUM),
    Basis.SEQUENCE: Style("Sequence", LIGHT),
}
SIGNALS: dict[str, Style] = {
    Signal.PRESEQUENCE: Style("Presequence", "#d55e00"),
    Signal.PLASTID_TRANSIT: Style("Plastid transit peptide", "#009e73"),
    Signal.SIGNAL_PEPTIDE: Style("Signal peptide", "#cc79a7"),
}
REGIONS: dict[str, Style] = {
    **SIGNALS,
    Segment.HELIX: Style("Membrane helix", "#0072b2"),
    Segment.STRAND: Style("Membrane strand", "#56b4e9"),
}
MEMBRANE_LABELS: dict[str, str] = {
    Membrane.NONE: "None",
    Membrane.SINGLE_PASS: "Single pass",
    Membrane.SIGNAL_ANCHOR: "Signal anchor",
    Membrane.TAIL_ANCHOR: "Tail anchor",
    Membrane.MULTI_PASS: "Multi-pass",
    Membrane.BETA_BARREL: "Beta barrel",
}
EVIDENCE_LABELS: dict[str, str] = {
    Evidence.EXPERIMENTAL: "by experiment",
    Evidence.LISTED: "as listed for training",
    Evidence.INFERRED: "inferred",
    Evidence.GO: "from a GO term",
}
_FLAGS: dict[str, Term] = {
    Flag.EMPTY: Term("No sequence", "The record has a header but no sequence, so it was not scored."),
    Flag.NUCLEOTIDE: Term(
        "DNA or RNA", "The sequence looks like nucleotides, so it was not scored. Translate it first."
    ),
    Flag.ALL_UNKNOWN: Term("All residues unknown", "No residue is a standard amino acid, so it was not scored."),
    Flag.DECOY: Term("Decoy", "Its id marks it as a search engine's decoy, so it was not scored."),
    Flag.MANY_UNKNOWN: Term(
        "Many unknown residues",
        f"Over {MANY_UNKNOWN_SHARE:.0%} of the residues are unknown or non-standard, so the call rests on less.",
    ),
    Flag.INTERNAL_STOP: Term(
        "Internal stop", "The sequence has a stop (*) inside it. It may be a pseudogene or a wrong gene model."
    ),
    Flag.SHORT: Term(
        "Very short",
        f"It has fewer than {SHORT_LENGTH} residues, so a targeting signal may be missing. "
        f"With fewer than {MIN_RESIDUES} it is not scored.",
    ),
    Flag.NO_INITIAL_METHIONINE: Term(
        "No initial methionine", "It may be a fragment or a mature chain that has lost its N-terminal targeting signal."
    ),
    Flag.DUPLICATE_ID: Term("Repeated id", "Another record has the same id. Each was scored on its own."),
    Flag.NO_PROFILE: Term(
        "No homologues", "The database search found no relatives, so the call uses the sequence alone."
    ),
    Flag.IN_TRAINING: Term(
        "In training set", "The model learned from this very sequence, so the call is not new evidence."
    ),
    Flag.UNCERTAIN: Term("Uncertain", "Such calls are often wrong, so consider the next most probable place too."),
    Flag.BELOW_THRESHOLD: Term(
        "Probably not mitochondrial",
        "It falls below the mitochondrial threshold. The compartment says where it would be if it were mitochondrial.",
    ),
    Flag.SIGNAL_MISSING: Term(
        "Presequence missing",
        "Its relatives have a presequence and it has none. It may be a paralogue or an isoform that stays outside, "
        "or its gene model may start in the wrong place.",
    ),
    Flag.CONTRADICTS_KNOWN: Term(
        "Contradicts known location", "This very protein is known to be elsewhere. Check the evidence for both."
    ),
}
# UniProt's own pattern, and an isoform's number.
_ACCESSION = re.compile(r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})(?:-[0-9]+)?")


def describe_flag(flag: str) -> Term:
    """A flag of another program keeps its own name."""
    return _FLAGS.get(flag, Term(flag, ""))


def describe_location(location: Sequence[str]) -> str:
    """A known location in lower-case words, such as `matrix and nucleus`."""
    places = [place.replace("_", " ") for place in location if place != NOT_MITOCHONDRIAL]
    if NOT_MITOCHONDRIAL not in location:
        return listed(places)
    return f"{listed(places)}, not mitochondria" if places else "not mitochondrial"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`"""
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def rounded_down(value: float, decimals: int = 2) -> str:
    """So that 0.7992 never reads as 0.80 beside a limit that starts there. Empty for an unknown number."""
    return "" if math.isnan(value) else f"{round(value * 10**decimals, 6) // 1 / 10**decimals:.{decimals}f}"


def percent(share: float) -> str:
    """Rounded down, so that only identical sequences read as 100%."""
    return "" if math.isnan(share) else f"{rounded_down(100 * share, 0)}%"


def uniprot_url(identifier: str) -> str:
    """Empty unless the id holds a UniProt accession."""
    match = _ACCESSION.fullmatch(accession(identifier))
    return f"https://www.uniprot.org/uniprotkb/{match[0]}/entry" if match else ""
