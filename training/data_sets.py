"""Choose, from everything that mito-dataset knows, the proteins that are tested and those that are trained on.

It reads known.* and negatives.* in the output folder. docs/training.md describes the sets that it writes there.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from label_tables import rows

from submito_tools.datasets.annotation import ENDOPLASMIC_RETICULUM, PLASTID
from submito_tools.datasets.members import LABEL_COLUMNS
from submito_tools.datasets.selection import interleave
from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import text_output
from submito_tools.io.folds import Placement, write_folds
from submito_tools.io.tables import Row, split_list, write_table
from submito_tools.records import (
    MATRIX,
    NOT_MITOCHONDRIAL,
    OUTER_MEMBRANE,
    UNLOCATED,
    Evidence,
    Protein,
    Segment,
    Signal,
)

SEED = 0
PLANTS = "viridiplantae"
# uniprot/peptides_any has the transit peptides of these organisms, so an absence there means something.
PEPTIDES_COMPLETE = ("Homo sapiens", "Mus musculus", "Rattus norvegicus", "Saccharomyces cerevisiae")
PROTEOMES = ("Homo sapiens", "Saccharomyces cerevisiae")
# The encoder's states for all training proteins must fit in memory.
MAX_PROTEINS, MAX_RESIDUES = 42_000, 17_000_000
# Where there is a choice, longer proteins cost more and teach no more.
LONG = 700
TMBED_MAX_LENGTH = 1000
NAME_COLUMNS = ("name", "organism", "kingdom")
Test = Callable[[Row], bool]


def negative(row: Row) -> bool:
    """Whether the protein is known not to be mitochondrial."""
    return row["compartment"] == NOT_MITOCHONDRIAL


def mitochondrial(row: Row) -> bool:
    """Whether the protein is in mitochondria, alone or not."""
    return row["compartment"] not in (NOT_MITOCHONDRIAL, UNLOCATED)


def curated(row: Row) -> bool:
    """Whether its place rests on more than GO terms."""
    return row["evidence"] != Evidence.GO


def short(row: Row) -> bool:
    """Whether the protein is cheap to train on."""
    return len(row["sequence"]) <= LONG


def in_membrane(row: Row) -> bool:
    """Whether it has a membrane helix or strand."""
    return Segment.HELIX in row["segments"] or Segment.STRAND in row["segments"]


def cell(column: str, *values: str) -> Test:
    """A test of whether a row has one of these values."""
    return lambda row: row[column] in values


def place(name: str) -> Test:
    """A test of whether a protein is found in this place outside mitochondria."""
    return lambda row: name in split_list(row["other_places"])


def passing(proteins: Iterable[Row], *tests: Test) -> list[Row]:
    """The proteins that pass every test."""
    return [row for row in proteins if all(test(row) for test in tests)]


def read_set(stem: Path) -> list[Row]:
    """A label table's rows, each with its sequence from the FASTA file beside it."""
    sequences = {protein.id: protein.sequence for protein in Fasta(stem.with_suffix(".fasta"))}
    return [row | {"sequence": sequences[row["id"]]} for row in rows(stem.with_suffix(".tsv"))]


def write_set(stem: Path, proteins: Sequence[Row], more_columns: Sequence[str] = ()) -> None:
    """Write a FASTA file and a label table."""
    columns = (*LABEL_COLUMNS, *more_columns)
    with text_output(stem.with_suffix(".fasta")) as fasta, text_output(stem.with_suffix(".tsv")) as table:
        write_fasta(fasta, (Protein(row["id"], row["sequence"]) for row in proteins))
        write_table(table, columns, ([row.get(column, "") for column in columns] for row in proteins))


def write_own_folds(stem: Path, proteins: Sequence[Row]) -> None:
    """Write a benchmark's published folds. It gives no clusters, so each protein is its own."""
    with text_output(stem.with_suffix(".folds.tsv")) as table:
        write_folds(table, ((row["id"], Placement(row["id"], int(row["fold"]))) for row in proteins))


