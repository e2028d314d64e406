"""Writing and reading NPZ files piece by piece, so that memory does not grow with the number of proteins."""

import io
import json
import math
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from submito_tools import __version__
from submito_tools.io.files import binary_output, is_stream
from submito_tools.records import Protein

FORMAT_VERSION = 1
PROTEINS_PER_BATCH = 256


class ArrayWriter:
    """Collects the arrays of an NPZ file in a scratch file, because each must start with its final size."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._batch: list[tuple[Protein, NDArray[Any], Mapping[str, ArrayLike]]] = []
        self._residues = 0
        self._per_residue = False
        # For each array: where its pieces lie in the scratch file, and their types and shapes.
        self._pieces: defaultdict[str, list[tuple[int, np.dtype[Any], tuple[int, ...]]]] = defaultdict(list)
        self._set_aside("residue_offsets", np.zeros(1, np.int64))

    def add(self, protein: Protein, values: NDArray[Any], columns: Mapping[str, ArrayLike] | None = None) -> None:
        """Append a protein with its vector, or its matrix of one row per residue, and its row of each further array."""
        if len(self._batch) == PROTEINS_PER_BATCH:
            self._set_batch_aside()
        self._batch.append((protein, values, columns or {}))

    def _set_aside(self, name: str, piece: NDArray[Any]) -> None:
        self._pieces[name].append((self._scratch.tell(), piece.dtype, piece.shape))
        self._scratch.write(piece.tobytes())

    def _set_batch_aside(self) -> None:
        proteins, values, columns = zip(*self._batch, strict=True)
        self._batch = []
        self._per_residue = values[0].ndim == 2
        ends = self._residues + np.cumsum([len(protein.sequence) for protein in proteins], dtype=np.int64)
        self._residues = int(ends[-1])
        descriptions = [protein.description.encode() for protein in proteins]
        pieces = {
            "ids": np.array([protein.id for protein in proteins]),
            "flags": np.array([";".join(protein.flags) for protein in proteins]),
            "residues": np.frombuffer("".join(protein.sequence for protein in proteins).encode(), np.uint8),
            "residue_offsets": ends,
            # End to end, because one long description would otherwise widen them all.
            "descriptions": np.frombuffer(b"".join(descriptions), np.uint8),
            "description_sizes": np.array(list(map(len, descriptions)), np.int64),
            "values": np.concatenate(values) if self._per_residue else np.stack(values),
            **{name: np.array([row[name] for row in columns]) for name in columns[0]},
        }
        for name, piece in pieces.items():
            self._set_aside(name, piece)

    def save(self, stream: IO[bytes], meta: Mapping[str, Any]) -> None:
        """Write the whole archive; at least one protein must have been added."""
        self._set_batch_aside()
        self._set_aside("meta", np.array(json.dumps(meta)))
        if self._per_residue:
            self._pieces["offsets"] = self._pieces["residue_offsets"]
        # Embeddings barely compress; profiles and residue encodings shrink severalfold.
        compression = zipfile.ZIP_DEFLATED if self._per_residue else zipfile.ZIP_STORED
        with zipfile.ZipFile(stream, "w", compression) as archive:
            for name in self._pieces:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    self._join(name, member)

    def _join(self, name: str, member: IO[bytes]) -> None:
        _, dtypes, shapes = zip(*self._pieces[name], strict=True)
        # Text is stored at one width, that of the longest.
        common = np.result_type(*set(dtypes))
        shape = (sum(shape[0] for shape in shapes), *shapes[0][1:]) if shapes[0] else ()
        np.lib.format.write_array_header_1_0(member, {"descr": common.str, "fortran_order": False, "shape": shape})
        for position, dtype, piece_shape in self._pieces[name]:
            self._scratch.seek(position)
            content = self._scratch.read(math.prod(piece_shape) * dtype.itemsize)
            member.write(np.frombuffer(content, dtype).astype(common, copy=False).tobytes())


@contextmanager
def array_writer(path: Path, kind: str, meta: Mapping[str, Any]) -> Iterator[ArrayWriter]:
    """A writer of the files that `read_arrays` reads. The file appears when the block ends without an error."""
    # The scratch file goes beside the output, because the temporary folder is often small or held in memory.
    with (
        binary_output(path) as stream,
        tempfile.TemporaryFile(dir=None if is_stream(path) else path.resolve().parent) as scratch,
    ):
        writer = ArrayWriter(scratch)
        yield writer
        writer.save(stream, {**meta, "kind": kind, "format_version": FORMAT_VERSION, "written_by": __version__})


class ArrayReader:
    """One array of an NPZ file, read from its first row to its last. Nothing is ever unpickled."""

    def __init__(self, member: IO[bytes], member_size: int) -> None:
        npy = np.lib.format
        read_header = npy.read_array_header_1_0 if npy.read_magic(member) == (1, 0) else npy.read_array_header_2_0
        self._member = member
        self.shape, by_columns, self._dtype = read_header(member)
        if self._dtype.hasobject or not self._dtype.itemsize:
            raise ValueError("it holds Python objects, which would need allow_pickle")
        # zipfile unpacks as much as it is asked for, even past the size that the archive declares.
        if min(self.shape, default=0) < 0 or math.prod(self.shape) * self._dtype.itemsize > member_size:
            raise EOFError("an array is shorter than its header says")
        if by_columns:
            # Rows that are stored by columns cannot be read one after another.
            self._member = io.BytesIO(self._read(self.shape[::-1]).T.tobytes())

    def whole(self) -> NDArray[Any]:
        """The entire array, if none of it has been taken."""
        return self._read(self.shape)

    def take(self, rows: int) -> NDArray[Any]:
        """The next rows."""
        return self._read((rows, *self.shape[1:]))

    def _read(self, shape: tuple[int, ...]) -> NDArray[Any]:
        content = bytearray(self._member.read(math.prod(shape) * self._dtype.itemsize))
        array = np.frombuffer(content, self._dtype).reshape(shape)
        if self._dtype.kind == "U":
            # numpy takes any four bytes for a character.
            array.astype(self._dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
        return array
