"""Getting at the text inside a compressed file, a zip archive or a workbook, in whichever encoding it was saved."""

import csv
import io
import itertools
import re
import shutil
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any, TextIO, cast

from xopen import xopen

from submito_tools.errors import examples

# Says from its lines whether a sheet, among several, is the one to read.
SheetTest = Callable[[Iterator[str]], bool]
MAX_ARCHIVED_BYTES = 4 * 2**30
MAX_WORKBOOK_BYTES = 256 * 2**20
MAX_WORKBOOK_CELLS = 10_000_000
ZIP_SIGNATURE = b"PK\x03\x04"
_BLOCK_BYTES = 2**16
# A file that is plain ASCII for this many blocks (256 MiB) is read as UTF-8.
_BLOCKS_SAMPLED = 2**12
_EXCEL_ROWS = 2**20
_PROTEIN_FASTA = re.compile(rb"(?:\xef\xbb\xbf)?\s*>.*?[\r\n][A-Z*.-]*[EFILPQ]", re.I | re.S)
_UNPACK_FIRST = "unpack it and give the file inside"
_BINARY_FORMATS = {
    rb".{257}ustar": f"is a tar archive; {_UNPACK_FIRST}",
    rb"7z\xbc\xaf": f"is a 7-Zip archive; {_UNPACK_FIRST}",
    rb"Rar!\x1a": f"is a RAR archive; {_UNPACK_FIRST}",
    rb"PK\x03\x04|\x1f\x8b": f"is packed twice; {_UNPACK_FIRST}",
    rb"\xd0\xcf\x11\xe0": "is an old or encrypted Excel or Word file; save it as .xlsx or as plain text",
    rb"%PDF-": "is a PDF; copy its content into a plain text file",
    rb"\{\\rtf": "is rich text (RTF); save it as plain text",
    rb"(?!\xff\xfe|\xfe\xff)[^\0]{0,500}\0": "is not text; save it as plain text",
}
# Zips that are not archives, by a name that they hold.
_ZIPPED_FORMATS = {
    "word/document.xml": "is a Word file; save it as plain text",
    "META-INF/manifest.xml": "is an OpenDocument file; save it as .xlsx or as plain text",
    "xl/workbook.bin": "is a binary Excel workbook; save it as .xlsx",
    "Index/Document.iwa": "is a Numbers or Pages file; export it as .xlsx or as plain text",
    "meta.npy": "is an NPZ file, not text",
    "card.yaml": "is a model, not text",
}


class NotTextError(Exception):
    """The file is of a kind that holds no text for us. The message follows its name."""


class UnpackingError(ValueError):
    """The file is of a kind that we read, but cannot be unpacked. The message follows its name."""


