"""labels.tsv: which compartments each protein is known to be in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError
from submito_tools.io.tables import ID_COLUMNS, Row, read_count, read_table, split_list
from submito_tools.records import (
    COMPARTMENTS,
    NOT_MITOCHONDRIAL,
    TERMS,
    UNLOCATED,
    UNPLACED,
    Evidence,
    Organism,
    Region,
    Segment,
    Signal,
)

LABEL_COLUMNS = ("compartment", "compartments", "label", "location", "localization", "localisation", "class")
_ORDER = (*COMPARTMENTS, UNPLACED, NOT_MITOCHONDRIAL, UNLOCATED)
_ORGANISMS = {"viridiplantae": Organism.PLANT, "metazoa": Organism.NON_PLANT, "fungi": Organism.NON_PLANT}
_NO_SEGMENTS = "none"
_SEGMENT = re.compile(rf"({'|'.join(Segment)}):(\d{{1,6}})-(\d{{1,6}})")
_NICKNAMES = {
    "outer_membrane": ("outer", "om", "mom", "omm", "outer mitochondrial membrane"),
    "inner_membrane": ("inner", "im", "mim", "imm", "inner mitochondrial membrane"),
    "intermembrane_space": ("intermembrane", "ims"),
    "matrix": ("mm",),
    UNPLACED: ("mitochondrial", "mitochondria", "GO:0005739", "SL-0173"),
    NOT_MITOCHONDRIAL: ("non-mitochondrial", "non-mito", "not mito"),
    UNLOCATED: (),
}


def _squash(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


_SPELLINGS = {_squash(text): name for name in _ORDER for text in (name, *_NICKNAMES[name], *TERMS.get(name, ()))}
# As in UniProt's GO column: mitochondrial matrix [GO:0005759].
_SPELLINGS |= {_squash(terms.go_name + terms.go_id): name for name, terms in TERMS.items()}


@dataclass(frozen=True)
class Label:
    """What is known of one protein: its place and, optionally, its signal and membrane segments."""

    compartments: tuple[str, ...]
    # Every cell of its row.
    columns: Row = field(default_factory=dict)
    # None is unknown. A protein known to have neither has Signal.NONE and no segments.
    signal: Signal | None = None
    cleavage_site: int | None = None
    segments: tuple[Region, ...] | None = None

    @property
    def located(self) -> bool:
        """Whether the label says anything about where the protein is."""
        return self.compartments != (UNLOCATED,)

    @property
    def mitochondrial(self) -> bool:
        """Whether the protein is known to be in mitochondria."""
        return self.located and self.compartments != (NOT_MITOCHONDRIAL,)

    @property
    def organism(self) -> Organism | None:
        """What a user would tell mito-predict. Other kingdoms hold organisms both with and without plastids."""
        return _ORGANISMS.get(self.columns.get("kingdom", "").lower())

    @property
    def trainable(self) -> bool:
        """False for a protein that is only there to be tested, such as a shuffled sequence."""
        return self.columns.get("train", "").lower() != "no"

    def evidence(self, column: str = "evidence") -> str:
        """What the location, or another target, rests on. A table that does not say is taken at its word."""
        return self.columns.get(column) or Evidence.LISTED

    @property
    def single(self) -> str | None:
        """The compartment of a protein that is known to have exactly one."""
        first = self.compartments[0]
        return first if len(self.compartments) == 1 and first in COMPARTMENTS else None

    def __str__(self) -> str:
        return ";".join(self.compartments)


def parse_compartments(path: Path, line: int, cell: str) -> tuple[str, ...]:
    """Our names for the places in a cell, however they are spelled."""
    names = {_SPELLINGS.get(_squash(part)) for part in re.split(r"[;,|]", cell) if part.strip()}
    if not names or None in names:
        raise FormatError(path, f"unknown label {examples([cell])}; use {', '.join(_ORDER)}", line)
    if len(names) > 1 and names & {NOT_MITOCHONDRIAL, UNLOCATED}:
        raise FormatError(path, f"the label {examples([cell])} contradicts itself", line)
    return tuple(name for name in _ORDER if name in names and (name != UNPLACED or len(names) == 1))


def parse_label(path: Path, line: int, row: Row) -> Label:
    """The label in one row of a table that has a compartment column."""
    compartments = parse_compartments(path, line, row["compartment"])
    return Label(compartments, {**row, "compartment": ";".join(compartments)}, *_targets(path, line, row))


def read_labels(paths: Sequence[Path]) -> dict[str, Label]:
    """The label of each id in these tables."""
    labels: dict[str, Label] = {}
    for path in paths:
        before = len(labels)
        for line, row in read_table(path, {"id": ID_COLUMNS, "compartment": LABEL_COLUMNS}, keep_na=True):
            if row["id"] in labels:
                raise FormatError(path, f"{examples([row['id']])} is labelled more than once", line)
            labels[row["id"]] = parse_label(path, line, row)
        if len(labels) == before:
            raise FormatError(path, "has a header but no labels")
    return labels


def group_names(labels: Iterable[Label], column: str) -> dict[str, str]:
    """From each value of a column to its group's name. An error if the column has no values.

    Values that differ only in case, spacing or Unicode form are one group, named by its commonest spelling.
    """
    counts = Counter(filter(None, (label.columns.get(column) for label in labels)))
    if not counts:
        raise SubmitoError(f"the labels' column {examples([column])} has no values to group by")
    names: dict[str, str] = {}
    return {
        value: names.setdefault(
            "".join(unicodedata.normalize("NFKC", value).casefold().split()),
            " ".join(unicodedata.normalize("NFC", value).split()),
        )
        for value, _ in counts.most_common()
    }


def format_segments(segments: Sequence[Region] | None) -> str:
    """The `segments` cell: `helix:10-30;helix:45-66`, `none`, or empty if they are unknown."""
    if segments is None:
        return ""
    return ";".join(f"{segment.kind}:{segment.start}-{segment.end}" for segment in segments) or _NO_SEGMENTS


def _targets(path: Path, line: int, row: Row) -> tuple[Signal | None, int | None, tuple[Region, ...] | None]:
    signal, site, segments = (row.get(name, "") for name in ("signal", "cleavage_site", "segments"))
    signal, site, segments = ("" if cell == "NA" else cell for cell in (signal, site, segments))
    if signal and signal not in set(Signal):
        raise FormatError(path, f"unknown signal {examples([signal])}; use {', '.join(Signal)}", line)
    found = [_SEGMENT.fullmatch(item) for item in split_list(segments) if item != _NO_SEGMENTS]
    if not all(match and 1 <= int(match[2]) <= int(match[3]) for match in found):
        raise FormatError(path, f"segments are written as helix:10-30;strand:41-49 or {_NO_SEGMENTS}", line)
    return (
        Signal(signal) if signal else None,
        (read_count(path, line, site) or None) if site else None,
        tuple(Region(Segment(m[1]), int(m[2]), int(m[3])) for m in found if m) if segments else None,
    )
