"""profiles.npz and features.npz: arrays with the proteins that they describe."""

import errno
import json
import math
import re
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from submito_tools.errors import SubmitoError
from submito_tools.io.array_stream import FORMAT_VERSION, array_writer
from submito_tools.io.fasta import MAX_RESIDUES
from submito_tools.io.files import FormatError, is_zip, rereadable
from submito_tools.records import AMINO_ACIDS, Protein

MAX_UNPACKED_BYTES = 16 * 2**30
_MADE_BY = {"profiles": "mito-pssm", "features": "mito-features", "explanations": "mito-predict --explain"}
_PER_RESIDUE_WIDTHS = {"profiles": len(AMINO_ACIDS), "explanations": 1}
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
            members = archive.infolist()
            if sum(member.file_size for member in members) > max_bytes:
                raise FormatError(path, f"unpacks to more than the limit of {max_bytes / 2**30:g} GiB")
            # Either would get round that limit: zipfile unpacks other methods without a bound.
            if len(set(archive.namelist())) < len(members):
                raise ValueError("it holds one name twice")
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise ValueError("it was packed again with a method other than deflate")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        # A damaged directory can point to before the start of the file.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise
        raise FormatError(path, f"is truncated or damaged ({error})") from None
    except (LookupError, ValueError, TypeError, RuntimeError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise FormatError(path, f"is not {expected} ({cause})") from None


def read_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the declared size, which `ZipFile.read` checks only after unpacking."""
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size + 1)


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    member, npy = archive.getinfo(f"{name}.npy"), np.lib.format
    with archive.open(member) as stream:
        # numpy would reserve whatever the header asks for.
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if not dtype.hasobject and math.prod(shape) * max(dtype.itemsize, 1) > member.file_size:
            raise EOFError(f"{name} is shorter than its header says")
        stream.seek(0)
        array: NDArray[Any] = npy.read_array(stream, allow_pickle=False)
    if array.dtype.kind == "U":
        # numpy takes any four bytes for a character.
        array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
    return array


def is_npz(path: Path) -> bool:
    """Unlike other zips, such as a Word file or a model, ours start with an array."""
    with rereadable(path).open("rb") as stream:
        start = stream.read(64)
    return start.startswith(b"PK") and b".npy" in start


def check_version(path: Path, found: object, supported: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise ValueError("its format version is not a number from 1 up")
    if found > supported:
        raise FormatError(path, f"has format version {found}, and this release reads up to {supported}; upgrade")


def write_arrays(path: Path, kind: str, content: ArraySet) -> None:
    """Write arrays that are already in memory; `array_writer` takes them one by one."""
    with array_writer(path, kind, content.meta) as writer:
        for row, (protein, values) in enumerate(zip(content.proteins, content.values, strict=True)):
            writer.add(protein, values, {name: column[row] for name, column in content.columns.items()})


def read_arrays(path: Path, kind: str | None = None) -> ArraySet:
    expected = f"the {kind} file of {_MADE_BY[kind]}" if kind else "an NPZ file from submito-tools"
    with open_archive(path, expected, MAX_UNPACKED_BYTES) as archive:
        meta = json.loads(str(_read_array(archive, "meta")))
        check_version(path, meta["format_version"], FORMAT_VERSION)
        if meta["kind"] not in ([kind] if kind else _MADE_BY):
            raise FormatError(path, f"holds {meta['kind']}, but {expected} is needed")
        ids, flags, residues, bounds, values = (_read_array(archive, name) for name in _BASIC_ARRAYS)
        names = {name.removesuffix(".npy") for name in archive.namelist()}
        columns = {name: _read_array(archive, name) for name in sorted(names - {*_BASIC_ARRAYS, "meta", "offsets"})}
        proteins, per_residue = _proteins(ids, flags, residues, bounds), "offsets" in names
        rows = len(residues) if per_residue else len(proteins)
        if values.ndim != 2 or len(values) != rows or any(len(column) != len(ids) for column in columns.values()):
            raise ValueError("its arrays disagree in size")
        if values.dtype.kind not in "iuf" or not np.isfinite(values).all():
            raise ValueError("it holds values that are not finite numbers")
        width = _PER_RESIDUE_WIDTHS.get(meta["kind"])
        if width and not (per_residue and values.shape[1] == width):
            raise ValueError(f"its values are not {width} for each residue")
        return ArraySet(proteins, np.split(values, bounds[1:-1]) if per_residue else list(values), meta, columns)


def _proteins(ids: NDArray[Any], flags: NDArray[Any], residues: NDArray[Any], bounds: NDArray[Any]) -> list[Protein]:
    text, lengths = residues.tobytes().decode("ascii"), np.diff(bounds.astype(np.int64, casting="same_kind"))
    if not re.fullmatch("[A-Z]*", text) or ids.ndim != 1 or not len(ids):
        raise ValueError("it does not hold ids and sequences")
    if bounds[0] or bounds[-1] != len(text) or not 0 <= lengths.min() <= lengths.max() <= MAX_RESIDUES:
        raise ValueError("its offsets do not fit its residues")
    return [
        Protein(str(identifier), text[start:stop], tuple(filter(None, str(flagged).split(";"))))
        for identifier, flagged, start, stop in zip(ids, flags, bounds[:-1], bounds[1:], strict=True)
    ]


def concatenate(parts: Sequence[ArraySet]) -> ArraySet:
    def made_with(part: ArraySet) -> object:
        shapes = {name: column.shape[1:] for name, column in part.columns.items()}
        return part.meta["kind"], part.meta.get("features"), part.values[0].ndim, part.values[0].shape[-1], shapes

    if any(made_with(part) != made_with(parts[0]) for part in parts):
        raise SubmitoError("the array files are of different kinds or were made with different recipes")
    return ArraySet(
        [protein for part in parts for protein in part.proteins],
        [value for part in parts for value in part.values],
        parts[0].meta,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
    )
