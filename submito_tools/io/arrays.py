"""profiles.npz and features.npz: arrays with the proteins that they describe."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from submito_tools import __version__
from submito_tools.errors import SubmitoError
from submito_tools.io.fasta import Protein
from submito_tools.io.files import FormatError, binary_output, is_zip, rereadable

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 16 * 2**30
_MADE_BY = {"profiles": "mito-pssm", "features": "mito-features", "explanations": "mito-predict --explain"}
_BASIC_ARRAYS = ("ids", "flags", "residues", "residue_offsets", "values")


@dataclass
class ArraySet:
    """One array per protein: a vector, or a matrix with a row per residue."""

    proteins: list[Protein]
    values: list[NDArray[Any]]
    meta: dict[str, Any]
    # Further arrays, with one row per protein.
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)


@contextmanager
def open_archive(path: Path, expected: str, max_bytes: int) -> Iterator[zipfile.ZipFile]:
    """A zip of ours. Damage met while it is open is reported as the file's fault."""
    if not is_zip(path):
        raise FormatError(path, f"is not {expected}")
    try:
        with zipfile.ZipFile(rereadable(path)) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise FormatError(path, f"unpacks to more than the limit of {max_bytes / 2**30:g} GiB")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise FormatError(path, f"is truncated or damaged ({error})") from None
    except (KeyError, ValueError, TypeError, RuntimeError, MemoryError) as error:
        raise FormatError(path, f"is not {expected} ({str(error).splitlines()[0]})") from None


def read_member(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(f"{name}.npy") as stream:
        array: NDArray[Any] = np.lib.format.read_array(stream, allow_pickle=False)
    return array


def is_npz(path: Path) -> bool:
    """Unlike other zips, such as a Word file or a model, ours start with an array."""
    with rereadable(path).open("rb") as stream:
        start = stream.read(64)
    return start.startswith(b"PK") and b".npy" in start


def check_version(path: Path, found: object, supported: int) -> None:
    if not isinstance(found, int) or found > supported:
        raise FormatError(path, f"has format version {found}, and this release reads up to {supported}; upgrade")


def write_arrays(path: Path, kind: str, content: ArraySet) -> None:
    proteins, per_residue = content.proteins, content.values[0].ndim == 2
    meta = {**content.meta, "kind": kind, "format_version": FORMAT_VERSION, "written_by": __version__}
    arrays: dict[str, Any] = {
        "meta": np.array(json.dumps(meta)),
        "ids": np.array([protein.id for protein in proteins]),
        "flags": np.array([";".join(protein.flags) for protein in proteins]),
        "residues": np.frombuffer("".join(protein.sequence for protein in proteins).encode(), np.uint8),
        "residue_offsets": np.cumsum([0, *(len(protein.sequence) for protein in proteins)]),
        "values": np.concatenate(content.values) if per_residue else np.stack(content.values),
        **content.columns,
    }
    if per_residue:
        arrays["offsets"] = arrays["residue_offsets"]
    with binary_output(path) as stream:
        # Embeddings barely compress; profiles and residue encodings shrink severalfold.
        (np.savez_compressed if per_residue else np.savez)(stream, **arrays)


def read_arrays(path: Path, kind: str | None = None) -> ArraySet:
    expected = f"the {kind} file of {_MADE_BY[kind]}" if kind else "an NPZ file from submito-tools"
    with open_archive(path, expected, MAX_UNPACKED_BYTES) as archive:
        meta = json.loads(str(read_member(archive, "meta")))
        check_version(path, meta["format_version"], FORMAT_VERSION)
        if meta["kind"] not in ([kind] if kind else _MADE_BY):
            raise FormatError(path, f"holds {meta['kind']}, but {expected} is needed")
        ids, flags, residues, bounds, values = (read_member(archive, name) for name in _BASIC_ARRAYS)
        others = {name.removesuffix(".npy") for name in archive.namelist()} - {
            *_BASIC_ARRAYS,
            "meta",
            "offsets",
        }
        columns = {name: read_member(archive, name) for name in sorted(others)}
        text = residues.tobytes().decode("ascii")
        proteins = [
            Protein(str(identifier), text[start:stop], tuple(filter(None, str(flagged).split(";"))))
            for identifier, flagged, start, stop in zip(ids, flags, bounds[:-1], bounds[1:], strict=True)
        ]
        per_residue = "offsets.npy" in archive.namelist()
        if not proteins or values.ndim != 2 or len(values) != (len(text) if per_residue else len(proteins)):
            raise ValueError("its arrays disagree in size")
        if not np.isfinite(values).all():
            raise ValueError("it holds values that are not finite")
        return ArraySet(proteins, np.split(values, bounds[1:-1]) if per_residue else list(values), meta, columns)


def concatenate(parts: Sequence[ArraySet]) -> ArraySet:
    def made_with(part: ArraySet) -> object:
        return part.meta["kind"], part.meta.get("features"), part.values[0].shape[-1], part.columns.keys()

    if any(made_with(part) != made_with(parts[0]) for part in parts):
        raise SubmitoError("the array files are of different kinds or were made with different recipes")
    return ArraySet(
        [protein for part in parts for protein in part.proteins],
        [value for part in parts for value in part.values],
        parts[0].meta,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
    )