class Known:
    """All labelled proteins, in a random order, from which sets are drawn without overlap."""

    def __init__(self, proteins: list[Row]) -> None:
        for row in passing(proteins, cell("compartment", OUTER_MEMBRANE), cell("organism", *PEPTIDES_COMPLETE)):
            if not row["signal"] and curated(row):
                row.update(signal=Signal.NONE, signal_evidence=Evidence.INFERRED)
        random.Random(SEED).shuffle(proteins)
        self.proteins = proteins
        self._by_id = {row["id"]: row for row in proteins}
        self._by_sequence = {row["sequence"]: row for row in proteins}
        self._taken: set[str] = set()

    def same(self, row: Row) -> Row:
        """What is known of this very sequence; else only the names of its accession."""
        namesake = self._by_id.get(row["id"].partition("-")[0], {})
        names = {column: namesake[column] for column in NAME_COLUMNS if namesake.get(column)}
        return dict.fromkeys(LABEL_COLUMNS, "") | self._by_sequence.get(row["sequence"], {}) | names

    def in_mitochondria(self, row: Row) -> bool:
        """Whether this sequence, or another version of it, is known to be mitochondrial."""
        found = self._by_sequence.get(row["sequence"]) or self._by_id.get(row["id"])
        return found is not None and mitochondrial(found)

    def is_free(self, row: Row) -> bool:
        """Whether no set has this id or sequence yet."""
        return self._taken.isdisjoint((row["id"], row["sequence"]))

    def free(self, *tests: Test) -> list[Row]:
        """The proteins that pass the tests and are in no set yet."""
        return passing(self.proteins, self.is_free, *tests)

    def take(self, proteins: Iterable[Row], most: int | None = None) -> list[Row]:
        """The first `most` of these that no set has yet."""
        taken: list[Row] = []
        for row in filter(self.is_free, proteins):
            if most is not None and len(taken) >= most:
                break
            self._taken.update((row["id"], row["sequence"]))
            taken.append(row)
        return taken


def benchmark_row(row: Row, known: Known) -> Row:
    """A protein of SM424-18 with the benchmark's own label, and everything else that is known of it."""
    merged = known.same(row)
    evidence = merged["evidence"] if merged["compartment"] == row["compartment"] else Evidence.LISTED
    return merged | row | {"evidence": evidence, "elsewhere": "", "source": "sm424-18"}


def tested_set(known: Known, benchmark: Sequence[Row], negatives: Sequence[Row]) -> list[Row]:
    """The benchmark with its negatives, and the harder cases that are scored apart from it."""
    merged = (known.same(row) | {"id": row["id"]} if known.same(row)["compartment"] else row for row in negatives)
    experimental = cell("signal_evidence", Evidence.EXPERIMENTAL)
    sets = {"benchmark": known.take([*(benchmark_row(row, known) for row in benchmark), *filter(negative, merged)])}
    sets["chloroplast"] = known.take(known.free(negative, experimental, cell("signal", Signal.PLASTID_TRANSIT)), 200)
    sets["plant_presequence"] = known.take(
        known.free(mitochondrial, experimental, cell("signal", Signal.PRESEQUENCE), cell("kingdom", PLANTS))
    )
    sets["bacterial"] = known.take(known.free(cell("source", "ecoli")), 250)

    rng = random.Random(SEED)
    originals = [row for side in (mitochondrial, negative) for row in rng.sample(passing(sets["benchmark"], side), 75)]
    sets["shuffled"] = known.take(decoy(row, "shuffled", shuffled(row["sequence"], rng)) for row in originals)
    cleaved = passing(sets["benchmark"], cell("compartment", MATRIX), cell("signal", Signal.PRESEQUENCE))
    sets["presequence_deleted"] = known.take(
        decoy(row, "mature", "M" + row["sequence"][int(row["cleavage_site"]) :])
        for row in cleaved
        if row["cleavage_site"]
    )
    return [row | {"set": name} for name, proteins in sets.items() for row in proteins]


def shuffled(sequence: str, rng: random.Random) -> str:
    """The same residues in a random order, but for the first."""
    return sequence[0] + "".join(rng.sample(sequence[1:], len(sequence) - 1))


def decoy(original: Row, kind: str, sequence: str) -> Row:
    """A made-up negative, which is tested and never trained on."""
    label = {"compartment": NOT_MITOCHONDRIAL, "evidence": Evidence.LISTED, "source": kind, "train": "no"}
    return label | {"id": f"{original['id']}_{kind}", "sequence": sequence}


def evenly(proteins: Iterable[Row]) -> list[Row]:
    """An order in which any first part has equal shares of each place and kingdom."""
    strata = defaultdict(list)
    for row in proteins:
        strata[row["elsewhere"], row["kingdom"]].append(row)
    return interleave(strata.values())


