"""What the benchmarks share: timing a whole process, and the plain PSI-BLAST that DeepMito runs."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from submito_tools.io.fasta import Protein
from submito_tools.io.files import scratch_folder
from submito_tools.system import run_program


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.wall_seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.peak_megabytes:.0f} MB"


def measure(*command: object) -> Cost:
    start = time.perf_counter()
    environment = {**os.environ, "BLAST_USAGE_REPORT": "false"}
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def blast_database(fasta: Path, folder: Path) -> Path:
    """Indexing is not timed."""
    run_program("makeblastdb", "-in", fasta.resolve(), "-dbtype", "prot", "-out", folder / "db")
    return folder / "db"


def plain_psiblast(protein: Protein, database: Path, matrix: Path) -> Cost:
    """Three rounds, with the released DeepMito's settings."""
    with scratch_folder() as folder:
        (folder / "query").write_text(f">query\n{protein.sequence}\n")
        search = ("-db", database, "-num_iterations", 3, "-evalue", 0.001, "-num_alignments", 5000)
        return measure("psiblast", "-query", folder / "query", *search, "-out_ascii_pssm", matrix)


def spread_by_length(proteins: Sequence[Protein], count: int) -> list[Protein]:
    """The middle protein of each of `count` equal slices by length: search time depends mostly on length."""
    ranked = sorted(proteins, key=lambda protein: len(protein.sequence))
    return [ranked[int((part + 0.5) * len(ranked) / count)] for part in range(count)]
