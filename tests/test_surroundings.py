"""Kills, full disks, missing programs and other accidents leave no partial output, process or bad cache entry."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from conftest import DATA, call, command, refusal, run

from submito_tools.io.arrays import read_arrays

DATASET = "dataset uniprot --evidence any --max-identity 1"
SEARCH = "pssm queries --db database --search exact --cache cache"
WRITERS = {
    "dataset": f"{DATASET} --fasta out/fasta --labels out/labels",
    "cluster-cv": "cluster-cv fasta --labels labels --method random -o out/folds",
    "pssm": "pssm fasta --import . --allow-missing -o out/profiles",
    "features": "features fasta --recipe recipe -o out/features",
    "train": "train features --labels labels --folds folds --oof out/oof -o out/model",
    "predict": "predict fasta --model model -o out/table",
    "eval": "eval predictions --labels labels --bootstrap 0 -o out/metrics",
    "report": "report predictions -o out/page",
    "split": "split fasta --chunks 2 --outdir out/chunks",
    "merge": "merge predictions -o out/table",
}
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]


@pytest.fixture(autouse=True)
def scratch(workspace, monkeypatch):
    shutil.copy(DATA / "queries.fasta", "queries")
    shutil.copy(DATA / "database.fasta", "database")
    (workspace / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(workspace / "tmp"))
    monkeypatch.setattr("tempfile.tempdir", None)


def leftovers():
    return [*Path().glob("out/*"), *Path().rglob("*.partial"), *Path().glob("tmp/*")]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def stand_in(workspace, monkeypatch):
    """Puts a script in a program's place, in which "$real" is the program. Gives the script."""
    (workspace / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{workspace / 'bin'}:{os.environ['PATH']}")

    def stand_in(program, script):
        path = workspace / "bin" / program
        passing = 'case $1 in -version | version) exec "$real" "$@";; esac'
        path.write_text(f"#!/bin/sh\nreal='{shutil.which(program)}'\n{passing}\n{script}\n")
        path.chmod(0o755)
        return path

    return stand_in


@contextmanager
def full_disk():
    """No file can grow past 300 bytes. Python would store truncated bytecode."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with mock.patch("sys.dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def stop(process, number):
    process.send_signal(number)
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)


def start_and_hold(line):
    """Runs a tool up to the moment when its first output is written but not yet in place."""
    script = (
        "import os, runpy, sys, time\n"
        "os.replace = lambda *names: (open('held', 'w'), time.sleep(100))\n"
        "del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    process = subprocess.Popen([sys.executable, "-c", script, *command(*line.split())], stderr=subprocess.PIPE)
    eventually(Path("held").exists)
    assert leftovers()
    return process


@pytest.mark.parametrize(
    ("tool", "number"),
    [*((tool, signal.SIGKILL) for tool in WRITERS), ("dataset", signal.SIGINT), ("split", signal.SIGTERM)],
)
def test_a_kill_while_writing_leaves_nothing(tool, number):
    stop(start_and_hold(WRITERS[tool]), number)
    eventually(lambda: not leftovers())


def test_a_kill_leaves_no_copy_of_piped_input():
    process = subprocess.Popen(command("merge", "-"), stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    eventually(lambda: list(Path().glob("tmp/*/*")))
    stop(process, signal.SIGKILL)
    eventually(lambda: not leftovers())


@pytest.mark.parametrize(
    ("program", "line", "number"),
    [
        *(("psiblast", f"{SEARCH} -o out/profiles", number) for number in SIGNALS),
        ("makeblastdb", f"{SEARCH} -o out/profiles", signal.SIGKILL),
        ("mmseqs", "pssm queries --db database --cache cache -o out/profiles", signal.SIGKILL),
        ("mmseqs", "dataset uniprot --evidence any --fasta out/fasta --labels out/labels", signal.SIGTERM),
        ("blastp", "cluster-cv fasta --labels labels -o out/folds", signal.SIGKILL),
    ],
)
def test_a_kill_while_searching_leaves_no_process_and_no_cache_entry(workspace, stand_in, program, line, number):
    # As MMseqs2 does, the program leaves its work to a process of its own.
    stand_in(program, f"sleep 100 & echo $$ $! >> '{workspace}/pids'; wait")
    process = subprocess.Popen(command(*line.split(), "--quiet", "--threads", 1), stderr=subprocess.PIPE)
    eventually(lambda: Path("pids").exists() and Path("pids").read_text())
    stop(process, number)
    eventually(lambda: not any(map(is_running, Path("pids").read_text().split())) and not leftovers())
    assert not [*Path().glob("cache/*/profiles/*/*"), *Path().glob("cache/*/indexes/mmseqs*/*")]


def test_ctrl_c_does_not_wait_for_a_busy_thread():
    script = (
        "import time; from submito_tools.cli.command import Command; from submito_tools.system import parallel_map\n"
        "work = lambda seconds: (open('held', 'w'), time.sleep(seconds))\n"
        "Command('busy', '').execute(lambda options: list(parallel_map(work, [100], 2)), [])"
    )
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    eventually(Path("held").exists)
    stop(process, signal.SIGINT)


@pytest.mark.parametrize("tool", WRITERS)
def test_a_full_disk_leaves_nothing_and_is_named(tool):
    with full_disk():
        message = call(WRITERS[tool], status=1)
    assert "out/" in message and "File too large" in message
    assert not leftovers()


def test_an_old_output_survives_a_full_disk():
    before = Path("metrics").read_bytes()
    with full_disk():
        assert "metrics: File too large" in call("merge predictions -o metrics", status=1)
    assert Path("metrics").read_bytes() == before


@pytest.mark.parametrize(
    ("program", "accident"),
    [
        ("makeblastdb", "truncate -s -9 db.psq"),
        ("makeblastdb", "truncate -s -9 db.pin"),
        ("makeblastdb", "rm db.phr"),
        ("psiblast", "rm matrix.*"),
        ("psiblast", "truncate -s 2000 matrix.*"),
    ],
)
def test_blast_exits_with_0_on_a_full_disk(stand_in, program, accident):
    script = stand_in(program, f'"$real" "$@"; {accident}')
    assert "is that disk full?" in call(f"{SEARCH} -o out/profiles", status=1)
    assert not leftovers()
    script.unlink()
    call(f"{SEARCH} -o profiles")
    assert all(matrix.any() for matrix in read_arrays(Path("profiles")).values)


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("kill -s KILL $$", 137),
        # Debian starts MMseqs2 through a script.
        ("sh -c 'kill -s KILL $$'", 137),
        # So does createindex, which hides the status too.
        ("sh -c 'kill -s KILL $$' || { echo Error: indexdb died; exit 1; }", 137),
        ("kill -s SEGV $$", 1),
    ],
)
def test_the_exit_status_shows_that_mmseqs_was_killed(stand_in, script, status):
    stand_in("mmseqs", script)
    message = call("pssm queries --db database --cache cache -o out/profiles", status=status)
    assert ("more memory" in message) == (status == 137)
    assert not leftovers()


def test_a_truncated_copy_of_the_database_is_not_indexed(stand_in):
    stand_in(
        "blastdbcmd", '"$real" "$@"; for last; do :; done; case $last in */all.fasta) truncate -s -9 "$last";; esac'
    )
    assert "is that disk full?" in call("pssm --db database --cache cache --memory 1 --index-only", status=1)
    assert not list(Path().glob("cache/*/indexes/mmseqs*/*"))


@pytest.mark.parametrize("line", ["merge predictions", "report predictions", "split --needs-of-recipe pspcp"])
def test_standard_output_that_is_closed_or_full(line):
    process = subprocess.Popen(command(*line.split()), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command(*line.split()), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "No space left" in done.stderr


@pytest.mark.parametrize(
    ("line", "package"),
    [
        (f"{SEARCH} -o out/profiles", "ncbi-blast+"),
        ("cluster-cv fasta --labels labels -o out/folds", "apt install"),
        ("dataset uniprot --evidence any --fasta out/fasta --labels out/labels", "mmseqs2"),
    ],
)
def test_a_missing_program_is_named_with_its_package(monkeypatch, line, package):
    monkeypatch.setenv("PATH", "/nonexistent")
    assert package in call(line, status=1)
    assert not leftovers()


def test_nothing_reports_its_usage(workspace, stand_in):
    stand_in("psiblast", '[ "$BLAST_USAGE_REPORT" = false ] && exec "$real" "$@"')
    call(f"{SEARCH} -o profiles")
    # With telemetry on, ONNX Runtime stores a device id in the home folder.
    (workspace / "home").mkdir()
    run("predict", "features", "--model", "model", env={"HOME": str(workspace / "home")})
    assert not list(Path("home").iterdir())


def test_no_home_folder_and_an_untouched_database_folder(workspace):
    Path("shelf").mkdir()
    database = Path("database").rename("shelf/database")
    # Nothing can be made under a file, even by root.
    environment = {"PATH": os.environ["PATH"], "HOME": str(workspace / "fasta"), "TMPDIR": os.environ["TMPDIR"]}
    done = run("pssm", "queries", "--db", database, "--search", "exact", "-o", "profiles", env=environment)
    assert "nothing is kept" in done.stderr and "0 without hits" in done.stderr
    assert list(Path("shelf").iterdir()) == [database] and not leftovers()


@pytest.mark.parametrize("line", ["merge predictions", "split fasta --chunks 1 --outdir é"])
def test_accents_in_an_ascii_locale(line):
    for name in ("predictions", "fasta"):
        Path(name).write_bytes(Path(name).read_bytes().replace(b"O82067", "protéine".encode()))
    done = run(*line.split(), env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "protéine" in (done.stdout or Path("é/chunk_00001.fasta").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("line", "inputs"),
    [
        (f"{DATASET} --sequences fasta --exclude queries --labels new --fasta", "uniprot fasta queries"),
        (f"{DATASET} --fasta new --labels", "uniprot"),
        ("cluster-cv fasta --labels labels --extra queries -o", "fasta labels queries"),
        ("pssm queries --db database -o", "queries database database.psq database.00.pin"),
        ("pssm queries --import matrices -o", "matrices/tim10"),
        ("features fasta --recipe recipe --pssm features -o", "fasta recipe features"),
        ("train features --labels labels --recipe recipe --folds folds -o", "features labels recipe folds"),
        ("train features --labels labels --folds folds --oof", "folds"),
        ("predict fasta --model model --pssm matrices -o", "fasta model matrices/tim10 link ./tmp/../fasta"),
        ("predict fasta --db database --explain", "fasta database"),
        ("eval predictions --labels labels --folds folds --model model -o", "predictions labels folds model"),
        (
            "report predictions --fasta fasta --explain features --metrics metrics -o",
            "predictions fasta features metrics",
        ),
        ("merge predictions metrics --fasta fasta -o", "predictions metrics fasta"),
    ],
    ids=lambda value: value.split()[0],
)
def test_an_output_may_not_be_an_input(line, inputs):
    Path("matrices").mkdir()
    shutil.copy(DATA.parents[1] / "tool_xml" / "test-data" / "tim10.pssm", "matrices/tim10")
    Path("link").symlink_to("fasta")
    for name in inputs.split():
        Path(name).touch()
        assert "would overwrite an input" in call(f"{line} {name}", status=2)


def test_an_output_may_not_be_standard_input_or_hold_the_input():
    with Path("predictions").open() as table:
        assert "would overwrite an input" in refusal("merge", "-", "-o", "predictions", stdin=table, status=2)
    assert "not empty" in call("split fasta --chunks 2 --outdir .", status=1)
    assert "Not a directory" in call("split fasta --chunks 2 --outdir fasta", status=1)
