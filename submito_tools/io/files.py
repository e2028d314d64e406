"""Opening inputs, piped or compressed, and writing outputs atomically."""

import atexit
import codecs
import errno
import functools
import io
import os
import re
import shutil
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, TextIO, cast

from xopen import xopen

from submito_tools.errors import SubmitoError
from submito_tools.io.unpacking import ZIP_SIGNATURE, NotTextError, SheetTest, UnpackingError, unpacked_text
from submito_tools.system import afterwards

STANDARD_STREAM = Path("-")
MAX_LINE_CHARACTERS = 10_000_000
# The errors of xopen's decompressors share no base class, and which of them are installed varies.
_DECOMPRESSORS = {"zlib", "zlib_ng", "isal", "igzip_lib", "isal_zlib", "_lzma", "backports", "compression", "_zstd"}
_COMPRESSIONS: dict[str, Literal["gz", "bz2", "xz", "zst"]] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_MOST_LINKS = 40
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# UniProt's server ends a download with this line when it gives up, and still reports success.
_CUT_SHORT = "Error encountered when streaming data"

_until_exit = ExitStack()
atexit.register(_until_exit.close)


def display_name(path: Path) -> str:
    """How a message names an input."""
    return "standard input" if path == STANDARD_STREAM else str(path)


class FormatError(SubmitoError):
    """An input that cannot be read, named with its line if that is known."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{display_name(path)}{f', line {line}' if line else ''}: {cause}")


class WrongKindError(FormatError):
    """Some other kind of file, as opposed to a damaged one."""


@functools.cache
def _spool(pipe: Path) -> Path:
    copy = _until_exit.enter_context(scratch_folder()) / "input"
    source = sys.stdin.buffer if pipe == STANDARD_STREAM else pipe.open("rb")
    with source, _blaming(copy.parents[1]), copy.open("wb") as stream:
        shutil.copyfileobj(source, stream)
    return copy


def rereadable(path: Path) -> Path:
    """The path itself or, for a pipe, a temporary copy: inputs are checked whole before they are used."""
    if path == STANDARD_STREAM:
        return _spool(path)
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise FormatError(Path(str(path)[:200]), _why_missing(path, error)) from None
    if stat.S_ISDIR(mode):
        raise FormatError(path, f"is a folder; name the files in it, as in {path / '*.fasta'}")
    return path if stat.S_ISREG(mode) else _spool(path)


def _why_missing(path: Path, error: OSError) -> str:
    if re.fullmatch(r"[A-Z*\s]{15,}|[a-z*]{30,}|>.*\n.*", str(path), re.DOTALL):
        return r"is a sequence, not a file; save it as FASTA, or pipe it in: printf '>name\nMKV...\n' | mito-predict -"
    if re.match(r"(https?|ftp):/", str(path)):
        return "is an address, not a file; download it first"
    return str(error.strerror)


def is_zip(path: Path) -> bool:
    """By content, because Galaxy names every file .dat. NPZ and model files are zips."""
    with rereadable(path).open("rb") as stream:
        return stream.read(4) == ZIP_SIGNATURE


@contextmanager
def open_text(path: Path, is_wanted_sheet: SheetTest | None = None) -> Iterator[TextIO]:
    """The text of a file or pipe, whatever its compression and encoding. A workbook gives tab-separated lines."""
    with rereadable(path).open("rb") as file:
        try:
            with unpacked_text(file, is_wanted_sheet) as text, text:
                yield text
        except NotTextError as error:
            raise WrongKindError(path, str(error)) from None
        except UnpackingError as error:
            raise FormatError(path, str(error)) from None
        except UnicodeDecodeError:
            raise FormatError(path, "is truncated or damaged Unicode text") from None
        except Exception as error:
            # An OSError with a number comes from the system, not from a decompressor.
            generic = isinstance(error, EOFError | OSError | zipfile.BadZipFile) and not getattr(error, "errno", None)
            if generic or type(error).__module__.partition(".")[0] in _DECOMPRESSORS:
                raise FormatError(path, f"is a truncated or damaged compressed file ({error})") from None
            raise


def read_lines(path: Path, is_wanted_sheet: SheetTest | None = None) -> Iterator[str]:
    """The lines of `open_text`, each with its line break."""
    with open_text(path, is_wanted_sheet) as text:
        for number, line in enumerate(iter(functools.partial(text.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise FormatError(path, f"is longer than a line's limit of {MAX_LINE_CHARACTERS:,} characters", number)
            if line.startswith(_CUT_SHORT):
                raise FormatError(path, "UniProt cut this download short; download it again", number)
            # Concatenated files carry byte-order marks in the middle.
            yield line.lstrip("\ufeff")


@contextmanager
def _blaming(place: object) -> Iterator[None]:
    """A failed write does not say which disk is full."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM and not error.filename:
            error.filename = str(place)
        raise


