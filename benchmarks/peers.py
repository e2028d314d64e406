"""The programs that we are timed beside. BLAST is credited with perfect use of every core; indexing is not timed."""

import hashlib
import shlex
import statistics
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from bench import Bench, Row
from timing import Cost, measure

from submito_tools.homology.folds import database_size
from submito_tools.homology.searches import EVALUE
from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import write_numbered_fasta
from submito_tools.io.files import text_output
from submito_tools.records import AMINO_ACIDS, Protein
from submito_tools.system import parallel_map

LONGEST_FOR_650M = 1022


def spread_by_length(proteins: Sequence[Protein], count: int) -> list[Protein]:
    """The middle protein of each of `count` equal slices by length: search time depends mostly on length."""
    ranked, count = sorted(proteins, key=lambda protein: len(protein.sequence)), min(count, len(proteins))
    return [ranked[int((part + 0.5) * len(ranked) / count)] for part in range(count)]


def psiblast_sample(bench: Bench, size: int) -> list[Protein]:
    """One sample serves every size from 100 up."""
    return spread_by_length(bench.proteins(min(size, 100)), bench.options.psiblast_sample)


def psiblast_matrix(bench: Bench, protein: Protein) -> Path:
    return bench.folder / "psiblast" / f"{protein.checksum}.pssm"


def psiblast(bench: Bench, sample: Sequence[Protein], size: int) -> Row:
    """Three rounds, with the released DeepMito's settings."""
    database = "psiblast/db"
    (bench.folder / "psiblast").mkdir(exist_ok=True)
    write = ("-dbtype", "prot", "-out", database)
    bench.timed("makeblastdb", "makeblastdb", "-in", f'"{bench.options.db}"', *write)

    def search(protein: Protein) -> Cost:
        matrix = psiblast_matrix(bench, protein)
        write_numbered_fasta(query := matrix.with_suffix(".fasta"), [protein.sequence])
        settings = ("-db", database, "-num_iterations", 3, "-evalue", 0.001, "-num_alignments", 5000)
        output = ("-out_ascii_pssm", matrix, "-out", "/dev/null")
        return measure("psiblast", "-query", query, *settings, *output, cwd=bench.folder)

    keyed = {f"psiblast {protein.checksum}": protein for protein in sample}
    missing = [key for key in keyed if key not in bench.costs]
    for key, cost in zip(missing, parallel_map(search, map(keyed.__getitem__, missing), bench.cores), strict=True):
        bench.save(key, cost)
    costs = [bench.costs[key] for key in keyed]
    each = statistics.mean(cost.cpu_seconds for cost in costs)
    total = Cost(each * size / min(size, bench.cores), each * size, max(cost.peak_megabytes for cost in costs))
    note = f"Scaled from {len(costs)} proteins, at {each:.1f} CPU s each" if len(costs) < size else ""
    return Row("Peer: `psiblast`, three rounds", size, total, note)


def release(bench: Bench, path: Path, size: int) -> Row:
    """The package in another checkout, under this Python."""
    command = ("env", f"PYTHONPATH={bench.options.release}", "mito-predict", path, "-o", "release.tsv")
    return Row("Peer: the last release", size, bench.timed(f"release {path}", *command))


def large_encoder(bench: Bench, proteins: Sequence[Protein]) -> Row:
    """A floor on DeepLoc 2's time: one pass of an encoder of its size, on at most 1,022 residues of each protein."""
    sample = [protein.sequence[:LONGEST_FOR_650M] for protein in spread_by_length(proteins, 4)]
    name = f"650M-{len(proteins)}"
    sequences, output = bench.table(f"{name}.txt", ([text] for text in sample)), bench.folder / f"{name}.npz"
    script = Path(__file__).resolve().with_name("encode.py")
    process = bench.timed(name, bench.options.transformers_python, script, "650M", sequences, "", output)
    residues = sum(min(len(protein.sequence), LONGEST_FOR_650M) for protein in proteins)
    with np.load(output) as result:
        cpu = result["seconds"][1] * residues / sum(map(len, sample))
    cost = Cost(cpu / bench.cores, cpu, process.peak_megabytes)
    return Row("Peer: ESM-2 650M in `transformers`", len(proteins), cost, f"Scaled from {len(sample)} proteins")


def blastp(bench: Bench, size: int) -> tuple[Row, Path]:
    """All against all, and its hits: the numbers of query and subject, and the percent identity."""
    sequences = [protein.sequence for protein in bench.proteins(size)]
    queries = sequences[: bench.options.blastp_sample]
    name = f"blastp-{size}-{len(queries)}"
    write_numbered_fasta(bench.folder / f"{name}.subjects", sequences)
    write_numbered_fasta(bench.folder / f"{name}.queries", queries)
    bench.timed(f"{name} index", "makeblastdb", "-in", f"{name}.subjects", "-dbtype", "prot")
    cost = bench.timed(
        name,
        *("blastp", "-query", f"{name}.queries", "-db", f"{name}.subjects", "-out", f"{name}.tsv"),
        *("-evalue", EVALUE, "-dbsize", database_size(sequences), "-max_target_seqs", max(5, size)),
        *("-outfmt", "6 qseqid sseqid pident"),
    )
    cpu = cost.cpu_seconds * sum(map(len, sequences)) / sum(map(len, queries))
    note = f"Scaled by residues from {len(queries):,} queries" if len(queries) < size else ""
    row = Row("Peer: all-against-all `blastp`", size, Cost(cpu / bench.cores, cpu, cost.peak_megabytes), note)
    return row, bench.folder / f"{name}.tsv"


def deepmito_cache(profiles: Path, folder: Path) -> None:
    """The released program's layout: with every matrix there, it runs no search and starts only once."""
    stored = read_arrays(profiles, "profiles")
    for protein, scores in zip(stored.proteins, stored.values, strict=True):
        rows = (
            f"{number:5} {residue}  " + "".join(f"{score:4}" for score in row) + "   0" * 20 + "  0.00 0.00"
            for number, (residue, row) in enumerate(zip(protein.sequence, scores.tolist(), strict=True), 1)
        )
        key = hashlib.sha512(protein.sequence.encode()).hexdigest()
        with text_output(folder / key[:2] / key[2:4] / f"{key}.psiblast.pssm") as stream:
            # It skips three lines above the rows and six below.
            head = ["", "Last position-specific scoring matrix computed", "   ".join(AMINO_ACIDS * 2)]
            stream.write("\n".join([*head, *rows, *[""] * 7]))


def deepmito(bench: Bench, size: int, cache: Path) -> Row:
    files = ("-f", bench.fasta(size), "-d", "unused", "-c", cache, "-o", bench.folder / f"{size}.released.gff3")
    cost = bench.timed(f"released DeepMito {size}", *shlex.split(bench.options.deepmito), "multi-fasta", *files)
    return Row("Peer: the released DeepMito, given the matrices", size, cost)
