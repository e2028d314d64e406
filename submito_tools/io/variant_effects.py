"""The table of `mito-variant`: what each change does to a protein's import."""

import math
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, TextIO

from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.tables import read_number, read_table, split_list, write_table
from submito_tools.records import AMINO_ACIDS

_SUBSTITUTION = re.compile(rf"([A-Z])([1-9][0-9]{{0,6}})([{AMINO_ACIDS}])")


class Effect(StrEnum):
    """What a change does to the presequence."""

    LOST = "lost"
    WEAKENED = "weakened"
    UNCHANGED = "unchanged"
    STRENGTHENED = "strengthened"
    GAINED = "gained"


class Substitution(NamedTuple):
    """One residue replaced by another, as in R10P."""

    reference: str
    position: int
    residue: str


class VariantEffect(NamedTuple):
    """One row of the table. A variant that could not be scored has no probabilities and no effect."""

    id: str
    variant: str
    p_presequence_reference: float = math.nan
    p_presequence_variant: float = math.nan
    p_mitochondrial_reference: float = math.nan
    p_mitochondrial_variant: float = math.nan
    effect: str = ""
    flags: tuple[str, ...] = ()

    @property
    def substitution(self) -> Substitution | None:
        """The variant's parts, if it is a single substitution in one-letter code."""
        match = _SUBSTITUTION.fullmatch(self.variant)
        return Substitution(match[1], int(match[2]), match[3]) if match else None

    @property
    def presequence_change(self) -> float:
        """Negative if the variant harms the presequence."""
        return self.p_presequence_variant - self.p_presequence_reference


COLUMNS = VariantEffect._fields
_PROBABILITY_COLUMNS = tuple(name for name in COLUMNS if name.startswith("p_"))


def write_variant_effects(stream: TextIO, effects: Iterable[VariantEffect]) -> None:
    """Write the table, row by row."""
    write_table(stream, COLUMNS, ((*effect[:-1], ";".join(effect.flags)) for effect in effects))


def read_variant_effects(path: Path) -> Iterator[VariantEffect]:
    """The rows of the table, in order."""
    for line, row in read_table(path, {name: [name] for name in COLUMNS}):
        probabilities = {name: read_number(path, line, row[name]) for name in _PROBABILITY_COLUMNS}
        if any(probability < 0 or probability > 1 for probability in probabilities.values()):
            raise FormatError(path, "a probability lies outside 0 to 1", line)
        if row["effect"] not in ("", *Effect):
            raise FormatError(path, f"{examples([row['effect']])} is not one of {', '.join(Effect)}", line)
        flags = tuple(split_list(row["flags"]))
        yield VariantEffect(row["id"], row["variant"], effect=row["effect"], flags=flags, **probabilities)
