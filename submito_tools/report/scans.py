"""Substitution scans from `mito-variant --scan`, arranged for a heat map."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.headers import Header, parse_header
from submito_tools.io.variant_effects import Substitution, VariantEffect, read_variant_effects
from submito_tools.records import Protein

# The rows of the heat map: positive, negative, polar, small and hydrophobic residues.
RESIDUE_ORDER = "RKHDESTNQCGPAVILMFYW"
_STRONGEST = 10


@dataclass(frozen=True)
class Scan:
    """The substitutions in one protein."""

    id: str
    header: Header
    effects: dict[Substitution, VariantEffect]

    @property
    def label(self) -> str:
        """Its gene, if that is known, and its accession."""
        return " ".join(filter(None, (self.header.gene, self.header.accession)))


def read_scans(path: Path, proteins: Iterable[Protein]) -> list[Scan]:
    """A scan for each id in the table. The proteins, if any, supply gene names and must fit the substitutions."""
    effects: dict[str, dict[Substitution, VariantEffect]] = defaultdict(dict)
    references: dict[tuple[str, int], str] = {}
    for effect in read_variant_effects(path):
        change, name = effect.substitution, examples([f"{effect.id} {effect.variant}"])
        if not change:
            raise FormatError(path, f"{name} is not a substitution such as R10P; is this from mito-variant --scan?")
        if change in effects[effect.id]:
            raise FormatError(path, f"{name} appears twice")
        if references.setdefault((effect.id, change.position), change.reference) != change.reference:
            raise FormatError(path, f"{name} has another reference residue than an earlier row")
        effects[effect.id][change] = effect
    if not effects:
        raise FormatError(path, "has a header but no variants")
    scanned = {protein.id: protein for protein in proteins if protein.id in effects}
    for (identifier, position), residue in references.items():
        if identifier in scanned and scanned[identifier].sequence[position - 1 : position] != residue:
            raise FormatError(
                path, f"is a scan of another sequence: {examples([identifier])} has no {residue}{position}"
            )
    return [
        Scan(name, parse_header(name, scanned[name].description if name in scanned else ""), changes)
        for name, changes in effects.items()
    ]


def strongest(scans: Sequence[Scan]) -> list[tuple[Scan, VariantEffect]]:
    """The substitutions that change the probability of a presequence most, in either direction."""
    pairs = ((scan, e) for scan in scans for e in scan.effects.values() if not math.isnan(e.presequence_change))
    return heapq.nlargest(_STRONGEST, pairs, key=lambda pair: abs(pair[1].presequence_change))


def describe_effect(effect: VariantEffect) -> str:
    """One cell of the heat map in words."""

    def shift(name: str, before: float, after: float) -> str:
        return "" if math.isnan(after - before) else f"{name} {before:.2f} to {after:.2f} ({after - before:+z.2f})"

    parts = (
        shift("P(presequence)", effect.p_presequence_reference, effect.p_presequence_variant) or "not scored",
        shift("P(mitochondrial)", effect.p_mitochondrial_reference, effect.p_mitochondrial_variant),
        effect.effect,
        *(flag.replace("_", " ") for flag in effect.flags),
    )
    return ", ".join(filter(None, parts))
