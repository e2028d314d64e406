"""BLAST databases: finding one, reading what it holds, and making one. BLAST's own programs read the files."""

import glob
import hashlib
import itertools
import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from submito_tools.errors import KilledError, SubmitoError
from submito_tools.io.fasta import clean_lines
from submito_tools.io.files import FormatError, scratch_folder
from submito_tools.system import run_program


class Contents(NamedTuple):
    """A summary of a database's sequences, whatever their names."""

    sequences: int
    residues: int
    checksum: str


def summarize(fasta_lines: Iterable[str]) -> Contents:
    """The contents of FASTA lines without line ends. Empty records do not count, because BLAST drops them."""
    checksum, sequences, residues, at_start = hashlib.sha256(), 0, 0, True
    for line in fasta_lines:
        if line.startswith(">"):
            at_start = True
        else:
            checksum.update((f">{line}" if at_start else line).encode())
            sequences, residues, at_start = sequences + at_start, residues + len(line), False
    return Contents(sequences, residues, checksum.hexdigest())


class BlastDatabase:
    """A protein database or alias, known by the name that its files share."""

    def __init__(self, name: Path) -> None:
        self.name = name.absolute()
        # BLAST reads a space as the start of another database, unless the name is in quotes.
        self.argument = f'"{self.name}"'

    @classmethod
    def at(cls, name: Path) -> Self | None:
        """The database of exactly this name, if there is one."""
        alias = Path(f"{name}.pal")
        if alias.exists():
            # An alias names its volumes from its own folder, so a link to it, as Nextflow makes, is followed.
            original = alias.resolve()
            return cls(original.with_suffix("") if original.name == alias.name else name)
        return cls(name) if Path(f"{name}.pin").exists() else None

    @classmethod
    def find(cls, name: Path) -> Self | None:
        """The database that BLAST would take: in the working folder, then along $BLASTDB and .ncbirc."""
        folders = run_program("blastdbcmd", "-show_blastdb_search_path").strip().split(os.pathsep)
        return next(filter(None, (cls.at(Path(folder) / name) for folder in ["", *folders])), None)

    def _ask(self, *arguments: object) -> str:
        # BLAST would prefer a volume in the working folder to the alias's own volume of that name.
        return run_program("blastdbcmd", "-db", self.argument, "-dbtype", "prot", *arguments, cwd=self.name.parent)

    @cached_property
    def _info(self) -> str:
        return self._ask("-info")

    @cached_property
    def residues(self) -> int:
        """The size on which BLAST bases its e-values."""
        return int(re.findall(r"([\d,]+) total residues", self._info)[-1].replace(",", ""))

    def volumes(self) -> list[Path]:
        """The names of the parts that hold the sequences, through any depth of aliases."""
        found = []
        for line in self._info.partition("Volumes:")[2].strip().splitlines():
            listed = Path(line.strip())
            found += BlastDatabase(listed.with_suffix("")).volumes() if listed.suffix == ".pal" else [listed]
        return found

    def files(self) -> list[Path]:
        """The files of the database and of its volumes."""
        names = {self.name, *self.volumes()}
        return sorted(file for name in names for file in name.parent.glob(f"{glob.escape(name.name)}.p??"))

    def write_fasta(self, path: Path) -> None:
        """Write every sequence out. blastdbcmd reports success even on a full disk."""
        self._ask("-entry", "all", "-out", path.absolute())

    def contents(self) -> Contents:
        """Read every sequence. They pass through a pipe, because a copy of UniRef90 might not fit on the disk."""

        def read(pipe: Path) -> Contents:
            with pipe.open(encoding="latin-1", newline="\n") as lines:
                return summarize(map(str.rstrip, lines))

        with scratch_folder() as folder, ThreadPoolExecutor(1) as pool:
            os.mkfifo(folder / "pipe")
            reading = pool.submit(read, folder / "pipe")
            # Held open, so that the reader ends even if blastdbcmd fails before it opens the pipe.
            with (folder / "pipe").open("w"):
                self.write_fasta(folder / "pipe")
            return reading.result()

    def holds(self, expected: Contents) -> bool:
        """Whether it has exactly these sequences. One that BLAST cannot read does not."""
        try:
            return self.contents() == expected
        except KilledError:
            raise
        except SubmitoError:
            return False


def make_blast_database(fasta: Path, name: Path) -> None:
    """Index a FASTA file of any accepted form. makeblastdb reports success even on a full disk."""
    folder, plain = name.parent, name.with_name("plain.fasta")
    # makeblastdb reads gaps as residues, and joins two records at a byte-order mark.
    lines = (f">s{number}\n" if line[0] == ">" else f"{line}\n" for number, line in clean_lines(fasta))
    start = "".join(itertools.islice(lines, 2000))
    if not re.search(r"^[^>\n]*[EFILPQ]", start, re.MULTILINE):
        raise FormatError(fasta, "holds nucleotide sequences; profiles need a protein database")
    with plain.open("w", encoding="utf-8") as copy:
        copy.writelines(itertools.chain([start], lines))
    options = ("-dbtype", "prot", "-blastdb_version", 4)
    run_program("makeblastdb", "-in", plain.name, "-out", name.name, *options, cwd=folder)
    plain.unlink()
