"""The pipeline searches the database that mito-pssm would, and retries when MMseqs2 is killed."""

import os
import shutil

import pytest

from engines.nextflow.pipeline import assert_same_table, pipeline, tasks
from submito_tools.system import run_program
from tests.conftest import DATA, rows, run

DATABASE, QUERIES = DATA / "database.fasta", DATA / "queries.fasta"
MODEL = ("--model", "pspcp", "--search", "exact")
UNRELATED = ">unrelated\n" + "MWHWCYPWMHCWYHPCMWYHCPWHMYCWEFILPQ\n" * 3
TABLE = "results/queries.predictions.tsv"


def makeblastdb(fasta, name):
    run_program("makeblastdb", "-dbtype", "prot", "-title", "db", "-out", name, stdin=fasta)


@pytest.mark.parametrize("model", ["deepmito", "pspcp"])
def test_a_published_method_equals_the_command_line(tmp_path, model):
    options = ("--model", model, "--db", DATABASE)
    pipeline(tmp_path, "--input", QUERIES, *options)
    assert_same_table(tmp_path / TABLE, run("predict", QUERIES, *options).stdout)
    assert all(row["model"].startswith(model) and "no_profile" not in row["flags"] for row in rows(tmp_path / TABLE))


def test_an_alias_in_blastdb_whose_volume_then_changes(tmp_path):
    (tmp_path / "aliases").mkdir()
    makeblastdb(DATABASE.read_text(), tmp_path / "volume")
    alias = ("-dblist", "../volume", "-dbtype", "prot", "-out", "all", "-title", "all")
    run_program("blastdb_aliastool", *alias, cwd=tmp_path / "aliases")
    options = ("--input", QUERIES, *MODEL, "--db", "all")
    environment = {"BLASTDB": str(tmp_path / "aliases")}
    pipeline(tmp_path, *options, env=environment)
    assert_same_table(tmp_path / TABLE, run("predict", QUERIES, *MODEL, "--db", DATABASE).stdout)

    pipeline(tmp_path, *options, "-resume", env=environment)
    assert [task["status"] for task in tasks(tmp_path, "MITO_PSSM")] == ["CACHED"]
    makeblastdb(UNRELATED, tmp_path / "volume")
    run_program("blastdb_aliastool", *alias, cwd=tmp_path / "aliases")
    pipeline(tmp_path, *options, "-resume", env=environment)
    assert all("no_profile" in row["flags"] for row in rows(tmp_path / TABLE))


def test_a_stale_index_beside_the_fasta_file(tmp_path):
    makeblastdb(UNRELATED, tmp_path / "it's.fa")
    shutil.copy(DATABASE, tmp_path / "it's.fa")
    pipeline(tmp_path, "--input", QUERIES, *MODEL, "--db", "it's.fa", parser="v1")
    assert_same_table(tmp_path / TABLE, run("predict", QUERIES, *MODEL, "--db", DATABASE).stdout)


def test_an_alias_by_its_path_and_a_killed_mmseqs(tmp_path):
    makeblastdb(DATABASE.read_text(), tmp_path / "volume")
    alias = ("-dblist", "volume", "-dbtype", "prot", "-out", "all", "-title", "all")
    run_program("blastdb_aliastool", *alias, cwd=tmp_path)
    killer = tmp_path / "killer/mmseqs"
    killer.parent.mkdir()
    killer.write_text(
        f'#!/bin/sh\n[ "$1" = prefilter ] && mkdir "{tmp_path}/killed" && kill -s KILL $$\n'
        f'echo "$@" >> "{tmp_path}/calls"\nexec "{shutil.which("mmseqs")}" "$@"\n'
    )
    killer.chmod(0o755)
    (tmp_path / "small.config").write_text(
        "process { withLabel: process_search { memory = { 1.GB + 50.MB * task.attempt } } }"
    )
    options = ("--input", QUERIES, "--model", "pspcp", "--db", "all", "-c", "small.config")
    pipeline(tmp_path, *options, env={"PATH": f"{killer.parent}:{os.environ['PATH']}"})
    assert [task["exit"] for task in tasks(tmp_path, "MITO_PSSM")] == ["137", "0"]
    assert "--split-memory-limit 1100M" in (tmp_path / "calls").read_text()
    assert not any("no_profile" in row["flags"] for row in rows(tmp_path / TABLE))
