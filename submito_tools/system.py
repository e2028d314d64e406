"""CPUs, threads and external programs."""

import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from submito_tools.errors import SubmitoError

Item = TypeVar("Item")
Result = TypeVar("Result")
_stopping = threading.Event()


def available_cpus() -> int:
    """The CPUs that this process may use: a scheduler often grants fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Results in order, for work that releases the GIL. A failure cancels what has not begun."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def run_program(program: str, *arguments: object, cwd: Path | None = None, stdin: str = "") -> str:
    """Run BLAST+ or MMseqs2 and return what it printed."""
    if _stopping.is_set():
        raise SubmitoError("interrupted")
    if shutil.which(program) is None:
        package = "mmseqs2" if program == "mmseqs" else "ncbi-blast+"
        raise SubmitoError(f"{program} is not on PATH; install it (Debian and Ubuntu: apt install {package})")
    done = subprocess.run(
        [program, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        # BLAST+ otherwise reports its usage over the network.
        env={**os.environ, "BLAST_USAGE_REPORT": "false"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        last_words = " ".join((done.stderr.strip() or done.stdout.strip()).splitlines()[-2:])
        raise SubmitoError(f"{program} failed with status {done.returncode}: {last_words[-400:]}")
    return done.stdout


def kill_child_processes() -> None:
    """For good: worker threads can start no more. MMseqs2 uses shell scripts, so grandchildren count too."""
    _stopping.set()
    import psutil

    for child in psutil.Process().children(recursive=True):
        try:
            child.kill()
        except psutil.NoSuchProcess:
            continue
