"""What --db names, and its indexes. Its sequences are streamed, never held in memory."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from submito_tools.console import log
from submito_tools.errors import SubmitoError
from submito_tools.io.fasta import clean_lines
from submito_tools.io.files import FormatError, rereadable
from submito_tools.profiles import prefilter
from submito_tools.profiles.blast_database import BlastDatabase, Contents, make_blast_database, summarize
from submito_tools.profiles.cache import Cache, Index, digest
from submito_tools.system import run_program


def program_version(program: str) -> str:
    """The version line of a BLAST program or of MMseqs2."""
    return run_program(program, "version" if program == "mmseqs" else "-version").splitlines()[0]


def locate(path: Path) -> Path | BlastDatabase:
    """The FASTA file of this name or, if there is none, the BLAST database."""
    if path.suffix in (".pal", ".phr", ".pin", ".psq") and not BlastDatabase.at(path):
        raise FormatError(path, "is part of a BLAST database; give its name without the extension")
    if path.exists() and not path.is_dir():
        return path
    if found := BlastDatabase.find(path):
        return found
    raise SubmitoError(f"{path} is neither a FASTA file nor the name of a protein BLAST database, here or in $BLASTDB")


def database_files(path: Path) -> list[Path]:
    """The files whose change would change the profiles."""
    source = locate(path)
    return [file.resolve() for file in ([source] if isinstance(source, Path) else source.files())]


class Database:
    """A database that is ready for PSI-BLAST. Its `fingerprint` changes whenever its sequences do."""

    def __init__(self, path: Path, cache: Cache) -> None:
        self._path, self._cache = path, cache
        self._own_blast_index: Index | None = None
        source = locate(path)
        if given := source if isinstance(source, BlastDatabase) else self._index_beside_fasta():
            self.blast = given
            checksums = [cache.file_checksum(Path(f"{volume}.psq")) for volume in given.volumes()]
            # An alias can select part of its volumes, which the residue count shows.
            self.fingerprint = digest(checksums, given.residues)
        else:
            self.fingerprint = cache.file_checksum(rereadable(path))
            self._own_blast_index = Index(
                f"blast-{digest(self.fingerprint)}",
                "BLAST",
                build=lambda folder: make_blast_database(path, folder / "db"),
                is_whole=lambda folder: BlastDatabase(folder / "db").holds(self._fasta_contents),
            )
            self.blast = BlastDatabase(cache.index(self._own_blast_index) / "db")

    @cached_property
    def _fasta_contents(self) -> Contents:
        return summarize(line for _, line in clean_lines(self._path))

    def _index_beside_fasta(self) -> BlastDatabase | None:
        """The user's own index, if it holds the file's sequences. Dates cannot tell, because copies keep theirs."""
        beside = BlastDatabase.at(self._path) or BlastDatabase.at(self._path.resolve())
        if beside is None:
            return None
        # The index may be too damaged even to list its files.
        with suppress(SubmitoError):
            if self._cache.verdict([self._path, *beside.files()], lambda: beside.holds(self._fasta_contents)):
                return beside
        log.info("the BLAST index beside %s does not hold its sequences, so it is not used", self._path)
        return None

    def mmseqs_index(self, plan: prefilter.Plan) -> Index:
        """The index for the fast search, which the cache builds when it is asked for it."""

        def build(folder: Path) -> None:
            self.blast.write_fasta(folder / "all.fasta")
            prefilter.make_index(folder / "all.fasta", plan)
            (folder / "all.fasta").unlink()

        def is_whole(folder: Path) -> bool:
            expected = self.blast.contents()
            return prefilter.index_size(folder) == (expected.sequences, expected.residues)

        name = digest(self.fingerprint, program_version("mmseqs"), *plan.marks)
        return Index(f"mmseqs-{name}", "MMseqs2", build, is_whole)

    @cached_property
    def has_sound_old_index(self) -> bool:
        """Whether earlier releases searched these very sequences with BLAST, as they did with a user's own index."""
        return self._own_blast_index is None or self._cache.old_index(self._own_blast_index) is not None
