"""The words that every part shares: places, flags, proteins, scores and predictions.

Coordinates are 1-based and inclusive, and count the residues of the user's own sequence. NaN is an unknown number.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
# The mitochondrial share of a proteome, as in yeast. Probabilities and precision assume it unless told otherwise.
PREVALENCE = 0.13
# Fewer residues hold no sorting signal or membrane helix, and get no call. The microprotein MOTS-c has 16.
MIN_RESIDUES = 15


class Terms(NamedTuple):
    """A compartment's names in the Gene Ontology and in UniProt."""

    go_id: str
    go_name: str
    uniprot_id: str
    uniprot_name: str


OUTER_MEMBRANE = "outer_membrane"
INNER_MEMBRANE = "inner_membrane"
INTERMEMBRANE_SPACE = "intermembrane_space"
MATRIX = "matrix"
TERMS = {
    OUTER_MEMBRANE: Terms("GO:0005741", "mitochondrial outer membrane", "SL-0172", "Mitochondrion outer membrane"),
    INNER_MEMBRANE: Terms("GO:0005743", "mitochondrial inner membrane", "SL-0168", "Mitochondrion inner membrane"),
    INTERMEMBRANE_SPACE: Terms(
        "GO:0005758", "mitochondrial intermembrane space", "SL-0169", "Mitochondrion intermembrane space"
    ),
    MATRIX: Terms("GO:0005759", "mitochondrial matrix", "SL-0170", "Mitochondrion matrix"),
}
COMPARTMENTS = tuple(TERMS)
MEMBRANES = (OUTER_MEMBRANE, INNER_MEMBRANE)
NOT_MITOCHONDRIAL = "not_mitochondrial"
# Mitochondrial, compartment unknown: a label for the screen, and the call of a model that is only a screen.
UNPLACED = "mitochondrion"
# The label of a protein whose place is not known, but whose signal or membrane segments are.
UNLOCATED = "unlocated"
# How a model's name ends in the predictions from cross-validation.
OUT_OF_FOLD = ":out-of-fold"


class Flag(StrEnum):
    """Something to know about a record or its call; docs/commands.md explains each."""

    EMPTY = "empty"
    NUCLEOTIDE = "nucleotide"
    ALL_UNKNOWN = "all_unknown"
    DECOY = "decoy"
    SHORT = "short"
    NO_INITIAL_METHIONINE = "no_initial_methionine"
    MANY_UNKNOWN = "many_unknown"
    INTERNAL_STOP = "internal_stop"
    DUPLICATE_ID = "duplicate_id"
    NO_PROFILE = "no_profile"
    IN_TRAINING = "in_training"
    BELOW_THRESHOLD = "below_threshold"
    UNCERTAIN = "uncertain"
    SIGNAL_MISSING = "signal_missing"
    CONTRADICTS_KNOWN = "contradicts_known"


UNSCORABLE_FLAGS = frozenset({Flag.EMPTY, Flag.NUCLEOTIDE, Flag.ALL_UNKNOWN, Flag.DECOY})


class Signal(StrEnum):
    """The kinds of cleaved N-terminal sorting signal."""

    NONE = "none"
    PRESEQUENCE = "presequence"
    PLASTID_TRANSIT = "plastid_transit"
    SIGNAL_PEPTIDE = "signal_peptide"


class Segment(StrEnum):
    """What a stretch of residues does in a membrane."""

    HELIX = "helix"
    STRAND = "strand"
    # In training targets only: residues of which nothing is known.
    UNRESOLVED = "unresolved"


class Membrane(StrEnum):
    """How a protein sits in a membrane."""

    NONE = "none"
    SINGLE_PASS = "single_pass"
    SIGNAL_ANCHOR = "signal_anchor"
    TAIL_ANCHOR = "tail_anchor"
    MULTI_PASS = "multi_pass"
    BETA_BARREL = "beta_barrel"


class Basis(StrEnum):
    """What decided a call."""

    KNOWN = "known"
    RELATIVES = "relatives"
    SEQUENCE = "sequence"


class Evidence(StrEnum):
    """What a label rests on, best first. `listed` is taken as given from a table with a compartment column."""

    EXPERIMENTAL = "experimental"
    LISTED = "listed"
    INFERRED = "inferred"
    GO = "go"


class Organism(StrEnum):
    """What a user can tell us of the source; a plant is anything with plastids."""

    PLANT = "plant"
    NON_PLANT = "non-plant"