def extra_set(known: Known) -> list[Row]:
    """Every mitochondrial and imported plastid protein, and a choice of the others."""
    extra: list[Row] = []

    def add(*tests: Test, total: int | None = None, prefer: Sequence[Test] = ()) -> None:
        """Proteins that pass the tests, until the set has `total` such; evenly, and the preferred ones first."""
        wanted = None if total is None else total - len(passing(extra, *tests))
        choice = sorted(evenly(known.free(*tests)), key=lambda row: [not test(row) for test in prefer])
        extra.extend(known.take(choice, wanted))

    def lookalike(row: Row) -> bool:
        return bool(row["resembles"])

    def has_signal(row: Row) -> bool:
        return bool(row["signal"])

    def located(row: Row) -> bool:
        return row["compartment"] != UNLOCATED

    from_structures = cell("segments_evidence", Evidence.EXPERIMENTAL)
    seen_signal = cell("signal_evidence", Evidence.EXPERIMENTAL)
    add(mitochondrial)
    add(cell("signal", Signal.PRESEQUENCE, Signal.PLASTID_TRANSIT))
    add(from_structures, in_membrane)
    add(place(PLASTID), curated)
    add(lookalike, cell("organism", *PROTEOMES))
    add(lookalike, cell("source", "ecoli"))
    add(lookalike, total=4500, prefer=[short, place(PLASTID)])
    # What a matrix enzyme would be without its presequence, even where no alignment shows a kinship.
    add(negative, cell("elsewhere", "cytoplasm"), cell("organism", *PROTEOMES), lambda row: len(row["sequence"]) <= 400)
    add(cell("source", "ecoli"), total=1200, prefer=[short])
    add(negative, place("peroxisome"))
    add(place(ENDOPLASMIC_RETICULUM), curated, total=1200, prefer=[short])
    add(from_structures, lambda row: not in_membrane(row), total=2000, prefer=[short, has_signal])
    add(cell("signal", Signal.SIGNAL_PEPTIDE), total=3000, prefer=[short, seen_signal])
    add(cell("signal", Signal.NONE), total=6000, prefer=[short, located])
    # And a thousand more, of every place and kingdom.
    extra.extend(known.take(evenly(known.free(negative, short)), 1000))
    residues = sum(len(row["sequence"]) for row in extra)
    if len(extra) > MAX_PROTEINS or residues > MAX_RESIDUES:
        raise SystemExit(f"the training set is too large: {len(extra):,} proteins of {residues:,} residues")
    return sorted(extra, key=lambda row: row["id"])


def targetp2_row(row: Row, known: Known) -> Row:
    """The benchmark's own signal, and names from elsewhere. Whatever has plastids counts as a plant."""
    merged = known.same(row)
    found = {column: merged[column] for column in NAME_COLUMNS} | row | {"source": "targetp2"}
    if row["signal"] == Signal.PLASTID_TRANSIT or place(PLASTID)(merged):
        found["kingdom"] = found["kingdom"] or PLANTS
    if row["signal"] == Signal.NONE:
        return found | {"cleavage_site": ""}
    if row["cleavage_site"]:
        return found | {"site_evidence": Evidence.EXPERIMENTAL}
    # A thylakoid protein, whose stromal site UniProt may give.
    sites = ("cleavage_site", "site_evidence") if merged["signal"] == row["signal"] else ()
    return found | {column: merged[column] for column in sites}


def tmbed_row(row: Row, known: Known) -> Row:
    """The benchmark's own segments, and names from elsewhere."""
    merged = known.same(row)
    names = {"name": merged["name"] or row["entry_name"], "organism": merged["organism"]}
    group = "mitochondrial" if in_membrane(row) and known.in_mitochondria(row) else ""
    return row | names | {"kingdom": merged["kingdom"] or row["kingdom"], "source": "tmbed", "set": group}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--benchmarks", "--tables", "--out"):
        parser.add_argument(option, type=Path, required=True)
    options = parser.parse_args()
    out, known = options.out, Known(read_set(options.out / "known"))

    tested = tested_set(known, read_set(options.benchmarks / "sm424-18"), read_set(out / "negatives"))
    write_set(out / "tested", tested, ("set", "train"))
    extra = extra_set(known)
    write_set(out / "extra", extra)

    targetp2 = [targetp2_row(row, known) for row in rows(options.tables / "targetp2.tsv")]
    write_set(out / "targetp2", targetp2)
    write_own_folds(out / "targetp2", targetp2)
    in_targetp2 = {key for row in targetp2 for key in (row["id"], row["sequence"])}
    others = [row for row in extra if in_targetp2.isdisjoint((row["id"], row["sequence"]))]
    write_set(
        out / "targetp2-extra", passing(others, cell("signal", Signal.PRESEQUENCE, Signal.PLASTID_TRANSIT, Signal.NONE))
    )

    within_limit = (row for row in rows(options.tables / "tmbed.tsv") if len(row["sequence"]) <= TMBED_MAX_LENGTH)
    tmbed = [tmbed_row(row, known) for row in within_limit]
    write_set(out / "tmbed", tmbed, ("set",))
    write_own_folds(out / "tmbed", tmbed)


if __name__ == "__main__":
    main()
