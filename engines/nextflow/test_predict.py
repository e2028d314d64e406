import gzip
import json
import os
import shutil
from collections import Counter

import numpy as np
import pytest
import yaml

from engines.nextflow.pipeline import PARSERS, assert_same_table, pipeline, published, tasks
from submito_tools import __version__
from submito_tools.io.fasta import Fasta
from tests.conftest import DATA, EXAMPLE, command, rows, run

THREE_CHUNKS = ("--input", DATA / "training.fasta", "--chunk_residues", 2000)


@pytest.mark.parametrize("parser", PARSERS)
def test_chunks_equal_one_call(tmp_path, parser):
    awkward = tmp_path / "in put" / '-it\'s "$(touch INJECTED)" `touch INJECTED`; &.fa.gz'
    awkward.parent.mkdir()
    proteins = (DATA / "queries.fasta").read_text()
    # The repeated ids fall in different chunks.
    awkward.write_bytes(
        gzip.compress(f"{proteins}>dna\n{'ACGT' * 20}\n>empty\n>stop\n{'MLSRAVKE' * 3}*MKTAY\n{proteins}".encode())
    )
    sample = "_it_s____touch_INJECTED____touch_INJECTED____"
    options = ("--chunk_residues", 400, "--mito_threshold", 0.2, "--assume_mitochondrial", "false", "--no_first_pass")
    outputs = ("--explain", "--gff3", "--json", "--regions", "--regions_gff3", "--mature")
    pipeline(tmp_path, "--input", awkward, *options, "--organism", "non-plant", *outputs, parser=parser)

    results = tmp_path / "results"
    kinds = ("predictions.tsv", "predictions.gff3", "predictions.json", "explain.npz", "report.html")
    kinds += ("regions.tsv", "regions.gff3", "mature.fasta")
    assert published(tmp_path) == {f"{sample}.{kind}" for kind in kinds}
    assert len(tasks(tmp_path, "MITO_PREDICT")) > 1
    assert len(tasks(tmp_path, "MITO_WEIGHTS")) == 1
    assert not list(tmp_path.rglob("INJECTED"))

    options = ("--mito-threshold", 0.2, "--no-first-pass", "--organism", "non-plant")
    outputs = ("--explain", "one.npz", "--regions", "regions.tsv", "--mature", "mature.fasta")
    expected = run("predict", awkward, *options, *outputs, cwd=tmp_path).stdout
    assert_same_table(results / f"{sample}.regions.tsv", tmp_path / "regions.tsv")
    assert (results / f"{sample}.regions.gff3").read_text().count("\n") == 1 + len(rows(tmp_path / "regions.tsv"))
    assert (results / f"{sample}.mature.fasta").read_text() == (tmp_path / "mature.fasta").read_text()
    assert_same_table(results / f"{sample}.predictions.tsv", expected)
    assert "duplicate_id" in expected
    ids = [row["id"] for row in rows(expected)]
    assert [entry["accession"] for entry in json.loads((results / f"{sample}.predictions.json").read_text())] == ids
    assert len((results / f"{sample}.predictions.gff3").read_text().splitlines()) == 1 + len(ids)
    with np.load(results / f"{sample}.explain.npz") as merged, np.load(tmp_path / "one.npz") as whole:
        np.testing.assert_allclose(merged["values"], whole["values"], rtol=0.01, atol=0.001)
    assert ids[0] in (results / f"{sample}.report.html").read_text()
    versions = yaml.safe_load((results / "pipeline_info/versions.yml").read_text())
    assert versions["submito-tools"] == versions["pipeline"] == __version__


def test_sample_sheet(tmp_path):
    (tmp_path / "sheets").mkdir()
    shutil.copy(DATA / "queries.fasta", tmp_path / "sheets/a, b.fasta")
    sheet = f'\ufeffsample,fasta\r\n007,"a, b.fasta"\r\n\r\nexample,{EXAMPLE}\r\n'
    (tmp_path / "sheets/samples.csv").write_text(sheet, encoding="utf-8")
    pipeline(tmp_path, "--input", "sheets/samples.csv", "--chunk_residues", 2000, "--assume_mitochondrial")
    for sample, fasta in {"007": DATA / "queries.fasta", "example": EXAMPLE}.items():
        expected = run("predict", fasta, "--assume-mitochondrial").stdout
        assert_same_table(tmp_path / f"results/{sample}.predictions.tsv", expected)
    assert len(tasks(tmp_path, "MITO_WEIGHTS")) == 1


