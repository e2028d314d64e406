"""What every executable shares: common options, path checks, messages and exit status."""

import argparse
import functools
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from submito_tools import __version__
from submito_tools.console import log
from submito_tools.errors import SubmitoError, UsageError
from submito_tools.resources import available_cpus
from submito_tools.system import kill_programs

_SECONDS_TO_UNWIND = 3
_BLAST_SUFFIX = r"(\.\d+)?\.p(al|db|hr|in|js|og|os|ot|sq|tf|to)"


def input_path(text: str) -> Path:
    """The type of an option that names a file to read. No output may overwrite it."""
    return Path(text)


def input_name(text: str) -> str:
    """A shipped recipe or model, or the path of one."""
    return text


def output_path(text: str) -> Path:
    """The type of an option that names a file to write. It is checked before any work."""
    return Path(text)


def bounded(kind: Callable[[str], Any], low: float, high: float = float("inf")) -> Callable[[str], Any]:
    """The type of an option that is a number between two limits."""

    def number(text: str) -> Any:
        value = kind(text)
        if not low <= value <= high:
            limits = f"at least {low:g}" if high == float("inf") else f"between {low:g} and {high:g}"
            raise argparse.ArgumentTypeError(f"must be {limits}")
        return value

    return number


class Command(argparse.ArgumentParser):
    """The parser of one executable, with the options and the error handling that all of them share."""

    def __init__(self, name: str, description: str | None, *, threads: bool = True, seed: bool = False) -> None:
        super().__init__(prog=name, description=description, allow_abbrev=False)
        # Which of the three types made each parsed value, by the value's identity.
        self._typed: dict[int, tuple[object, object]] = {}
        for kind in (input_path, input_name, output_path):
            self.register("type", kind, functools.partial(self._parse_path, kind))
        common = self.add_argument_group("common options")
        common.add_argument("--version", action="version", version=f"{name} {__version__}")
        common.add_argument("--quiet", action="store_true", help="print only errors")
        if threads:
            common.add_argument(
                "--threads",
                type=bounded(int, 1),
                default=available_cpus(),
                help="CPUs to use (default: all granted)",
            )
        if seed:
            common.add_argument("--seed", type=bounded(int, 0, 2**31), default=0, help="random seed (default: 0)")

    def add_output(self, what: str, *, binary: bool = False) -> None:
        """Add -o. Text goes to standard output unless it is given; a binary file needs it."""
        help_text = what if binary else f"{what} (default: standard output)"
        self.add_argument("-o", "--output", type=output_path, required=binary, default="-", help=help_text)

    def error(self, message: str) -> NoReturn:
        """Exit with one line and the status for bad usage."""
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")

    def execute(self, run: Callable[[argparse.Namespace], None], argv: Sequence[str] | None) -> int:
        """Parse the arguments, run, and turn an expected failure into one line and an exit status."""
        options = self.parse_args(argv)
        logging.basicConfig(format=f"{self.prog}: %(message)s")
        log.setLevel(logging.ERROR if options.quiet else logging.INFO)
        # Our own threads share out the work; pools inside the numerical libraries would only oversubscribe.
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, _stop)
        try:
            self._check_paths(options)
            run(options)
            sys.stdout.flush()
        except UsageError as error:
            self.error(str(error))
        except BrokenPipeError:
            # The reader has what it wanted.
            _abandon_standard_output()
            return 128 + signal.SIGPIPE
        except (SubmitoError, OSError, MemoryError) as error:
            log.error("error: %s", " ".join(_describe(error).splitlines()))
            _abandon_standard_output()
            return error.exit_status if isinstance(error, SubmitoError) else 1
        return 0

    def _parse_path(self, kind: Callable[[str], object], text: str) -> object:
        value = kind(text)
        self._typed[id(value)] = value, kind
        return value

    def _paths(self, options: argparse.Namespace, *kinds: Callable[[str], object]) -> list[Path]:
        """The paths of these types among the options; one that a repeated option replaced is no longer there."""
        values = [item for value in vars(options).values() for item in (value if isinstance(value, list) else [value])]
        return [Path(value) for value in values if id(value) in self._typed and self._typed[id(value)][1] in kinds]

    def _check_paths(self, options: argparse.Namespace) -> None:
        """Find out now, not after an hour's work, that an output cannot or must not be written."""
        from submito_tools.io.files import is_stream, named_descriptor

        inputs, outputs = self._paths(options, input_path, input_name), self._paths(options, output_path)
        if max(inputs.count(Path("-")), outputs.count(Path("-"))) > 1:
            raise UsageError("only one input and one output can be '-'")
        files = [path for path in outputs if path != Path("-") and not path.is_char_device()]
        if len({path.resolve() for path in files}) < len(files):
            raise UsageError("two outputs have the same name")
        for output in files:
            # Later, that number could belong to one of our own files.
            if named_descriptor(output) is not None and not output.exists():
                raise SubmitoError(f"cannot write {output}: that descriptor is not open")
            if output.exists() and any(_is_read(output, source) for source in inputs):
                raise UsageError(f"the output {output} would overwrite an input")
            if output.is_dir():
                raise SubmitoError(f"{output} is a folder; name a file to write")
            folder = next(parent for parent in output.resolve().parents if parent.exists())
            if not is_stream(output) and not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise SubmitoError(f"cannot write {output}: {folder} is not a writable folder")


def _is_read(file: Path, source: Path) -> bool:
    """Whether an existing file is this input, or a part of it."""
    if source == Path("-"):
        return os.path.samestat(os.fstat(0), file.stat())
    # A sequence typed in place of a file name may be too long even to look for.
    if len(source.name) > 255:
        return False
    if source.is_dir():
        from submito_tools.io.pssm import is_matrix

        return file.is_file() and file.resolve().is_relative_to(source.resolve()) and is_matrix(file)
    in_database = re.fullmatch(re.escape(str(source.resolve())) + _BLAST_SUFFIX, str(file.resolve()))
    return bool(in_database) or (source.exists() and source.samefile(file))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return "out of memory; give the job more, or split its input" if isinstance(error, MemoryError) else str(error)


def _abandon_standard_output() -> None:
    """If it cannot be written, Python would complain again when it flushes at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, _frame: FrameType | None) -> NoReturn:
    """Unwind, so that partial outputs and scratch folders are removed."""
    kill_programs()
    # A thread that is fitting a model cannot be interrupted, and is not worth waiting for.
    deadline = threading.Timer(_SECONDS_TO_UNWIND, os._exit, [128 + number])
    deadline.daemon = True
    deadline.start()
    sys.exit(128 + number)