@contextmanager
def unpacked_text(file: IO[bytes], is_wanted_sheet: SheetTest | None) -> Iterator[TextIO]:
    """The text of a seekable file. A workbook's sheet comes as tab-separated lines."""
    if file.read(len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
        yield _decoded(file)
        return
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if cause := next((cause for name, cause in _ZIPPED_FORMATS.items() if name in names), None):
            raise NotTextError(cause)
        if "xl/workbook.xml" in names:
            check_members(archive.infolist(), MAX_WORKBOOK_BYTES)
            yield _workbook_text(archive, is_wanted_sheet)
        else:
            with archive.open(_wanted_member(archive)) as member:
                yield _decoded(member)


def check_members(members: Sequence[zipfile.ZipInfo], max_bytes: int) -> None:
    """An UnpackingError unless these members of a zip can be unpacked within the limit."""
    if sum(member.file_size for member in members) > max_bytes:
        raise _past_limit(max_bytes)
    # zipfile unpacks other methods without a bound, whatever size they declare.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UnpackingError("was packed with a method other than deflate")
    if any(member.flag_bits & 1 for member in members):
        raise UnpackingError(f"needs a password; {_UNPACK_FIRST}")


def _past_limit(max_bytes: int) -> UnpackingError:
    limit = f"{max_bytes >> 30} GiB" if max_bytes >= 2**30 else f"{max_bytes >> 20} MiB"
    return UnpackingError(f"unpacks to more than the limit of {limit}")


def _decompressed(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    # Without a name to trust, xopen goes by content: browsers unpack a .gz without renaming it.
    return xopen(cast(IO[bytes], _Nameless(file)), "rb", threads=0)


class _Nameless(io.BufferedIOBase):
    """A view of a file that hides its name, and leaves it open."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        return self._file.read(-1 if size is None else size)

    read1 = read

    def peek(self, size: int) -> bytes:
        start = self._file.read(size)
        self._file.seek(-len(start), io.SEEK_CUR)
        return start


def _decoded(file: IO[bytes]) -> TextIO:
    with _decompressed(file) as content:
        block = content.read(_BLOCK_BYTES)
        if cause := next((cause for mark, cause in _BINARY_FORMATS.items() if re.match(mark, block, re.S)), None):
            raise NotTextError(cause)
        encoding = _encoding(block, content)
    return io.TextIOWrapper(_decompressed(file), encoding, errors="replace")


def _encoding(first_block: bytes, rest: IO[bytes]) -> str:
    """Judged from the first block that is not plain ASCII."""
    blocks = itertools.chain([first_block], iter(lambda: rest.read(_BLOCK_BYTES), b""))
    sample = next(itertools.filterfalse(bytes.isascii, itertools.islice(blocks, _BLOCKS_SAMPLED)), b"")
    if not sample:
        return "utf-8"
    from ftfy import guess_bytes

    # The sample must not end inside a character.
    while sample[-1] >= 0x80 and len(sample) < 2 * _BLOCK_BYTES and (more := rest.read(2)):
        sample += more
    _, encoding = guess_bytes(sample)
    return "utf-8-sig" if encoding.startswith("utf-8") else encoding


def _wanted_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """An archive's only file or, as in a download from NCBI Datasets, its only protein FASTA file."""
    # macOS adds a hidden twin of each file.
    files = [m for m in archive.infolist() if not m.is_dir() and not PurePosixPath(m.filename).name.startswith(".")]
    wanted = files if len(files) == 1 else [member for member in files if _is_protein_fasta(archive, member)]
    if len(wanted) != 1:
        found = f"{len(wanted)} protein FASTA files" if wanted else "no protein FASTA file"
        names = examples(member.filename[-60:] for member in wanted or files)
        raise NotTextError(f"is a zip archive with {found} ({names}); unpack it and name what you want read")
    check_members(wanted, MAX_ARCHIVED_BYTES)
    return wanted[0]


def _is_protein_fasta(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    # Only its start is unpacked, so a genome beside the proteins may have any size.
    check_members([member], member.file_size)
    with archive.open(member) as packed, _decompressed(packed) as content:
        return bool(_PROTEIN_FASTA.match(content.read(_BLOCK_BYTES).replace(b"Sequence unavailable", b"")))


def _workbook_text(archive: zipfile.ZipFile, is_wanted: SheetTest | None) -> TextIO:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(_repacked(archive), read_only=True, data_only=True, keep_links=False)
            sheets = _sheet_texts(_rows(sheet for sheet in book.worksheets if sheet.sheet_state == "visible"))
    except (UnpackingError, MemoryError):
        raise
    # openpyxl's errors share no base class.
    except Exception as error:
        raise UnpackingError(f"is a damaged workbook ({str(error)[:100]})") from None
    wanted = [title for title, text in sheets.items() if len(sheets) == 1 or not is_wanted or is_wanted(text)]
    if len(wanted) > 1:
        raise UnpackingError(f"is a workbook with several sheets ({examples(wanted)}); save one as a file of its own")
    # If none is wanted, the reader says what the first one lacks.
    text = sheets[wanted[0]] if wanted else next(iter(sheets.values()), io.StringIO())
    text.seek(0)
    return text


def _repacked(archive: zipfile.ZipFile) -> IO[bytes]:
    """A copy whose sizes are true. openpyxl reads members whole, and zipfile then unpacks past the declared size."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for member in archive.infolist():
            with archive.open(member) as source, copy.open(member.filename, "w") as target:
                shutil.copyfileobj(source, target)
    return content


def _rows(sheets: Iterable[Any]) -> Iterator[tuple[str, list[str]]]:
    """Each row, with its sheet's title."""
    # A workbook stores a repeated text once, and empty cells not at all, so its own size is no bound.
    cell_count = characters = 0
    for sheet in sheets:
        # The size that a sheet declares is often wrong.
        sheet.reset_dimensions()
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            cell_count += len(cells) or 1
            if cell_count > MAX_WORKBOOK_CELLS or number > _EXCEL_ROWS:
                raise UnpackingError(f"spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells, or Excel's last row")
            row = ["" if cell is None else str(cell) for cell in cells]
            characters += sum(map(len, row))
            if characters > MAX_WORKBOOK_BYTES:
                raise _past_limit(MAX_WORKBOOK_BYTES)
            yield sheet.title, row


def _sheet_texts(rows: Iterable[tuple[str, list[str]]]) -> dict[str, TextIO]:
    """The tab-separated text of each sheet that holds something."""
    sheets: dict[str, TextIO] = {}
    for title, own_rows in itertools.groupby(rows, key=lambda row: row[0]):
        text = io.TextIOWrapper(io.BytesIO(), "utf-8", errors="replace")
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for _, row in own_rows:
            writer.writerow(row)
            if any(row):
                sheets[title] = text
        text.seek(0)
    return sheets
