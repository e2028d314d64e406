"""Running the pipeline on the real engine, and comparing its results with the executables'."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT, rows

PARSERS = ("v1", "v2")
PROBABILITIES = ("p_", "score", "confidence")


def nextflow(
    folder: Path, *arguments: object, parser: str = "v2", status: int = 0, env: dict[str, str] | None = None
) -> str:
    """What the engine printed."""
    settings = {"NXF_SYNTAX_PARSER": parser, "NXF_ANSI_LOG": "false", "NXF_HOME": str(folder / ".home")}
    # As in releases from 26.04 on, the strict parser gets every parameter as a string.
    settings |= {"NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"} if parser == "v2" else {}
    done = subprocess.run(
        [os.environ.get("NEXTFLOW", "nextflow"), *map(str, arguments)],
        cwd=folder,
        env=os.environ | settings | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1200,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def pipeline(
    folder: Path, *arguments: object, parser: str = "v2", status: int = 0, env: dict[str, str] | None = None
) -> str:
    return nextflow(folder, "run", ROOT / "main.nf", *arguments, parser=parser, status=status, env=env)


def tasks(folder: Path, process: str = "") -> list[dict[str, str]]:
    """The last run's attempts at the tasks of a process, or of all."""
    return [task for task in rows(folder / "results/pipeline_info/trace.tsv") if process in task["name"]]


def published(folder: Path) -> set[str]:
    return {path.name for path in (folder / "results").iterdir()} - {"pipeline_info"}


def assert_same_table(found: Path | str, expected: Path | str) -> None:
    """Batching may move a probability in its last printed digit."""

    def cells(table: Path | str) -> list[dict[str, object]]:
        return [
            {name: float(cell) if cell and name.startswith(PROBABILITIES) else cell for name, cell in row.items()}
            for row in rows(table)
        ]

    assert cells(expected)
    assert cells(found) == [pytest.approx(row, abs=1.5e-4) for row in cells(expected)]
