"""labels.tsv: which compartments each protein is known to be in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from submito_tools.compartments import COMPARTMENTS, NOT_MITOCHONDRIAL, TERMS, UNPLACED
from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.tables import ID_COLUMNS, Row, read_table

LABEL_COLUMNS = ("compartment", "compartments", "label", "location", "localization", "localisation", "class")
_ORDER = (*COMPARTMENTS, UNPLACED, NOT_MITOCHONDRIAL)
_NICKNAMES = {
    "outer_membrane": ("outer", "om", "mom", "omm", "outer mitochondrial membrane"),
    "inner_membrane": ("inner", "im", "mim", "imm", "inner mitochondrial membrane"),
    "intermembrane_space": ("intermembrane", "ims"),
    "matrix": ("mm",),
    UNPLACED: ("mitochondrial", "mitochondria", "GO:0005739", "SL-0173"),
    NOT_MITOCHONDRIAL: ("non-mitochondrial", "non-mito", "not mito"),
}


def _squash(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


_SPELLINGS = {_squash(text): name for name in _ORDER for text in (name, *_NICKNAMES[name], *TERMS.get(name, ()))}
# As in UniProt's GO column: mitochondrial matrix [GO:0005759].
_SPELLINGS |= {_squash(terms.go_name + terms.go_id): name for name, terms in TERMS.items()}


@dataclass(frozen=True)
class Label:
    compartments: tuple[str, ...]
    columns: Row = field(default_factory=dict)

    @property
    def mitochondrial(self) -> bool:
        return self.compartments != (NOT_MITOCHONDRIAL,)

    @property
    def single(self) -> str | None:
        """The compartment of a protein that is known to have exactly one."""
        first = self.compartments[0]
        return first if len(self.compartments) == 1 and first in COMPARTMENTS else None

    def __str__(self) -> str:
        return ";".join(self.compartments)


def parse_compartments(path: Path, line: int, cell: str) -> tuple[str, ...]:
    names = {_SPELLINGS.get(_squash(part)) for part in re.split(r"[;,|]", cell) if part.strip()}
    if not names or None in names:
        raise FormatError(path, f"unknown label {examples([cell])}; use {', '.join(_ORDER)}", line)
    if len(names) > 1 and NOT_MITOCHONDRIAL in names:
        raise FormatError(path, f"the label {examples([cell])} contradicts itself", line)
    return tuple(name for name in _ORDER if name in names and (name != UNPLACED or len(names) == 1))


def read_labels(paths: Sequence[Path]) -> dict[str, Label]:
    labels: dict[str, Label] = {}
    for path in paths:
        before = len(labels)
        for line, row in read_table(path, {"id": ID_COLUMNS, "compartment": LABEL_COLUMNS}, keep_na=True):
            if row["id"] in labels:
                raise FormatError(path, f"{examples([row['id']])} is labelled more than once", line)
            compartments = parse_compartments(path, line, row["compartment"])
            labels[row["id"]] = Label(compartments, {**row, "compartment": ";".join(compartments)})
        if len(labels) == before:
            raise FormatError(path, "has a header but no labels")
    return labels