@dataclass(frozen=True, slots=True)
class Protein:
    """One record of the input, cleaned."""

    id: str
    sequence: str
    flags: tuple[str, ...] = ()
    description: str = ""

    @property
    def scorable(self) -> bool:
        """Whether this is a protein that a model can read."""
        return len(self.sequence) >= MIN_RESIDUES and UNSCORABLE_FLAGS.isdisjoint(self.flags)

    @property
    def checksum(self) -> str:
        """What a model's card keeps of a training protein's sequence."""
        # Late, because OpenSSL takes 3 MB that reading a file does not need.
        import hashlib

        return hashlib.sha256(self.sequence.encode()).hexdigest()[:16]


class Region(NamedTuple):
    """A signal or a membrane segment; `kind` is a Signal or a Segment."""

    kind: str
    start: int
    end: int
    score: float = math.nan


class Relative(NamedTuple):
    """A labelled protein of the model's reference that aligns with the one in question."""

    accession: str
    name: str
    organism: str
    # Compartments, then other places: ("matrix", "nucleus"). Without mitochondria, ("not_mitochondrial", "cytoplasm").
    location: tuple[str, ...]
    evidence: str
    # Identical residues over the alignment's length, and the aligned share of the longer protein; both 0 to 1.
    identity: float
    coverage: float
    has_presequence: bool = False
    # Whether this is the very protein in question.
    same_sequence: bool = False

    @property
    def mitochondrial(self) -> bool:
        """Whether the relative is found in mitochondria at all."""
        return self.location[0] != NOT_MITOCHONDRIAL


@dataclass(frozen=True)
class Scores:
    """What a model reads from the sequence alone. A part that it lacks, or has not run, is NaN or empty."""

    p_mitochondrial: float = math.nan
    # Given that the protein is mitochondrial.
    compartments: Mapping[str, float] = field(default_factory=dict)
    signals: Mapping[Signal, float] = field(default_factory=dict)
    # For each kind of signal, its last residue if the protein has that kind.
    cleavage_sites: Mapping[Signal, int] = field(default_factory=dict)
    # None if they were not looked for.
    segments: tuple[Region, ...] | None = None


@dataclass(frozen=True)
class Prediction:
    """One row of predictions.tsv. An empty compartment means that the record could not be scored."""

    id: str
    length: int | None
    compartment: str = ""
    score: float = math.nan
    p_mitochondrial: float = math.nan
    # In the order of COMPARTMENTS, and conditional on the protein being mitochondrial.
    probabilities: tuple[float, ...] = (math.nan,) * len(COMPARTMENTS)
    flags: tuple[str, ...] = ()
    model: str = ""
    gene: str = ""
    # The probability that the whole call is right.
    confidence: float = math.nan
    candidates: tuple[str, ...] = ()
    basis: str = ""
    signal: str = ""
    p_presequence: float = math.nan
    cleavage_site: int | None = None
    membrane: str = ""
    helices: int | None = None
    known_location: tuple[str, ...] = ()
    # The closest relative's accession and name, with a space between them.
    relative: str = ""
    relative_identity: float = math.nan
    relative_location: tuple[str, ...] = ()
    # The least p_mitochondrial that counted as mitochondrial.
    threshold: float = math.nan
    # The table holds none of the following.
    sequence: str = ""
    regions: tuple[Region, ...] = ()
    relatives: tuple[Relative, ...] = ()

    @property
    def screened_out(self) -> bool:
        """Whether the screen took the protein for a non-mitochondrial one."""
        return self.compartment == NOT_MITOCHONDRIAL or Flag.BELOW_THRESHOLD in self.flags

    @property
    def blank(self) -> bool:
        """Whether nothing at all was predicted, not even a signal or a membrane."""
        return not (self.compartment or self.signal or self.membrane)

    @property
    def out_of_fold(self) -> bool:
        """Whether this comes from cross-validation."""
        return self.model.endswith(OUT_OF_FOLD)

    @property
    def whole_call(self) -> str:
        """The call that `confidence` is about. Out of fold, a rejected protein may still name its best compartment."""
        return NOT_MITOCHONDRIAL if self.out_of_fold and self.screened_out else self.compartment


def call_confidence(compartment: str, score: float, p_mitochondrial: float, assume_mitochondrial: bool) -> float:
    """The probability that a whole call is right. A compartment's score is conditional on the screen's."""
    conditional = compartment in COMPARTMENTS and not assume_mitochondrial and not math.isnan(p_mitochondrial)
    return score * p_mitochondrial if conditional else score
