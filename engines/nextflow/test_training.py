import random

import pytest
import yaml

from engines.nextflow.pipeline import assert_same_table, pipeline, published, tasks
from submito_tools.io.fasta import Fasta
from submito_tools.system import run_program
from tests.conftest import DATA, TINY_RECIPE, rows, run

DATABASE, QUERIES = DATA / "database.fasta", DATA / "queries.fasta"


@pytest.mark.parametrize(("parser", "method", "folds"), [("v1", "homology", 2), ("v2", "holdout", 1)])
def test_train_from_uniprot_then_predict(tmp_path, parser, method, folds):
    run_program("makeblastdb", "-in", DATABASE, "-dbtype", "prot", "-out", tmp_path / "blast")
    search = ("--db", tmp_path / "blast", "--search", "exact", "--iterations", 2)
    data = ("--uniprot", DATA / "uniprot.tsv", "--evidence", "any", "--max_identity", 1, "--chunk_residues", 3000)
    options = ("--recipe", "pspcp", "--fold_count", 2, "--fold_method", method, "--seed", 3)
    pipeline(tmp_path, "--workflow", "train", *data, *options, *search, parser=parser)

    results = tmp_path / "results"
    dataset = {f"dataset.{kind}" for kind in ("fasta", "labels.tsv", "folds.tsv")}
    assert published(tmp_path) == dataset | {
        f"pspcp.{k}" for k in ("model.zip", "oof.tsv", "metrics.tsv", "report.html")
    }
    counts = {"MITO_INDEX": 1, "MITO_PSSM": 2, "TRAIN_FOLD": folds, "MITO_WEIGHTS": 0}
    assert {name: len(tasks(tmp_path, name)) for name in counts} == counts
    versions = yaml.safe_load((results / "pipeline_info/versions.yml").read_text())
    assert versions["blast"] in run_program("blastp", "-version")
    assert versions["mmseqs2"] == run_program("mmseqs", "version").strip()

    # The same steps in the shell.
    fasta, labels = results / "dataset.fasta", ("--labels", results / "dataset.labels.tsv", "--seed", 3)
    table = results / "dataset.folds.tsv"
    assert table.read_text() == run("cluster-cv", fasta, *labels, "-k", 2, "--method", method).stdout
    run("pssm", fasta, *search, "--cache", tmp_path / "cache", "-o", "p.npz", cwd=tmp_path)
    run("features", fasta, "--recipe", "pspcp", "--pssm", "p.npz", "-o", "f.npz", cwd=tmp_path)
    run("train", "f.npz", *labels, "--folds", table, "--oof", "oof.tsv", cwd=tmp_path)
    assert_same_table(results / "pspcp.oof.tsv", tmp_path / "oof.tsv")
    metrics = run("eval", tmp_path / "oof.tsv", *labels, "--folds", table).stdout
    assert (results / "pspcp.metrics.tsv").read_text() == metrics

    model = ("--model", results / "pspcp.model.zip")
    pipeline(tmp_path, "--input", QUERIES, *model, *search, "--chunk_residues", 400, parser=parser)
    expected = run("predict", QUERIES, *model, *search, "--cache", tmp_path / "cache").stdout
    assert_same_table(results / "queries.predictions.tsv", expected)


@pytest.mark.parametrize(("parser", "search", "given"), [("v1", "exact", True), ("v2", "fast", False)])
def test_benchmark_shares_folds_and_profiles(tmp_path, parser, search, given):
    (tmp_path / "my recipe.yaml").write_text("extends: pspcp\nmodel: {lags: 2}\n")
    (tmp_path / "plain.yaml").write_text("extends: svm\nscreen: null\n")
    tested, last = (DATA / "training.fasta").read_text().rsplit(">", 1)
    (tmp_path / "tested.fasta").write_text(tested)
    (tmp_path / "extra.fasta").write_text(f">{last}")
    data = ("--input", "tested.fasta", "--extra", "extra.fasta", "--labels", DATA / "training.tsv", "--by", "size")
    options = ("--recipes", "plain.yaml,pspcp,my recipe.yaml", "--fold_count", 2, "--folds_per_task", 2)
    folds = tmp_path / "results/dataset.folds.tsv"
    if given:
        folds = tmp_path / "folds.tsv"
        run("cluster-cv", *data[1:6], "-k", 2, "-o", folds, cwd=tmp_path)
        options += ("--folds", folds)
    pipeline(tmp_path, "--workflow", "benchmark", *data, *options, "--db", DATABASE, "--search", search, parser=parser)

    results = tmp_path / "results"
    counts = {"MITO_CLUSTER_CV": 1 - given, "MITO_INDEX": 1, "MITO_WEIGHTS": 1, "MITO_PSSM": 2, "TRAIN_FOLD": 3}
    assert {name: len(tasks(tmp_path, name)) for name in counts} == counts
    ids = [row["id"] for row in rows(folds) if row["fold"]]
    assert len(ids) == tested.count(">")
    report = (results / "benchmark.report.html").read_text()
    for recipe in ("plain", "pspcp", "my_recipe"):
        assert [row["id"] for row in rows(results / f"{recipe}.oof.tsv")] == ids
        assert {row["group"] for row in rows(results / f"{recipe}.metrics.tsv")} == {"all", "small", "large"}
        assert recipe in report
    assert rows(results / "pspcp.oof.tsv")[0]["score"] != rows(results / "my_recipe.oof.tsv")[0]["score"]
    # Searches that wrote into the shared index would spoil -resume.
    (index,) = (tmp_path / "work").glob(tasks(tmp_path, "MITO_INDEX")[0]["hash"] + "*/index")
    assert not list(index.rglob("*.npy"))


