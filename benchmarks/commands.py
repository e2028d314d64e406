"""The executables, from the shell. A step that another needs is timed once, and its output is reused."""

import random
import shutil
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import peers
from bench import Bench, Row, against
from timing import Cost, measure

from submito_tools.homology.searches import HOMOLOGY_IDENTITY
from submito_tools.io.fasta import Fasta, record_number
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.folds import read_folds
from submito_tools.io.predictions import read_predictions, write_tsv
from submito_tools.io.pssm import read_pssm
from submito_tools.profiles.collection import read_profiles
from submito_tools.records import NOT_MITOCHONDRIAL, TERMS

CHUNKS = 12
HITS_PER_PROTEIN = 20
EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "proteins.fasta"
LOCATIONS = {name: terms.uniprot_name for name, terms in TERMS.items()} | {NOT_MITOCHONDRIAL: "Cytoplasm"}


def predictions(bench: Bench, size: int) -> tuple[Cost, Path]:
    bench.weights()
    table = bench.folder / f"{size}.predictions.tsv"
    command = ("mito-predict", bench.fasta(size), "-o", table)
    return bench.timed(f"predict {size}", *command, repeats=5 if size == 1 else 1), table


def predict(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        cost, _ = predictions(bench, size)
        peer = peers.psiblast(bench, peers.psiblast_sample(bench, size), size)
        yield Row("`mito-predict`", size, cost, against(peer.cost, cost, "`psiblast`"))
        yield peer


def proteome(bench: Bench, _: Sequence[int]) -> Iterator[Row]:
    bench.weights()
    for path in bench.options.proteome:
        proteins, table = list(Fasta(path)), bench.folder / f"proteome.{path.name}.tsv"
        cost = bench.timed(f"proteome {path}", "mito-predict", path, "-o", table)
        rivals = {
            "`psiblast`": peers.psiblast(
                bench, peers.spread_by_length(proteins, bench.options.psiblast_sample), len(proteins)
            )
        }
        if bench.options.release:
            rivals["the last release"] = peers.release(bench, path, len(proteins))
        if bench.options.transformers_python:
            rivals["ESM-2 650M"] = peers.large_encoder(bench, proteins)
        yield Row(
            f"`mito-predict`, {path.name}",
            len(proteins),
            cost,
            "; ".join(against(row.cost, cost, name) for name, row in rivals.items()),
        )
        yield from rivals.values()


def threads(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    bench.weights()
    for size in sizes:
        command = ("mito-predict", bench.fasta(size), "-o", "threads.tsv", "--threads")
        one, two = (bench.timed(f"threads {size} {count}", *command, count) for count in (1, 2))
        yield Row("`mito-predict --threads 1`", size, one, f"Uses {one.cpu_seconds / one.wall_seconds:.2f} cores")
        yield Row("`mito-predict --threads 2`", size, two, f"{one.wall_seconds / two.wall_seconds:.2f}x one thread")


def _features(bench: Bench, size: int) -> Cost:
    bench.weights()
    return bench.timed(
        f"features {size}", "mito-features", bench.fasta(size), "--recipe", "svm", "-o", f"{size}.features.npz"
    )


def features(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        yield Row("`mito-features --recipe svm`", size, _features(bench, size))


def train(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        _features(bench, size)
        command = ("mito-train", f"{size}.features.npz", "--labels", bench.labels(size), "-o", f"{size}.model.zip")
        for recipe in ("svm", "default"):
            cost = bench.timed(f"train {recipe} {size}", *command, "--recipe", recipe)
            yield Row(f"`mito-train --recipe {recipe}`", size, cost)


def _profiles(bench: Bench, fasta: Path, search: str) -> tuple[Cost, Path]:
    output, cache = fasta.with_suffix(f".{search}.npz"), bench.options.cache or bench.folder / "cache"

    def run() -> Cost:
        measure("mito-pssm", "--index-only", "--db", bench.options.db, "--cache", cache)
        # A cache with the indexes but no profiles, so that every protein is searched.
        with scratch_folder() as folder:
            for kept in cache.glob("v*/*"):
                if kept.name != "profiles":
                    (folder / kept.parent.name).mkdir(exist_ok=True)
                    (folder / kept.relative_to(cache)).symlink_to(kept)
            options = ("--db", bench.options.db, "--search", search, "--cache", folder)
            return measure("mito-pssm", fasta, *options, "-o", output)

    return bench.once(f"pssm {output.name}", run), output


def pssm(bench: Bench, sizes: Sequence[int], search: str = "fast") -> Iterator[Row]:
    for size in sizes:
        sample = peers.psiblast_sample(bench, size)
        peer = peers.psiblast(bench, sample, size)
        cost, output = _profiles(bench, bench.fasta(size), search)
        ours = read_profiles(output, sample).by_sequence
        # Without hits there is no matrix.
        paths = [path for protein in sample if (path := peers.psiblast_matrix(bench, protein)).exists()]
        both = [(ours[sequence], theirs) for sequence, theirs in map(read_pssm, paths)]
        pairs = [(one.ravel().astype(float), two.ravel().astype(float)) for one, two in both if one is not None]
        note = against(peer.cost, cost, "`psiblast`")
        if pairs:
            median = statistics.median(np.corrcoef(one, two)[0, 1] for one, two in pairs)
            same = sum(np.array_equal(one, two) for one, two in pairs)
            note += f"; of {len(pairs)} matrices {same} are identical, and the median correlation is {median:.2f}"
        yield Row(f"`mito-pssm --search {search}`", size, cost, note)


def pssm_exact(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    return pssm(bench, sizes, "exact")


def deepmito(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    bench.weights()
    for size in sizes:
        cache = bench.folder / f"{size}.deepmito"
        peers.deepmito_cache(_profiles(bench, bench.fasta(size), "fast")[1], cache)
        peer = peers.deepmito(bench, size, cache)
        command = ("mito-predict", bench.fasta(size), "--model", "deepmito", "--pssm", cache, "--format", "gff3")
        for flags in (["--assume-mitochondrial"], []):
            name = " ".join(["mito-predict --model deepmito", *flags])
            cost = bench.timed(f"{name} {size}", *command, *flags)
            yield Row(f"`{name}`, given the matrices", size, cost, against(peer.cost, cost, "the released one"))
        yield peer


def cluster_cv(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        table = bench.folder / f"{size}.folds.tsv"
        command = ("mito-cluster-cv", bench.fasta(size), "--labels", bench.labels(size), "-o", table)
        cost = bench.timed(f"cluster-cv {size}", *command)
        peer, hits = peers.blastp(bench, size)
        folds = [place.fold for place in read_folds(table).values()]
        crossing = [
            folds[record_number(query)] != folds[record_number(subject)]
            for query, subject, percent in map(str.split, hits.read_text().splitlines())
            if query != subject and float(percent) / 100 > HOMOLOGY_IDENTITY
        ]
        note = f"{against(peer.cost, cost, '`blastp`')}; {sum(crossing)} of its {len(crossing):,} hits cross folds"
        yield Row("`mito-cluster-cv`", size, cost, note)
        yield peer


def dataset(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        rows = [
            (f"P{number:06}", f"SUBCELLULAR LOCATION: {LOCATIONS[name]} {{ECO:0000269}}.", protein.sequence)
            for number, (protein, name) in enumerate(zip(bench.proteins(size), bench.compartments(size), strict=True))
        ]
        download = bench.table(f"{size}.uniprot.tsv", [("Entry", "Subcellular location [CC]", "Sequence"), *rows])
        command = ("mito-dataset", download, "--fasta", "dataset.fasta", "--labels", "dataset.tsv")
        yield Row("`mito-dataset`", size, bench.timed(f"dataset {size}", *command))


def evaluate(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        command = ("mito-eval", predictions(bench, size)[1], "--labels", bench.labels(size), "-o", "metrics.tsv")
        yield Row("`mito-eval`", size, bench.timed(f"eval {size}", *command))


def report(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        page = bench.folder / f"{size}.report.html"
        command = ("mito-report", predictions(bench, size)[1], "--fasta", bench.fasta(size), "-o", page)
        cost = bench.timed(f"report {size}", *command)
        yield Row("`mito-report`", size, cost, f"A page of {page.stat().st_size / 1e6:.1f} MB")


def split(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        shutil.rmtree(bench.folder / "chunks", ignore_errors=True)
        command = ("mito-split", bench.fasta(size), "--chunks", CHUNKS, "--outdir", "chunks")
        yield Row("`mito-split`", size, bench.timed(f"split {size}", *command))


def merge(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        rows, count = list(read_predictions(predictions(bench, size)[1])), min(size, CHUNKS)
        parts = [bench.folder / "parts" / f"{number}.tsv" for number in range(count)]
        for number, part in enumerate(parts):
            with text_output(part) as stream:
                write_tsv(stream, rows[number * size // count : (number + 1) * size // count])
        command = ("mito-merge", *parts, "--fasta", bench.fasta(size), "-o", "merged.tsv")
        yield Row("`mito-merge`", size, bench.timed(f"merge {size}", *command))


def scan(bench: Bench, _: Sequence[int]) -> Iterator[Row]:
    bench.weights()
    # Of the example proteins, this one has the longest presequence.
    command = ("mito-variant", EXAMPLE, "--scan", "--protein", "SUCB1_MOUSE", "-o", "scan.tsv")
    cost = bench.timed("scan", *command)
    substitutions = len((bench.folder / "scan.tsv").read_text().splitlines()) - 1
    yield Row("`mito-variant --scan`", 1, cost, f"{substitutions:,} substitutions")


def effects(bench: Bench, size: int) -> tuple[Cost, Path, Path]:
    """The cost, the variants and their effects."""
    bench.weights()
    changes = [(protein.id, f"{protein.sequence[1:2]}2del") for protein in bench.proteins(size)]
    table, output = bench.table(f"{size}.variants.tsv", [("id", "variant"), *changes]), f"{size}.effects.tsv"
    command = ("mito-variant", bench.fasta(size), "--variants", table, "-o", output)
    return bench.timed(f"variants {size}", *command), table, bench.folder / output


def variants(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        yield Row("`mito-variant --variants`", size, effects(bench, size)[0], "One variant in each")


def annotated(bench: Bench, size: int) -> tuple[Cost, Path, Path]:
    """The cost, a table of hits, and the same with its annotation."""
    ids, rng = [protein.id for protein in bench.proteins(size)], random.Random(bench.options.seed)
    samples = [f"LFQ intensity {number}" for number in range(20)]
    rows = (
        (";".join(rng.choices(ids, k=rng.randint(1, 3))), *(str(rng.randrange(10**8)) for _ in samples))
        for _ in range(HITS_PER_PROTEIN * size)
    )
    table, output = (
        bench.table(f"{size}.hits.tsv", [("Majority protein IDs", *samples), *rows]),
        f"{size}.annotated.tsv",
    )
    command = ("mito-annotate", table, "--predictions", predictions(bench, size)[1], "-o", output)
    return bench.timed(f"annotate {size}", *command), table, bench.folder / output


def annotate(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for size in sizes:
        note = f"{HITS_PER_PROTEIN * size:,} rows, each a group of one to three"
        yield Row("`mito-annotate`", size, annotated(bench, size)[0], note)
