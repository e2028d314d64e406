"""The conda package that `make test-conda` has just built, and Nextflow's conda profile."""

import os
import sys
from pathlib import Path

from engines.nextflow.pipeline import assert_same_table, pipeline
from submito_tools import __version__
from submito_tools.system import run_program
from tests.conftest import DATA, EXAMPLE, rows, run


def test_package_predicts_and_trains(tmp_path):
    channels = ("--channel", Path(os.environ["TEST_CHANNEL"]).as_uri(), "--channel", "conda-forge")
    run_program(
        "micromamba", "create", "--yes", "--prefix", tmp_path / "env", *channels, f"submito-tools={__version__}"
    )

    def installed(tool, *arguments):
        return run_program(str(tmp_path / f"env/bin/mito-{tool}"), *arguments, cwd=tmp_path)

    assert_same_table(installed("predict", EXAMPLE), run("predict", EXAMPLE).stdout)
    (tmp_path / "variants.tsv").write_text("id\tvariant\nP04179\tp.Leu2_Gln24del\n")
    assert rows(installed("variant", EXAMPLE, "--variants", "variants.tsv"))[0]["effect"]
    (tmp_path / "plain.yaml").write_text("extends: pspcp\nfeatures: {profiles: false}\n")
    installed("features", DATA / "training.fasta", "--recipe", "plain.yaml", "-o", "features.npz")
    installed("train", "features.npz", "--labels", DATA / "training.tsv", "-o", "model.zip")
    assert len(rows(installed("predict", "features.npz", "--model", "model.zip"))) == len(rows(DATA / "training.tsv"))


def test_conda_profile_needs_no_installed_package(tmp_path):
    folders = [folder for folder in os.get_exec_path() if not Path(folder, "mito-predict").exists()]
    assert str(Path(sys.executable).parent) not in folders
    (tmp_path / "mamba.config").write_text("conda.useMicromamba = true")
    # The strict parser of Nextflow 25.04 loses the profiles when -c is given.
    options = ("-profile", "conda", "-c", "mamba.config", "--input", EXAMPLE)
    pipeline(tmp_path, *options, parser="v1", env={"PATH": ":".join(folders)})
    assert_same_table(tmp_path / "results/proteins.predictions.tsv", run("predict", EXAMPLE).stdout)
