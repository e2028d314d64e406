"""Rewrite the data sets that are no UniProt downloads as tables that mito-dataset reads.

usage: label_tables.py DATA_FOLDER targetp2|tmbed|scl2205|ecoli|peptides_any > OUTPUT
"""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from submito_tools.datasets.annotation import name_places
from submito_tools.io.fasta import Fasta
from submito_tools.io.ids import accession
from submito_tools.io.labels import format_segments
from submito_tools.io.tables import ID_COLUMNS, Row, read_table, write_table
from submito_tools.records import NOT_MITOCHONDRIAL, UNLOCATED, UNPLACED, Evidence, Region, Segment, Signal

SEGMENT_LETTERS = {"H": Segment.HELIX, "B": Segment.STRAND, "U": Segment.UNRESOLVED}
TMBED_KINGDOMS = {"NEGATIVE": "bacteria", "POSITIVE": "bacteria", "ARCHAEA": "archaea"}
TAXA = {
    "3702": ("Arabidopsis thaliana", "viridiplantae"),
    "6239": ("Caenorhabditis elegans", "metazoa"),
    "9606": ("Homo sapiens", "metazoa"),
    "9823": ("Sus scrofa", "metazoa"),
    "10090": ("Mus musculus", "metazoa"),
    "10116": ("Rattus norvegicus", "metazoa"),
    "559292": ("Saccharomyces cerevisiae", "fungi"),
}


def rows(path: Path) -> Iterator[Row]:
    """The rows of any table that has ids."""
    return (row for _, row in read_table(path, {"id": ID_COLUMNS}))


def targetp2(data: Path) -> Iterator[Row]:
    """TargetP 2.0's set. It gives a thylakoid protein's second cleavage site, and we want the first."""
    sequences = {protein.id: protein.sequence for protein in Fasta(data / "benchmarks/targetp2.fasta.gz")}
    for row in rows(data / "benchmarks/targetp2.tsv"):
        if row["signal"] == "thylakoid_transit":
            row |= {"signal": Signal.PLASTID_TRANSIT, "cleavage_site": ""}
        known = {"compartment": UNLOCATED, "signal_evidence": Evidence.EXPERIMENTAL}
        yield row | known | {"sequence": sequences[row["id"]]}


def tmbed(data: Path) -> Iterator[Row]:
    """TMbed's set. Ids are `chain|accession|entry name` for membrane proteins, else `accession|kingdom|...`."""
    for row in rows(data / "benchmarks/tmbed.tsv.gz"):
        parts, letters = row["id"].split("|"), row["labels"].upper()
        from_structure = len(parts) == 3
        runs = re.finditer("H+|h+|B+|b+|U+", row["labels"])
        segments = [Region(SEGMENT_LETTERS[run[0][0].upper()], run.start() + 1, run.end()) for run in runs]
        site = letters.rfind("S") + 1
        # The signal peptides of the membrane proteins were predicted.
        evidence = (Evidence.INFERRED if from_structure else Evidence.EXPERIMENTAL) if site else ""
        yield {
            "id": parts[1] if from_structure else parts[0],
            "compartment": UNLOCATED,
            "entry_name": parts[2] if from_structure else "",
            "kingdom": TMBED_KINGDOMS.get(parts[1], ""),
            # Without a signal peptide, a protein may still have a transit peptide.
            "signal": Signal.SIGNAL_PEPTIDE if site else "",
            "cleavage_site": str(site or ""),
            "signal_evidence": evidence,
            "site_evidence": evidence,
            "segments": format_segments(segments),
            "segments_evidence": Evidence.EXPERIMENTAL,
            "fold": row["fold"],
            "sequence": row["sequence"],
        }


def scl2205(data: Path) -> Iterator[Row]:
    """SCL2205, without the class "Membrane", which takes in the membranes of mitochondria and plastids."""
    for row in rows(data / "uniprot/scl2205.tsv.gz"):
        places = row["location"].replace("ER", "Endoplasmic reticulum").split(";")
        if "Membrane" not in places:
            mitochondrial = places == ["Mitochondrion"]
            yield {
                "id": row["id"],
                "compartment": UNPLACED if mitochondrial else NOT_MITOCHONDRIAL,
                "other_places": "" if mitochondrial else ";".join(name_places(places)),
                "sequence": row["sequence"],
            }


def ecoli(data: Path) -> Iterator[Row]:
    """The E. coli proteome, none of which is mitochondrial."""
    for protein in Fasta(data / "proteomes/ecoli.fasta.gz"):
        yield {"id": accession(protein.id), "compartment": NOT_MITOCHONDRIAL, "kingdom": "bacteria"}


def peptides_any(data: Path) -> Iterator[Row]:
    """The download as it is, with the organism and kingdom that its taxon numbers stand for."""
    for row in rows(data / "uniprot/peptides_any.tsv.gz"):
        organism, kingdom = TAXA[row["organism_id"]]
        yield row | {"organism": organism, "kingdom": kingdom}


if __name__ == "__main__":
    converters = {convert.__name__: convert for convert in (targetp2, tmbed, scl2205, ecoli, peptides_any)}
    table = converters[sys.argv[2]](Path(sys.argv[1]))
    first = next(table)
    write_table(sys.stdout, list(first), (list(row.values()) for row in itertools.chain([first], table)))
