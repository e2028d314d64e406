"""Opening inputs, piped or compressed, and writing outputs atomically."""

import functools
import io
import lzma
import os
import secrets
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, TextIO

from xopen import xopen

from submito_tools.errors import SubmitoError

STANDARD_STREAM = Path("-")


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


class FormatError(SubmitoError):
    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{display_name(path)}{f', line {line}' if line else ''}: {cause}")


@functools.cache
def _spool(pipe: Path) -> IO[bytes]:
    copy = tempfile.NamedTemporaryFile(prefix="submito-")  # noqa: SIM115 - lives until exit
    with sys.stdin.buffer if pipe == STANDARD_STREAM else pipe.open("rb") as stream:
        shutil.copyfileobj(stream, copy)
    copy.flush()
    return copy


def rereadable(path: Path) -> Path:
    """The path itself or, for a pipe, a temporary copy: inputs are checked whole before they are used."""
    is_pipe = path == STANDARD_STREAM or path.is_fifo() or path.is_char_device() or path.is_socket()
    return Path(_spool(path).name) if is_pipe else path


def is_zip(path: Path) -> bool:
    """By content, because Galaxy names every file .dat. NPZ and model files are zips."""
    with rereadable(path).open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    if is_zip(path):
        raise FormatError(path, "is a zip archive (Word, Excel or NPZ?), not text; save it as plain text")
    with rereadable(path).open("rb") as raw:
        try:
            with xopen(raw, "rt", encoding="utf-8-sig", threads=0) as text:
                yield text
        except UnicodeDecodeError:
            raise FormatError(path, "is not UTF-8 text; save it as plain text in UTF-8") from None
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            # An OSError with a number comes from the system, not from a decompressor.
            if getattr(error, "errno", None):
                raise
            raise FormatError(path, f"is a truncated or damaged compressed file ({error})") from None


def _partial_beside(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".submito-{secrets.token_hex(8)}.partial")


@contextmanager
def folder_output(path: Path) -> Iterator[Path]:
    """A folder to fill, which appears under its name only once it is complete."""
    partial = _partial_beside(path.resolve())
    partial.mkdir()
    try:
        yield partial
        partial.replace(path.resolve())
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def binary_output(path: Path) -> Iterator[BinaryIO]:
    """The file appears under its name only once it is complete."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    partial = _partial_beside(target)
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def text_output(path: Path) -> Iterator[TextIO]:
    with binary_output(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="\n", write_through=True)
        yield text
        text.detach()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="submito-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)