@contextmanager
def _temporary(folder: Path, pattern: str) -> Iterator[Path]:
    """A free name in the folder. Whatever is left under it is removed, however this process ends.

    O_TMPFILE would spare the waiting shell, but makes no folders, and neither macOS nor NFS has it.
    """
    path = folder / pattern.format(os.urandom(8).hex())
    # A program that is being killed can add a file while the first attempt runs.
    with afterwards('for try in 1 2; do [ -e "$1" ] && ! command -p rm -rf "$1" && sleep 1; done', path.absolute()):
        try:
            yield path
        finally:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.exists():
                path.unlink()


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with _temporary(target.parent, ".submito-{}.partial") as partial, _blaming(path):
        yield partial
        partial.replace(target)


@contextmanager
def folder_output(path: Path) -> Iterator[Path]:
    """A folder to fill, which appears under its name only once it is complete."""
    with _replacing(path) as partial:
        partial.mkdir()
        yield partial


def named_descriptor(path: Path) -> int | None:
    """The open descriptor of this process that a name such as /dev/stdout or /dev/fd/3 stands for."""
    own_folders = {Path(name).resolve() for name in ("/dev/fd", "/proc/self/fd")}
    # Link by link, since the last one leads on to whichever file the descriptor has open.
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() in own_folders:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


class _Unseekable(io.FileIO):
    """zipfile goes back to fill in sizes if it can, which would spoil a file that is open for appending."""

    def seekable(self) -> bool:
        return False


def is_stream(path: Path) -> bool:
    """Whether an output is written to as it is (a pipe, a device, an open descriptor) and not replaced."""
    return path == STANDARD_STREAM or named_descriptor(path) is not None or (path.exists() and not path.is_file())


@contextmanager
def binary_output(path: Path) -> Iterator[BinaryIO]:
    """The file appears under its name only once it is complete."""
    if path == STANDARD_STREAM:
        with _blaming("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_stream(path):
        descriptor = named_descriptor(path)
        target = path if descriptor is None else os.dup(descriptor)
        with _blaming(path), io.BufferedWriter(_Unseekable(target, "w")) as device:
            yield device
    else:
        with _replacing(path) as partial, partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())


@contextmanager
def text_output(path: Path) -> Iterator[TextIO]:
    """A `binary_output` for UTF-8 text, compressed if its name ends in .gz, .bz2, .xz or .zst."""
    with binary_output(path) as stream, ExitStack() as compressing:
        if compression := _COMPRESSIONS.get(path.suffix.lower()):
            stream = compressing.enter_context(xopen(stream, "wb", format=compression, threads=0))
        # Unlike a TextIOWrapper, this holds nothing back and never closes standard output.
        yield cast(TextIO, codecs.getwriter("utf-8")(stream))


def format_suffix(path: Path) -> str:
    """The ending that names an output's format: `.tsv` for both x.tsv and x.tsv.gz."""
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path).suffix.lower()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, removed however this process ends."""
    with _temporary(Path(tempfile.gettempdir()), "submito-{}") as folder, _blaming(folder.parent):
        folder.mkdir(0o700)
        yield folder
