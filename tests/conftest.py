import csv
import importlib
import io
import logging
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
EXAMPLE = ROOT / "examples" / "proteins.fasta"
TINY_RECIPE = """\
name: tiny
features: {kind: pspcp, profiles: false, max_lag: 2}
model:
  kind: pspcp_svm
  cost: 8
  gamma: 0.125
  weight: 0.15
  lags: 2
  inner_folds: 0
"""

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def command(tool, *arguments):
    """The installed executable mito-<tool>."""
    return [str(Path(sys.executable).with_name(f"mito-{tool}")), *map(str, arguments)]


def run(tool, *arguments, status=0, **options):
    done = subprocess.run(command(tool, *arguments), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(tool, *arguments, status=1, **options):
    """The one line with which a tool turns the arguments down."""
    done = run(tool, *arguments, "--quiet", status=status, **options)
    assert done.stdout == ""
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def call(line, status=0):
    """Run `mito-<line>` in this process, which spares its start-up. Gives the error, which must be one line."""
    tool, *arguments = line.split()
    module = importlib.import_module("submito_tools.cli." + {"eval": "evaluate"}.get(tool, tool.replace("-", "_")))
    messages, log = io.StringIO(), logging.getLogger("submito_tools")
    with (
        mock.patch("signal.signal"),
        mock.patch.dict("os.environ"),
        mock.patch.multiple(log, handlers=[logging.StreamHandler(messages)], propagate=False),
        redirect_stderr(messages),
    ):
        try:
            ended = module.main([*arguments, "--quiet"])
        except SystemExit as stop:
            ended = stop.code
    assert (ended, messages.getvalue().count("\n")) == (status, bool(status)), messages.getvalue()
    return messages.getvalue()


def rows(table):
    """The rows of a TSV file, or of TSV text."""
    text = table.read_text(encoding="utf-8") if isinstance(table, Path) else table
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUBMITO_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with one file of every kind, from a recipe that needs neither weights nor profiles."""
    folder = tmp_path_factory.mktemp("tiny")
    shutil.copy(DATA / "training.fasta", folder / "fasta")
    shutil.copy(DATA / "training.tsv", folder / "labels")
    shutil.copy(DATA / "uniprot.tsv", folder / "uniprot")
    (folder / "recipe").write_text(TINY_RECIPE)
    with chdir(folder):
        call("features fasta --recipe recipe -o features")
        call("cluster-cv fasta --labels labels --method random -k 2 -o folds")
        call("train features --labels labels --folds folds --oof predictions -o model")
        call("eval predictions --labels labels --bootstrap 10 -o metrics")
    return folder


@pytest.fixture
def workspace(tiny, tmp_path):
    """The working folder, with copies of the tiny files."""
    with chdir(shutil.copytree(tiny, tmp_path / "work space")):
        yield Path.cwd()
