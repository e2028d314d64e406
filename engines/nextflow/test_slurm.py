"""Run by with-slurm, so there is a scheduler and no network."""

import os

from engines.nextflow.pipeline import assert_same_table, pipeline, tasks
from submito_tools.system import run_program
from tests.conftest import EXAMPLE, run


def test_predict_through_slurm(tmp_path):
    weights = os.environ["TEST_WEIGHTS"]
    options = ("--input", EXAMPLE, "--chunk_residues", 1500, "--weights", weights, "--queue", "batch")
    no_downloads = {"HF_HOME": str(tmp_path / "empty")}
    pipeline(tmp_path, "-profile", "slurm", *options, env=no_downloads)

    expected = run("predict", EXAMPLE, env=os.environ | {"SUBMITO_WEIGHTS": weights}).stdout
    assert_same_table(tmp_path / "results/proteins.predictions.tsv", expected)
    listed = run_program("squeue", "--noheader", "--states", "all", "--format", "%i %P %m")
    jobs = {job: request for job, *request in map(str.split, listed.splitlines())}
    assert jobs.keys() == {task["native_id"] for task in tasks(tmp_path)}
    assert [jobs[task["native_id"]] for task in tasks(tmp_path, "MITO_PREDICT")] == [["batch", "1G"]] * 3
