"""Prediction, variants and annotation through Python, Nextflow and Galaxy, each beside the bare command."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import commands
from bench import Bench, Row
from timing import STOPWATCH, Cost, read_cost

from submito_tools.io.files import text_output

ROOT = Path(__file__).resolve().parents[1]


class Job(NamedTuple):
    """One command, and its cost and table in the shell."""

    tool: str
    size: int
    shell: Cost
    table: Path
    function: str
    # In the order of the Python function's arguments, by their names in Galaxy.
    files: dict[str, Path]

    @property
    def name(self) -> str:
        return f"{self.size}.{self.tool}"


def _jobs(bench: Bench, sizes: Sequence[int]) -> Iterator[Job]:
    for size in sizes:
        fasta, (cost, predictions) = bench.fasta(size), commands.predictions(bench, size)
        yield Job("predict", size, cost, predictions, "predict", {"proteins|file": fasta})
        cost, changes, effects = commands.effects(bench, size)
        yield Job("variant", size, cost, effects, "variants", {"fasta": fasta, "task|variants": changes})
        cost, hits, annotated = commands.annotated(bench, size)
        yield Job("annotate", size, cost, annotated, "annotate", {"target|file": hits, "predictions": predictions})


def _beside_the_shell(interface: str, job: Job, cost: Cost, table: Path, shell_seconds: float = 0) -> Row:
    if len(table.read_text().splitlines()) != len(job.table.read_text().splitlines()):
        raise SystemExit(f"{table} and {job.table} have different numbers of rows")
    note = f"{cost.wall_seconds / (shell_seconds or job.shell.wall_seconds):.2f} times as long as in the shell"
    return Row(f"`mito-{job.tool}` through {interface}", job.size, cost, note)


def api(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    for job in _jobs(bench, sizes):
        table = bench.folder / f"{job.name}.api.tsv"
        call = f"api.{job.function}(*sys.argv[2:]).to_csv(sys.argv[1], sep='\\t')"
        command = (sys.executable, "-c", f"import sys; from submito_tools import api; {call}", table)
        cost = bench.timed(f"api {job.name}", *command, *job.files.values(), repeats=5 if job.size == 1 else 1)
        yield _beside_the_shell("Python", job, cost, table)


def nextflow(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    launch = (bench.options.nextflow, "run")
    (bench.folder / "empty.nf").write_text("workflow {}\n")
    yield Row("Nextflow, an empty workflow", None, bench.timed("nextflow start", *launch, "empty.nf"))
    for job in _jobs(bench, sizes):
        first, last = (list(job.files.values())[end] for end in (0, -1))
        # The pipeline annotates only with predictions of its own.
        with_prediction = job.shell.wall_seconds + commands.predictions(bench, job.size)[0].wall_seconds
        options, result, shell_seconds = {
            "predict": ((), f"{job.size}.predictions.tsv", 0),
            "variant": (("--workflow", "variant", "--variants", last), f"{job.size}.effects.tsv", 0),
            "annotate": (("--annotate", first), f"{first.stem}.annotated.tsv", with_prediction),
        }[job.tool]
        common = ("--input", bench.fasta(job.size), "--weights", bench.weights(), "--outdir", "nextflow")
        cost = bench.timed(f"nextflow {job.name}", *launch, ROOT / "main.nf", *common, *options)
        yield _beside_the_shell("Nextflow", job, cost, bench.folder / "nextflow" / result, shell_seconds)


def galaxy(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    jobs = list(_jobs(bench, sizes))
    if missing := [job for job in jobs if f"galaxy {job.name}" not in bench.costs]:
        _run_galaxy(bench, missing)
    for job in jobs:
        yield _beside_the_shell("Galaxy", job, bench.costs[f"galaxy {job.name}"], _galaxy_table(bench, job))


def _galaxy_table(bench: Bench, job: Job) -> Path:
    return bench.folder / f"{job.name}.galaxy.tsv"


def _run_galaxy(bench: Bench, jobs: Sequence[Job]) -> None:
    home, scripts = bench.options.galaxy, ROOT / "engines" / "galaxy"
    shutil.copytree(bench.weights(), home / "weights", dirs_exist_ok=True)
    # Galaxy records neither CPU time nor memory of a local job, so its executables are ones with a stopwatch.
    wrappers, job_cost = bench.folder / "galaxy-bin", bench.folder / "galaxy-job"
    for executable in {f"mito-{job.tool}" for job in jobs}:
        with text_output(wrappers / executable) as stream:
            words = shlex.join([*STOPWATCH, str(job_cost), str(shutil.which(executable))])
            stream.write(f'#!/bin/sh\nexec {words} "$@"\n')
        (wrappers / executable).chmod(0o755)
    environment = {**os.environ, "PATH": f"{wrappers}:{os.environ['PATH']}", "SLOTS": str(bench.cores)}
    requests = ({"tool": f"submito_{j.tool}", "files": j.files, "result": _galaxy_table(bench, j)} for j in jobs)
    client = (home / "client" / "bin" / "python", scripts / "time_jobs.py")
    command = (scripts / "with-galaxy", home, *client, *(json.dumps(request, default=str) for request in requests))
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for job, seconds in zip(jobs, process.stdout, strict=False):
            bench.save(f"galaxy {job.name}", read_cost(job_cost)._replace(wall_seconds=float(seconds)))
    if process.returncode:
        raise SystemExit(f"Galaxy failed; its logs are in {home / 'state'}")
