"""What there is to score: the variants of a table, every substitution of a scan, or each early start."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError
from submito_tools.io.headers import parse_header
from submito_tools.io.names import NameIndex, Route
from submito_tools.io.tables import ID_COLUMNS, read_table
from submito_tools.records import AMINO_ACIDS, Prediction, Protein, Signal
from submito_tools.variants.notation import NotationError, parse_variant
from submito_tools.variants.products import Product, VariantFlag, apply_changes, find_mismatch

# Hardly any presequence reaches beyond this residue.
SIGNAL_REACH = 100
SCAN_MARGIN = 10
SCAN_WITHOUT_PRESEQUENCE = 40
_NAME_COLUMNS = (*ID_COLUMNS, "gene", "gene_name", "gene_symbol", "symbol")
_VARIANT_COLUMNS = ("variant", "hgvsp", "hgvs_p", "protein_change", "mutation", "change")


class Case(NamedTuple):
    """One row to be. Without a reference, or a product's sequence, it gets no verdict."""

    id: str
    variant: str
    reference: Protein | None
    product: Product
    # What is wrong with the row, in words.
    problem: str = ""


class Proteome:
    """The proteins of a FASTA file, by id, accession or gene."""

    def __init__(self, proteins: Iterable[Protein]) -> None:
        self.proteins = list(proteins)
        self._index = NameIndex((p.id, parse_header(p.id, p.description).gene, p) for p in self.proteins)

    def named(self, name: str) -> list[Protein]:
        """One protein for each different sequence. Another isoform never stands in: its positions differ."""
        found = self._index.find(name)
        if not found or found.route == Route.OTHER_FORM:
            return []
        distinct: dict[str, Protein] = {}
        for protein in found.items:
            distinct.setdefault(protein.sequence, protein)
        return list(distinct.values())

    def select(self, names: Sequence[str]) -> list[Protein]:
        """The proteins with these names, or all if none is given."""
        names = [names] if isinstance(names, str) else names
        if unknown := [name for name in names if not self.named(name)]:
            raise self.unknown(unknown)
        return list(dict.fromkeys(p for name in names for p in self.named(name))) if names else self.proteins

    def unknown(self, names: Iterable[str]) -> SubmitoError:
        """The error for names that belong to no protein."""
        ids = examples(protein.id for protein in self.proteins[:2])
        return SubmitoError(f"no protein has the id, accession or gene {examples(names)} (the ids look like {ids})")


def read_variants(path: Path) -> list[tuple[str, str]]:
    """The name and the variant of each row."""
    table = read_table(path, {"id": _NAME_COLUMNS, "variant": _VARIANT_COLUMNS})
    if not (variants := [(row["id"], row["variant"]) for _, row in table]):
        raise FormatError(path, "has a header but no variants")
    return variants


def variant_cases(proteome: Proteome, variants: Sequence[tuple[str, str]]) -> list[Case]:
    """One case for each name and variant, in order. It is an error if no name is known."""
    if not any(proteome.named(name) for name, _ in variants):
        raise proteome.unknown(dict.fromkeys(name for name, _ in variants))
    return [_variant_case(proteome, name, variant) for name, variant in variants]


def _variant_case(proteome: Proteome, name: str, variant: str) -> Case:
    references = proteome.named(name)

    def refused(flag: VariantFlag, problem: str) -> Case:
        return Case(name, variant, references[0] if len(references) == 1 else None, Product("", (flag,)), problem)

    if not references:
        return refused(VariantFlag.UNKNOWN_PROTEIN, "no protein has this name")
    try:
        changes = parse_variant(variant)
        fitting = [reference for reference in references if not find_mismatch(reference.sequence, changes)]
        if not fitting:
            return refused(VariantFlag.REFERENCE_MISMATCH, find_mismatch(references[0].sequence, changes) or "")
        product = apply_changes(fitting[0].sequence, changes)
    except NotationError as error:
        # In place of a change, the cell may name a second isoform.
        if len(isoforms := proteome.named(variant)) != 1:
            return refused(VariantFlag.UNREADABLE, str(error))
        fitting, product = references, Product(isoforms[0].sequence)
    if len(fitting) > 1:
        return refused(VariantFlag.AMBIGUOUS_PROTEIN, f"name one of {examples(protein.id for protein in fitting)}")
    return Case(name, variant, fitting[0], product)


def scan_cases(protein: Protein, prediction: Prediction) -> Iterator[Case]:
    """Every substitution from residue 2 to a little beyond the presequence. Residue 1 is the start."""
    if not protein.scorable:
        yield Case(protein.id, "", protein, Product(""))
        return
    site = prediction.cleavage_site if prediction.signal == Signal.PRESEQUENCE else None
    last = site + SCAN_MARGIN if site else SCAN_WITHOUT_PRESEQUENCE
    sequence = protein.sequence
    for position, old in enumerate(sequence[1:last], 2):
        for new in AMINO_ACIDS.replace(old, ""):
            changed = sequence[: position - 1] + new + sequence[position:]
            yield Case(protein.id, f"{old}{position}{new}", protein, Product(changed))


def start_cases(proteins: Iterable[Protein]) -> list[Case]:
    """Each protein as given, then from each later methionine within a signal's reach, written as a deletion."""
    return [case for protein in proteins for case in _starts(protein)]


def _starts(protein: Protein) -> Iterator[Case]:
    sequence = protein.sequence if protein.scorable else ""
    yield Case(protein.id, sequence and f"{sequence[0]}1=", protein, Product(sequence))
    for skipped, residue in enumerate(sequence[1:SIGNAL_REACH], 1):
        if residue == "M":
            span = f"{sequence[0]}1" + (f"_{sequence[skipped - 1]}{skipped}" if skipped > 1 else "")
            yield Case(protein.id, f"{span}del", protein, Product(sequence[skipped:]))
