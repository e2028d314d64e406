"""Prediction through Python, Nextflow and Galaxy, each beside one mito-predict call on the same cores."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import Bench, Row
from commands import predictions
from timing import STOPWATCH, Cost, read_cost

from submito_tools.io.files import text_output
from submito_tools.io.predictions import read_predictions

ROOT = Path(__file__).resolve().parents[1]


def _beside_the_shell(bench: Bench, what: str, size: int, cost: Cost, table: Path) -> Row:
    bare, wanted = predictions(bench, size)
    pairs = zip(read_predictions(wanted), read_predictions(table), strict=True)
    same = sum((a.id, a.compartment, a.flags) == (b.id, b.compartment, b.flags) for a, b in pairs)
    note = f"{cost.wall_seconds / bare.wall_seconds:.2f} times as long as `mito-predict`"
    return Row(what, size, cost, f"{note}; {same:,} of {size:,} calls are the same")


def api(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    program = "import sys; from submito_tools import api; api.predict(sys.argv[1]).to_csv(sys.argv[2], sep='\\t')"
    bench.weights()
    for size in sizes:
        table = bench.folder / f"{size}.api.tsv"
        command = (sys.executable, "-c", program, bench.fasta(size), table)
        cost = bench.timed(f"api {size}", *command, repeats=5 if size == 1 else 1)
        yield _beside_the_shell(bench, "Python, `api.predict`", size, cost, table)


def nextflow(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    launch = (bench.options.nextflow, "run")
    (bench.folder / "empty.nf").write_text("workflow {}\n")
    yield Row("Nextflow, an empty workflow", None, bench.timed("nextflow start", *launch, "empty.nf"))
    for size in sizes:
        options = ("--input", bench.fasta(size), "--weights", bench.weights(), "--outdir", "nextflow")
        cost = bench.timed(f"nextflow {size}", *launch, ROOT / "main.nf", *options)
        table = bench.folder / "nextflow" / f"{size}.predictions.tsv"
        yield _beside_the_shell(bench, "Nextflow, predict and report", size, cost, table)


def galaxy(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    if missing := [size for size in sizes if f"galaxy {size}" not in bench.costs]:
        _run_galaxy(bench, missing)
    for size in sizes:
        cost, table = bench.costs[f"galaxy {size}"], bench.folder / f"{size}.galaxy.tsv"
        yield _beside_the_shell(bench, "Galaxy, submito predict", size, cost, table)


def _run_galaxy(bench: Bench, sizes: Sequence[int]) -> None:
    home, scripts = bench.options.galaxy, ROOT / "engines" / "galaxy"
    shutil.copytree(bench.weights(), home / "weights", dirs_exist_ok=True)
    # Galaxy records neither CPU time nor memory of a local job, so its mito-predict is one with a stopwatch.
    wrapper, job_cost = bench.folder / "galaxy-bin" / "mito-predict", bench.folder / "galaxy-job"
    with text_output(wrapper) as stream:
        words = shlex.join([*STOPWATCH, str(job_cost), str(shutil.which("mito-predict"))])
        stream.write(f'#!/bin/sh\nexec {words} "$@"\n')
    wrapper.chmod(0o755)
    environment = {**os.environ, "PATH": f"{wrapper.parent}:{os.environ['PATH']}", "SLOTS": str(bench.cores)}
    client = (home / "client" / "bin" / "python", scripts / "time_predict.py", *map(bench.fasta, sizes))
    command = (scripts / "with-galaxy", home, *client)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for size, seconds in zip(sizes, process.stdout, strict=False):
            bench.save(f"galaxy {size}", read_cost(job_cost)._replace(wall_seconds=float(seconds)))
    if process.returncode:
        raise SystemExit(f"Galaxy failed; its logs are in {home / 'state'}")
