"""The words, colours and links with which the report speaks of calls, flags and proteins."""

import re
from typing import NamedTuple

from submito_tools.io.fasta import MANY_UNKNOWN_SHARE, SHORT_LENGTH
from submito_tools.io.ids import accession
from submito_tools.records import NOT_MITOCHONDRIAL, UNPLACED


class Call(NamedTuple):
    label: str
    colour: str


class Flag(NamedTuple):
    label: str
    meaning: str


UNSCORED = ""
# From the outside in. The colours are Okabe and Ito's, which colour-blind readers can tell apart.
COMPARTMENT_CALLS = {
    "outer_membrane": Call("Outer membrane", "#0072b2"),
    "intermembrane_space": Call("Intermembrane space", "#009e73"),
    "inner_membrane": Call("Inner membrane", "#cc79a7"),
    "matrix": Call("Matrix", "#e69f00"),
}
CALLS = {
    **COMPARTMENT_CALLS,
    UNPLACED: Call("Mitochondrion, compartment unknown", "#56b4e9"),
    NOT_MITOCHONDRIAL: Call("Not mitochondrial", "#8a939c"),
    UNSCORED: Call("Not scored", "#d5d9dd"),
}
# The least confidence in each band.
BANDS = {"High": 0.8, "Medium": 0.6, "Low": 0.0}

_FLAGS = {
    "empty": Flag("No sequence", "The record has a header but no sequence, so it was not scored."),
    "nucleotide": Flag("DNA or RNA", "The sequence looks like nucleotides, so it was not scored. Translate it first."),
    "all_unknown": Flag("All residues unknown", "No residue is a standard amino acid, so it was not scored."),
    "many_unknown": Flag(
        "Many unknown residues",
        f"Over {MANY_UNKNOWN_SHARE:.0%} of the residues are unknown or non-standard, so the call rests on less.",
    ),
    "internal_stop": Flag(
        "Internal stop", "The sequence has a stop (*) inside it. It may be a pseudogene or a wrong gene model."
    ),
    "short": Flag("Very short", f"It has fewer than {SHORT_LENGTH} residues, so a targeting signal may be missing."),
    "no_initial_methionine": Flag(
        "No initial methionine", "It may be a fragment or a mature chain that has lost its N-terminal targeting signal."
    ),
    "duplicate_id": Flag("Repeated id", "Another record has the same id. Each was scored on its own."),
    "no_profile": Flag("No homologues", "The database search found no relatives, so the call uses the sequence alone."),
    "in_training": Flag(
        "In training set", "The model learned from this very sequence, so the call is not new evidence."
    ),
    "uncertain": Flag(
        "Compartment uncertain", "Such calls are often wrong, so consider the next most probable compartment too."
    ),
    "below_threshold": Flag(
        "Probably not mitochondrial",
        "It falls below the mitochondrial threshold. The compartment says where it would be if it were mitochondrial.",
    ),
}
# UniProt's own pattern, and an isoform's number.
_ACCESSION = re.compile(r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})(?:-[0-9]+)?")


def describe_flag(flag: str) -> Flag:
    return _FLAGS.get(flag, Flag(flag, ""))


def describe_label(label: str) -> str:
    """A training protein may have several compartments."""
    return " + ".join(CALLS[name].label if name in CALLS else name for name in label.split(";") if name)


def uniprot_url(identifier: str) -> str | None:
    match = _ACCESSION.fullmatch(accession(identifier))
    return f"https://www.uniprot.org/uniprotkb/{match[0]}/entry" if match else None


def short_description(description: str) -> str:
    """`Citrate synthase OS=Homo sapiens OX=9606 GN=CS PE=1` gives `CS: Citrate synthase`."""
    name, _, fields = description.partition(" OS=")
    gene = re.search(r" GN=(\S+)", fields)
    return f"{gene[1]}: {name}" if gene else name
