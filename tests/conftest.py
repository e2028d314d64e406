import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
EXAMPLE = ROOT / "examples" / "proteins.fasta"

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


def rows(table):
    """The rows of a TSV file, or of TSV text."""
    text = table.read_text(encoding="utf-8") if isinstance(table, Path) else table
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUBMITO_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
