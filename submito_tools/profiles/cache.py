"""Indexes and finished profiles on disk. Entries appear whole or not at all, so jobs can share a cache."""

import hashlib
import io
import json
import os
import tokenize
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
from filelock import FileLock

from submito_tools.console import log
from submito_tools.errors import SubmitoError
from submito_tools.io.files import binary_output, folder_output, scratch_folder
from submito_tools.profiles.store import Matrix


def digest(*parts: object) -> str:
    """A file name that stands for these values."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:40]


class Index(NamedTuple):
    """How to fill a folder with a database's index for some program, and how to check that folder."""

    name: str
    program: str
    build: Callable[[Path], None]
    is_whole: Callable[[Path], bool]


class Cache:
    """A cache folder. What is in v2 was checked when it was written; v1, of releases up to 0.2.0, may be damaged."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._old_folder = folder.resolve() / "v2", folder.resolve() / "v1"

    def load_profile(self, key: str, length: int) -> Matrix | None:
        """None if absent or damaged. A search without hits is stored as a matrix without rows."""
        return _load_matrix(_profile_path(self._folder, key), length)

    def old_profile(self, key: str, length: int) -> Matrix | None:
        """An earlier release's matrix. Its "no hits" is not believed, because a full disk looked the same."""
        matrix = _load_matrix(_profile_path(self._old_folder, key), length)
        return matrix if matrix is not None and len(matrix) else None

    def store_profile(self, key: str, matrix: Matrix) -> None:
        """Keep a finished search."""
        # numpy's direct write to a file reports a full disk without saying so.
        content = io.BytesIO()
        np.save(content, matrix)
        with binary_output(_profile_path(self._folder, key)) as stream:
            stream.write(content.getvalue())

    def file_checksum(self, path: Path) -> str:
        """The SHA-256 of a file, which is read again only when it has changed."""

        def compute() -> str:
            with path.open("rb") as source:
                return hashlib.file_digest(source, "sha256").hexdigest()

        return self._remembered("checksums", [path], compute)

    def verdict(self, files: Iterable[Path], check: Callable[[], bool]) -> bool:
        """The result of a slow check of some files, which is repeated only when one has changed."""
        return self._remembered("verdicts", files, lambda: str(check())) == str(True)

    def _remembered(self, kind: str, files: Iterable[Path], compute: Callable[[], str]) -> str:
        statuses = [(str(file.resolve()), file.stat()) for file in files]
        # Unlike the time of modification, ctime cannot be carried over by `cp -p`.
        stamps = [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in statuses]
        note = self._folder / kind / digest(stamps)
        if not note.exists():
            answer = compute()
            with binary_output(note) as stream:
                stream.write(answer.encode())
        return note.read_text()

    def old_index(self, index: Index) -> Path | None:
        """The folder that an earlier release built, if it passes the check."""
        folder = self._old_folder / "indexes" / index.name
        is_sound = folder.is_dir() and self.verdict(sorted(folder.iterdir()), lambda: index.is_whole(folder))
        return folder if is_sound else None

    def index(self, index: Index) -> Path:
        """The index's folder. It is built once, however many jobs ask for it."""
        finished = self._folder / "indexes" / index.name
        if finished.exists():
            return finished
        if old := self.old_index(index):
            return old
        finished.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{finished}.lock"):
            if not finished.exists():
                log.info("indexing the database for %s; this is done once", index.program)
                with folder_output(finished) as folder:
                    index.build(folder)
                    if not index.is_whole(folder):
                        raise SubmitoError(
                            f"the {index.program} index in {finished.parent} came out incomplete; is that disk full?"
                        )
        return finished


def _profile_path(folder: Path, key: str) -> Path:
    return folder / "profiles" / key[:2] / f"{key}.npy"


def _load_matrix(path: Path, length: int) -> Matrix | None:
    try:
        matrix: Matrix = np.load(path, allow_pickle=False)
    except (FileNotFoundError, ValueError, EOFError, SyntaxError, tokenize.TokenError):
        return None
    return matrix if matrix.dtype == np.int8 and matrix.shape in ((length, 20), (0, 20)) else None


@contextmanager
def open_cache(folder: Path | None) -> Iterator[Cache]:
    """The cache in this folder, in $SUBMITO_CACHE or in the user's cache folder; failing those, a temporary one."""
    chosen = folder or os.environ.get("SUBMITO_CACHE")
    default = platformdirs.user_cache_path("submito-tools")
    # Path.exists raises under a home folder that belongs to someone else, as in a container.
    nearest = next(path for path in (default, *default.parents) if os.access(path, os.F_OK))
    if chosen or (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield Cache(Path(chosen or default))
    else:
        log.info("%s is not writable, so nothing is kept for the next run; see --cache", default)
        with scratch_folder() as temporary:
            yield Cache(temporary)
