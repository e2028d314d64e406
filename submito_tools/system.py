"""Threads and external programs."""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from submito_tools.errors import KilledError, SubmitoError

Item = TypeVar("Item")
Result = TypeVar("Result")
_stopping = threading.Event()
_program_groups: set[int] = set()


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Results in order, for work that releases the GIL. A failure cancels what has not begun."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def afterwards(script: str, *arguments: object) -> Iterator[int | None]:
    """Run a shell script when the block ends or this process dies, even of SIGKILL. Gives its process group."""
    if os.name != "posix":
        yield None
        return
    # The shell waits for its input to close. In a group of its own, it outlives a signal to ours.
    shell = ["/bin/sh", "-c", f"trap '' HUP INT TERM; read _; {script}", "submito", *map(str, arguments)]
    silent = subprocess.DEVNULL
    with subprocess.Popen(shell, stdin=subprocess.PIPE, stdout=silent, stderr=silent, process_group=0) as waiting:
        yield waiting.pid


def run_program(program: str, *arguments: object, cwd: Path | None = None, stdin: str = "") -> str:
    """Run BLAST+ or MMseqs2 and return what it printed."""
    if shutil.which(program) is None:
        package = "mmseqs2" if program == "mmseqs" else "ncbi-blast+"
        raise SubmitoError(f"{program} is not on PATH; install it (Debian and Ubuntu: apt install {package})")
    # MMseqs2 uses shell scripts, so it is a whole group of processes that must not outlive us.
    with (
        afterwards("kill -s KILL 0") as group,
        subprocess.Popen(
            [program, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=cwd,
            # BLAST+ otherwise reports its usage over the network.
            env={**os.environ, "BLAST_USAGE_REPORT": "false"},
            encoding="utf-8",
            errors="replace",
            process_group=group,
        ) as process,
        _stoppable(group),
    ):
        output, messages = process.communicate(stdin)
    if process.returncode:
        last_words = " ".join((messages.strip() or output.strip()).splitlines()[-2:])
        number = _fatal_signal(process.returncode, messages)
        # A crash, as on a damaged database, would only repeat.
        if number in (signal.SIGKILL, signal.SIGTERM, signal.SIGXCPU):
            raise KilledError(program, number, last_words[-400:])
        ending = signal.strsignal(number) if number else f"status {process.returncode}"
        raise SubmitoError(f"{program} failed ({ending}): {last_words[-400:]}".rstrip(": "))
    return output


def _fatal_signal(status: int, messages: str) -> int:
    """The signal that ended a program, or 0. A shell script around it makes that a status, or only mentions it."""
    if status < 0:
        return -status
    if status - 128 in signal.valid_signals():
        return status - 128
    return signal.SIGKILL if re.search(r"\bKilled\b", messages) else 0


@contextmanager
def _stoppable(group: int | None) -> Iterator[None]:
    groups = {group} if group else set()
    _program_groups.update(groups)
    try:
        if _stopping.is_set():
            kill_programs()
        yield
    finally:
        _program_groups.difference_update(groups)


def kill_programs() -> None:
    """For good: one that a worker thread starts later is killed at once."""
    _stopping.set()
    for group in list(_program_groups):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
