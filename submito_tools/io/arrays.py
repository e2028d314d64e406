"""profiles.npz and features.npz: arrays with the proteins that they describe."""

import errno
import json
import re
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import islice, pairwise, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from submito_tools.errors import SubmitoError
from submito_tools.io.array_stream import FORMAT_VERSION, PROTEINS_PER_BATCH, ArrayReader, array_writer
from submito_tools.io.fasta import MAX_RESIDUES
from submito_tools.io.files import FormatError, is_zip, rereadable
from submito_tools.io.unpacking import UnpackingError, check_members
from submito_tools.records import AMINO_ACIDS, Protein

MAX_UNPACKED_BYTES = 16 * 2**30
_MADE_BY = {"profiles": "mito-pssm", "features": "mito-features", "explanations": "mito-predict --explain"}
_PER_RESIDUE_WIDTHS = {"profiles": len(AMINO_ACIDS), "explanations": 1}
_BASIC_ARRAYS = ("ids", "flags", "residues", "residue_offsets", "values")
# Files from release 0.2.0 lack these.
_DESCRIPTION_ARRAYS = ("descriptions", "description_sizes")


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
            check_members(archive.infolist(), max_bytes)
            # One member could otherwise be unpacked again and again, past that limit.
            if len(set(archive.namelist())) < len(archive.infolist()):
                raise ValueError("it holds one name twice")
            yield archive
    except UnpackingError as error:
        raise FormatError(path, str(error)) from None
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


def is_npz(path: Path) -> bool:
    """Unlike other zips, such as a Word file or a model, ours start with an array."""
    with rereadable(path).open("rb") as stream:
        start = stream.read(64)
    return start.startswith(b"PK") and b".npy" in start


def check_version(path: Path, found: object, supported: int) -> None:
    """An error unless this release reads that format version."""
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
    """A whole file, of this kind or of any."""
    return concatenate(list(read_batches(path, kind)))


def read_batches(path: Path, kind: str | None = None) -> Iterator[ArraySet]:
    """A file's proteins, a few hundred at a time. Damage may show as late as the last batch."""
    expected = f"the {kind} file of {_MADE_BY[kind]}" if kind else "an NPZ file from submito-tools"
    with open_archive(path, expected, MAX_UNPACKED_BYTES) as archive, ExitStack() as opened:

        def reader(name: str) -> ArrayReader:
            member = archive.getinfo(f"{name}.npy")
            return ArrayReader(opened.enter_context(archive.open(member)), member.file_size)

        meta = json.loads(str(reader("meta").whole()))
        check_version(path, meta["format_version"], FORMAT_VERSION)
        if meta["kind"] not in ([kind] if kind else _MADE_BY):
            raise FormatError(path, f"holds {meta['kind']}, but {expected} is needed")
        ids, flags, residues, offsets, values = map(reader, _BASIC_ARRAYS)
        names = {name.removesuffix(".npy") for name in archive.namelist()}
        columns = {
            name: reader(name) for name in sorted(names - {*_BASIC_ARRAYS, *_DESCRIPTION_ARRAYS, "meta", "offsets"})
        }
        descriptions = _descriptions(*map(reader, _DESCRIPTION_ARRAYS)) if "descriptions" in names else repeat("")
        lengths, per_residue = _lengths(offsets.whole(), residues.shape[0]), "offsets" in names
        rows = residues.shape[0] if per_residue else len(lengths)
        per_protein = {ids.shape, flags.shape, *(column.shape[:1] for column in columns.values())}
        if len(values.shape) != 2 or values.shape[0] != rows or per_protein != {lengths.shape}:
            raise ValueError("its arrays disagree in size")
        width = _PER_RESIDUE_WIDTHS.get(meta["kind"])
        if width and not (per_residue and values.shape[1] == width):
            raise ValueError(f"its values are not {width} for each residue")
        for start in range(0, len(lengths), PROTEINS_PER_BATCH):
            ends = np.cumsum(lengths[start : start + PROTEINS_PER_BATCH]).tolist()
            count, residue_count = len(ends), ends[-1]
            numbers = values.take(residue_count if per_residue else count)
            if numbers.dtype.kind not in "iuf" or not np.isfinite(numbers).all():
                raise ValueError("it holds values that are not finite numbers")
            yield ArraySet(
                _proteins(
                    ids.take(count),
                    flags.take(count),
                    residues.take(residue_count),
                    ends,
                    list(islice(descriptions, count)),
                ),
                np.split(numbers, ends[:-1]) if per_residue else list(numbers),
                meta,
                {name: column.take(count) for name, column in columns.items()},
            )


def _lengths(offsets: NDArray[Any], residue_count: int) -> NDArray[np.int64]:
    lengths = np.diff(offsets.astype(np.int64, casting="same_kind")).astype(np.int64)
    if offsets[0] or offsets[-1] != residue_count or not 0 <= lengths.min() <= lengths.max() <= MAX_RESIDUES:
        raise ValueError("its offsets do not fit its residues")
    return lengths


def _descriptions(content: ArrayReader, sizes: ArrayReader) -> Iterator[str]:
    counts = sizes.whole().tolist()
    if min(counts) < 0 or (sum(counts),) != content.shape:
        raise ValueError("its arrays disagree in size")
    return (content.take(count).tobytes().decode() for count in counts)


def _proteins(
    ids: NDArray[Any], flags: NDArray[Any], residues: NDArray[Any], ends: list[int], descriptions: list[str]
) -> list[Protein]:
    text = residues.tobytes().decode("ascii")
    if not re.fullmatch("[A-Z]*", text) or len(text) != ends[-1]:
        raise ValueError("it does not hold ids and sequences")
    return [
        Protein(str(identifier), text[start:stop], tuple(filter(None, str(flagged).split(";"))), description)
        for identifier, flagged, (start, stop), description in zip(
            ids, flags, pairwise([0, *ends]), descriptions, strict=True
        )
    ]


def array_layout(content: ArraySet) -> object:
    """The names and widths of the arrays, which must agree before they can be joined."""
    widths = {name: column.shape[1:] for name, column in content.columns.items()}
    return content.values[0].ndim, content.values[0].shape[-1], widths


def concatenate(parts: Sequence[ArraySet]) -> ArraySet:
    """One set from several of the same kind and features."""
    made_with = [(part.meta["kind"], part.meta.get("features"), array_layout(part)) for part in parts]
    if any(other != made_with[0] for other in made_with):
        raise SubmitoError("the array files are of different kinds or were made with different recipes")
    return ArraySet(
        [protein for part in parts for protein in part.proteins],
        [value for part in parts for value in part.values],
        parts[0].meta,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
    )