def test_dataset_and_fold_options_reach_the_commands(tmp_path):
    first, second = (DATA / "training.fasta").read_text().split(">")[1:3]
    (tmp_path / "left out.fasta").write_text(f">{first}")
    (tmp_path / "current.fasta").write_text(f">{second.strip()}AAAA\n")
    (tmp_path / "tiny.yaml").write_text(TINY_RECIPE)
    switches = ("--vet-go", "--keep-lookalikes", "--keep-unlocated", "--thin-only-go", "--keep-dual")
    files = ("--exclude", "left out.fasta", "--proteomes", "current.fasta", "--sequences", QUERIES)
    selection = ("--evidence", "any", "--max-identity", 1, "--max-negatives", 3, *switches, *files)
    parameters = [f"--{word[2:].replace('-', '_')}" if str(word).startswith("--") else word for word in selection]
    training = ("--workflow", "train", "--recipe", "tiny.yaml", "--fold_count", 2, "--bootstrap", 0)
    pipeline(tmp_path, *training, "--uniprot", DATA / "uniprot.tsv", *parameters, "--save_hits")

    results = tmp_path / "results"
    run("dataset", DATA / "uniprot.tsv", *selection, "--fasta", "shell.fasta", "--labels", "shell.tsv", cwd=tmp_path)
    assert (results / "dataset.fasta").read_text() == (tmp_path / "shell.fasta").read_text()
    assert "AAAA\n" in (tmp_path / "shell.fasta").read_text()

    # Again, on the first run's folds and hits, and compared with its predictions.
    first_run = results.rename(tmp_path / "first")
    data = ("--input", first_run / "dataset.fasta", "--labels", first_run / "dataset.labels.tsv", "--seed", 5)
    saved = ("--keep_folds", first_run / "dataset.folds.tsv", "--hits", first_run / "dataset.hits.tsv")
    pipeline(tmp_path, *training, *data, *saved, "--compare", first_run / "tiny.oof.tsv", parser="v1")
    assert rows(results / "dataset.folds.tsv") == rows(first_run / "dataset.folds.tsv")
    assert "difference_accuracy" in {row["metric"] for row in rows(results / "tiny.metrics.tsv")}


def test_the_default_recipe_trains_all_folds_in_one_task(tmp_path):
    # Made-up segments, on enough proteins for a membrane head. Only the wiring is judged.
    tested = [(row["id"], row["compartment"]) for row in rows(DATA / "training.tsv")]
    extra = [(f"extra{number}", protein.sequence) for number, protein in enumerate(Fasta(DATABASE))]
    labels = enumerate(tested + [(name, "unlocated") for name, _ in extra])
    table = "".join(f"{name}\t{place}\t{'helix:2-15' if n % 2 else 'none'}\n" for n, (name, place) in labels)
    (tmp_path / "labels.tsv").write_text(f"id\tcompartment\tsegments\n{table}")
    # Shuffled, so that they are no one's homologues and every fold may learn from them.
    shuffled = (f">{name}\n{''.join(random.Random(name).sample(text, len(text)))}\n" for name, text in extra)
    (tmp_path / "extra.fasta").write_text("".join(shuffled))
    (tmp_path / "quick.yaml").write_text("extends: default\nmodel: {members: 2, membrane: {epochs: 1, most_steps: 2}}")
    run("predict", "--fetch-weights", tmp_path / "weights")
    data = ("--input", DATA / "training.fasta", "--extra", "extra.fasta", "--labels", "labels.tsv")
    options = ("--recipe", "quick.yaml", "--fold_count", 2, "--regions", "--share_heads", "--oof_organism")
    no_downloads = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    pipeline(tmp_path, "--workflow", "train", *data, *options, "--weights", "weights", env=no_downloads)

    results = tmp_path / "results"
    assert len(tasks(tmp_path, "TRAIN_FOLD")) == 1
    assert len(rows(results / "quick.oof.tsv")) == len(rows(results / "quick.oof.organism.tsv")) == len(tested)
    assert "helix_recall" in {row["metric"] for row in rows(results / "quick.metrics.tsv")}
    assert {"quick.oof.regions.tsv", "quick.model.zip", "quick.report.html"} <= published(tmp_path)
