"""What a whole process costs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from submito_tools.io.files import scratch_folder

STOPWATCH = (sys.executable, "-I", "-S", str(Path(__file__).resolve().with_name("stopwatch.py")))


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def read_cost(path: Path) -> Cost:
    return Cost(*map(float, path.read_text().split()))


def measure(*command: object, cwd: Path | None = None) -> Cost:
    words = list(map(str, command))
    with scratch_folder() as folder:
        done = subprocess.run(
            [*STOPWATCH, folder / "cost", *words],
            cwd=cwd,
            env={**os.environ, "BLAST_USAGE_REPORT": "false"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        if done.returncode:
            raise SystemExit(f"{done.stdout[-2000:]}\nfailed: {shlex.join(words)}")
        return read_cost(folder / "cost")
