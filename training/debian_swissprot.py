"""Export the Swiss-Prot of Debian's metastudent-data package in the forms that UniProt offers today.

usage: debian_swissprot.py DATASET_FOLDER fasta|tsv > OUTPUT

`fasta` gives every sequence, as a profile database. `tsv` gives Entry, GO components and Sequence
for the entries that have a cellular component, for mito-dataset.
"""

import functools
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from submito_tools.records import TERMS
from submito_tools.system import run_program

# UniProt lists only direct terms. These ancestors are added, since a term's own name may not place it.
MITOCHONDRION, PLASTID, PEROXISOME, ENDOPLASMIC_RETICULUM = (
    "GO:0005739",
    "GO:0009536",
    "GO:0005777",
    "GO:0005783",
)
ANCESTORS = {
    MITOCHONDRION,
    PLASTID,
    PEROXISOME,
    ENDOPLASMIC_RETICULUM,
    *(terms.go_id for terms in TERMS.values()),
}


def entries(folder: Path, ontology: str) -> Iterator[tuple[str, list[str], str]]:
    dump = run_program("blastdbcmd", "-db", "goasp.fasta", "-entry", "all", "-outfmt", "%t %s", cwd=folder / ontology)
    for title, sequence in map(str.split, dump.splitlines()):
        accession, _, terms = title.partition("|")
        yield accession, terms.split(","), sequence


def write_fasta(folder: Path) -> None:
    sequences = {entry[0]: entry[2] for ontology in ("BPO", "CCO", "MFO") for entry in entries(folder, ontology)}
    sys.stdout.writelines(f">{accession}\n{sequences[accession]}\n" for accession in sorted(sequences))


def write_tsv(folder: Path) -> None:
    names = dict(line.split("\t")[:2] for line in (folder / "nameMapping.txt").read_text().splitlines())
    parents = defaultdict(set)
    for parent, child, _, relation in map(str.split, (folder / "goGraph.txt").read_text().splitlines()):
        if relation in ("is_a", "part_of"):
            parents[child].add(parent)

    @functools.cache
    def above(term: str) -> set[str]:
        return (parents[term] & ANCESTORS).union(*map(above, parents[term]))

    print("Entry\tGene Ontology (cellular component)\tSequence")
    for accession, terms, sequence in sorted(entries(folder, "CCO")):
        every_term = sorted(set(terms).union(*map(above, terms)))
        print(accession, "; ".join(f"{names.get(term, '')} [{term}]" for term in every_term), sequence, sep="\t")


if __name__ == "__main__":
    {"fasta": write_fasta, "tsv": write_tsv}[sys.argv[2]](Path(sys.argv[1]))
