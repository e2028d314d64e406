"""The sequence database and its indexes. Its sequences pass between programs, never through our memory."""

import re
import shutil
from functools import cached_property
from pathlib import Path

from submito_tools.console import log
from submito_tools.errors import SubmitoError
from submito_tools.io.files import FormatError, open_text, rereadable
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
        elif path.exists() and not path.is_dir():
            self.fingerprint = cache.file_checksum(rereadable(path))
            folder = cache.index(f"blast-{digest(self.fingerprint)}", lambda folder: _make_blast_database(path, folder))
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


def _make_blast_database(fasta: Path, folder: Path) -> None:
    log.info("indexing the database for BLAST; this is done once")
    plain = folder / "plain.fasta"
    with open_text(fasta) as source, plain.open("w", encoding="utf-8") as copy:
        start = source.read(100_000).lstrip()
        if not start.startswith(">"):
            raise FormatError(fasta, "is not FASTA; for a BLAST database, give its name without the extension")
        if not re.search(r"^[^>\n]*[EFILPQ]", start, re.MULTILINE | re.IGNORECASE):
            raise FormatError(fasta, "holds nucleotide sequences; profiles need a protein database")
        copy.write(start)
        shutil.copyfileobj(source, copy)
    run_program("makeblastdb", "-in", plain.name, "-dbtype", "prot", "-out", "db", "-blastdb_version", 4, cwd=folder)
    plain.unlink()
