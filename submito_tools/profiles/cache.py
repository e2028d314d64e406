"""Indexes and finished profiles on disk. Entries appear whole or not at all, so jobs can share a cache."""

import hashlib
import io
import json
import os
import tokenize
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import platformdirs
from filelock import FileLock
from numpy.typing import NDArray

from submito_tools.console import log
from submito_tools.io.files import binary_output, folder_output, scratch_folder


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:40]


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve() / "v1"

    def _profile_path(self, key: str) -> Path:
        return self._folder / "profiles" / key[:2] / f"{key}.npy"

    def load_profile(self, key: str, length: int) -> NDArray[np.int8] | None:
        """None if absent or damaged. A search without hits is stored as a matrix without rows."""
        try:
            matrix: NDArray[np.int8] = np.load(self._profile_path(key), allow_pickle=False)
        except (FileNotFoundError, ValueError, EOFError, SyntaxError, tokenize.TokenError):
            return None
        return matrix if matrix.dtype == np.int8 and matrix.shape in ((length, 20), (0, 20)) else None

    def store_profile(self, key: str, matrix: NDArray[np.int8]) -> None:
        # numpy's direct write to a file reports a full disk without saying so.
        content = io.BytesIO()
        np.save(content, matrix)
        with binary_output(self._profile_path(key)) as stream:
            stream.write(content.getvalue())

    def file_checksum(self, path: Path) -> str:
        """Remembered by path, size and time, because a database can take minutes to read."""
        status = path.stat()
        note = self._folder / "checksums" / digest(str(path.resolve()), status.st_size, status.st_mtime_ns)
        if not note.exists():
            with path.open("rb") as source, binary_output(note) as stream:
                stream.write(hashlib.file_digest(source, "sha256").hexdigest().encode())
        return note.read_text()

    def index(self, name: str, build: Callable[[Path], None]) -> Path:
        """A folder that `build` fills, once."""
        finished = self._folder / "indexes" / name
        if not finished.exists():
            finished.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{finished}.lock"):
                if not finished.exists():
                    with folder_output(finished) as folder:
                        build(folder)
        return finished


@contextmanager
def open_cache(folder: Path | None) -> Iterator[Cache]:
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