def test_a_table_of_sequences_annotates_hits(tmp_path):
    records = "".join(f"{protein.id},{protein.sequence}\n" for protein in Fasta(EXAMPLE))
    (tmp_path / "human.csv").write_text(f"id,Sequence\n{records}")
    heading = "prey's $(touch INJECTED)"
    (tmp_path / "my hits.csv").write_text(f"bait,{heading}\nP62805,O75390\nP62805,P02768\n")
    annotation = ("--annotate", "my hits.csv", "--column", heading, "--enrichment")
    pipeline(tmp_path, "--input", "human.csv", "--no_relatives", *annotation)

    results = tmp_path / "results"
    table = results / "human.predictions.tsv"
    assert_same_table(table, run("predict", EXAMPLE, "--no-relatives").stdout)
    options = ("--predictions", table, "--column", heading, "--enrichment", "enrichment.tsv")
    assert (results / "my_hits.annotated.csv").read_text() == run(
        "annotate", "my hits.csv", *options, cwd=tmp_path
    ).stdout
    assert (results / "my_hits.enrichment.tsv").read_text() == (tmp_path / "enrichment.tsv").read_text()
    assert not list(tmp_path.rglob("INJECTED"))


@pytest.mark.parametrize("parser", PARSERS)
def test_resume_repeats_only_unfinished_work(tmp_path, parser):
    killer = tmp_path / "killer/mito-predict"
    killer.parent.mkdir()
    killer.write_text(
        '#!/bin/bash\n[[ $1 == *chunk_00002* ]] && limit="timeout -s KILL 0.05"\n'
        f'exec $limit "{command("predict")[0]}" "$@"\n'
    )
    killer.chmod(0o755)
    pipeline(tmp_path, *THREE_CHUNKS, parser=parser, status=1, env={"PATH": f"{killer.parent}:{os.environ['PATH']}"})
    attempts = [(task["exit"], task["memory"]) for task in tasks(tmp_path, "chunk_00002")]
    assert attempts == [("137", "1 GB"), ("137", "2 GB"), ("137", "3 GB")]
    assert published(tmp_path) == set()
    finished = {task["name"] for task in tasks(tmp_path) if task["status"] == "COMPLETED"}
    assert any("MITO_PREDICT" in name for name in finished)

    pipeline(tmp_path, *THREE_CHUNKS, "-resume", parser=parser)
    assert {task["name"] for task in tasks(tmp_path) if task["status"] == "CACHED"} == finished
    table = tmp_path / "results/training.predictions.tsv"
    assert_same_table(table, run("predict", DATA / "training.fasta").stdout)

    # A changed option must not be answered from the cache. Early strict parsers leave task.ext out of its key.
    printed = pipeline(tmp_path, *THREE_CHUNKS, "-resume", "--assume_mitochondrial", parser=parser)
    repeated = Counter(task["status"] for task in tasks(tmp_path, "MITO_PREDICT")) == {"COMPLETED": 3}
    warned = "does not notice changed options" in printed
    assert repeated or (parser == "v2" and warned)


def test_bad_chunk_fails_with_the_tools_message(tmp_path):
    damage = "process { withName: MITO_SPLIT { afterScript = 'echo MK% >> chunks/chunk_00002.fasta' } }"
    (tmp_path / "damage.config").write_text(damage)
    printed = pipeline(tmp_path, *THREE_CHUNKS, "-c", "damage.config", status=1)
    assert "mito-predict: error: input/chunk_00002.fasta, line" in printed
    assert "'%' is not an amino acid" in printed
    assert len(tasks(tmp_path, "chunk_00002")) == 1
    assert published(tmp_path) == set()


def test_bad_input_fails_before_any_prediction(tmp_path):
    (tmp_path / "late.fasta").write_text(EXAMPLE.read_text() + "MK%\n")
    assert "mito-split: error: input/late.fasta, line" in pipeline(tmp_path, "--input", "late.fasta", status=1)
    assert tasks(tmp_path, "MITO_PREDICT") == []
