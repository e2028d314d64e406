"""The sequence database and its indexes. Its sequences are streamed, never held in memory."""

import itertools
import os
import re
import shutil
import struct
from functools import cached_property
from pathlib import Path

from submito_tools.console import log
from submito_tools.errors import SubmitoError
from submito_tools.io.fasta import clean_lines
from submito_tools.io.files import FormatError, rereadable
from submito_tools.profiles.cache import Cache, digest
from submito_tools.system import run_program

# A stored k-mer index takes about ten bytes a residue. Past this, each search builds its own in parts.
MAX_RESIDUES_FOR_STORED_INDEX = 2_000_000_000


def program_version(program: str) -> str:
    return run_program(program, "version" if program == "mmseqs" else "-version").splitlines()[0]


class Database:
    def __init__(self, path: Path, cache: Cache) -> None:
        self._cache = cache
        if _is_blast_database(path):
            self.blast_name = _blast_name(path)
            volumes = self._info.partition("Volumes:")[2].strip().splitlines()
            contents = [cache.file_checksum(Path(f"{volume.strip()}.psq")) for volume in volumes]
            # An alias can select part of its volumes, which the residue count shows.
            self.fingerprint = digest(contents, self.residues)
        elif path.suffix in (".pal", ".phr", ".pin", ".psq"):
            raise FormatError(path, "is part of a BLAST database; give its name without the extension")
        elif path.exists() and not path.is_dir():
            self.fingerprint = cache.file_checksum(rereadable(path))
            folder = cache.index(f"blast-{digest(self.fingerprint)}", lambda folder: _index_fasta(path, folder))
            self.blast_name = _blast_name(folder / "db")
        else:
            raise SubmitoError(f"{path} is neither a FASTA file nor the name of a protein BLAST database")

    @cached_property
    def _info(self) -> str:
        return run_program("blastdbcmd", "-db", self.blast_name, "-dbtype", "prot", "-info")

    @cached_property
    def residues(self) -> int:
        return int(re.findall(r"([\d,]+) total residues", self._info)[-1].replace(",", ""))

    def mmseqs_index(self, threads: int) -> Path:
        """The name that MMseqs2 searches."""
        stored = self.residues <= MAX_RESIDUES_FOR_STORED_INDEX

        def build(folder: Path) -> None:
            log.info("indexing the database for MMseqs2; this is done once")
            run_program("blastdbcmd", "-db", self.blast_name, "-entry", "all", "-out", "all.fasta", cwd=folder)
            # blastdbcmd exits with 0 on a full disk.
            with (folder / "all.fasta").open("rb") as copy:
                copy.seek(max(0, copy.seek(0, os.SEEK_END) - 1))
                if copy.read() != b"\n":
                    raise SubmitoError(f"blastdbcmd failed to copy the database to {folder.parent}; is that disk full?")
            run_program("mmseqs", "createdb", "all.fasta", "db", "--dbtype", 1, "-v", 1, cwd=folder)
            (folder / "all.fasta").unlink()
            if stored:
                run_program("mmseqs", "createindex", "db", "tmp", "--threads", threads, "-v", 1, cwd=folder)
                shutil.rmtree(folder / "tmp")

        folder = self._cache.index(f"mmseqs-{digest(self.fingerprint, program_version('mmseqs'))}", build)
        return folder / ("db.idx" if stored else "db")


def _blast_name(path: Path) -> str:
    """BLAST reads a space as the start of another database, unless the name is in quotes."""
    return f'"{path.absolute()}"'


def _is_blast_database(path: Path) -> bool:
    """An index beside a FASTA file is used too, unless the file has changed since."""
    indexes = [index for suffix in (".pin", ".pal") if (index := Path(f"{path}{suffix}")).exists()]
    return any(not path.is_file() or index.stat().st_mtime >= path.stat().st_mtime for index in indexes)


def _index_fasta(fasta: Path, folder: Path) -> None:
    log.info("indexing the database for BLAST; this is done once")
    plain = folder / "plain.fasta"
    # makeblastdb reads gaps as residues, and joins two records at a byte-order mark.
    lines = (f">s{number}\n" if line[0] == ">" else f"{line}\n" for number, line in clean_lines(fasta))
    start = "".join(itertools.islice(lines, 2000))
    if not re.search(r"^[^>\n]*[EFILPQ]", start, re.MULTILINE):
        raise FormatError(fasta, "holds nucleotide sequences; profiles need a protein database")
    with plain.open("w", encoding="utf-8") as copy:
        copy.writelines(itertools.chain([start], lines))
    _make_blast_database(plain)
    plain.unlink()


def _make_blast_database(fasta: Path) -> None:
    """Named db, beside the FASTA file. It is checked, because makeblastdb exits with 0 on a full disk."""
    folder = fasta.parent
    run_program("makeblastdb", "-in", fasta.name, "-dbtype", "prot", "-out", "db", "-blastdb_version", 4, cwd=folder)
    volumes = {path.with_suffix("") for path in folder.glob("db*.p[ihs][nrq]")}
    alias = folder / "db.pal"
    listed = len(volumes) == 1 or (alias.exists() and alias.stat().st_size > 0)
    if not (volumes and listed and all(map(_is_whole, volumes))):
        raise SubmitoError(f"makeblastdb failed to write a whole database in {folder.parent}; is that disk full?")


def _is_whole(volume: Path) -> bool:
    """A version 4 index ends with two tables of offsets. Their last entries are the sizes of the other two files."""
    try:
        index = Path(f"{volume}.pin").read_bytes()
        position = 8
        for _ in ("title", "date"):
            position += 4 + struct.unpack_from(">I", index, position)[0]
        (count,) = struct.unpack_from(">I", index, position)
        ends = [struct.unpack_from(">I", index, position + 12 + 4 * (count + 1) * table)[0] for table in (1, 2)]
        return ends == [Path(f"{volume}.{suffix}").stat().st_size for suffix in ("phr", "psq")]
    except (FileNotFoundError, struct.error):
        return False
