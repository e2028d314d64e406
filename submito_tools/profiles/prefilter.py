"""MMseqs2 picks, for a whole batch at once, the few database sequences that PSI-BLAST needs to see."""

import itertools
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.resources import MEBIBYTE
from submito_tools.system import run_program

# Part of every cache key: raise it when anything in this file changes the candidates.
REVISION = 2
MAX_CANDIDATES = 1200
# MMseqs2 finds nothing for a longer query, and does not say so.
_MAX_QUERY = 65_535
# What MMseqs2 needs for its tables, whatever the database, and for its index of short words (k-mers).
_LEAST_MEMORY = 1100 * MEBIBYTE
_BYTES_PER_RESIDUE = 8
# Past this the k-mer index is too large to keep, and each search builds its own in parts.
MAX_RESIDUES_FOR_STORED_INDEX = 2_000_000_000


@dataclass(frozen=True)
class Plan:
    """How MMseqs2 is to search a database of this many residues, given the job's threads and bytes of memory."""

    residues: int
    threads: int
    memory: int

    @property
    def memory_limit(self) -> int:
        """The share that MMseqs2 would take of a whole machine. It cannot see a job's limit by itself."""
        return max(int(0.9 * self.memory), _LEAST_MEMORY)

    @property
    def in_parts(self) -> bool:
        """Whether the database is searched part by part, in place of through a stored k-mer index."""
        too_large = self.residues > MAX_RESIDUES_FOR_STORED_INDEX
        return too_large or _LEAST_MEMORY + _BYTES_PER_RESIDUE * self.residues > self.memory_limit

    @property
    def marks(self) -> list[str]:
        """For cache keys. Parts can give other candidates, which a job with more memory must not inherit."""
        return ["short_of_memory"] if self.in_parts and self.residues <= MAX_RESIDUES_FOR_STORED_INDEX else []


def make_index(fasta: Path, plan: Plan) -> None:
    """Index a FASTA file for MMseqs2, in the folder that holds it."""
    folder = fasta.parent
    run_program("mmseqs", "createdb", fasta.name, "db", "--dbtype", 1, "-v", 1, cwd=folder)
    if not plan.in_parts:
        run_program("mmseqs", "createindex", "db", "tmp", "--split", 1, "--threads", plan.threads, "-v", 1, cwd=folder)
        shutil.rmtree(folder / "tmp")


def index_size(folder: Path) -> tuple[int, int]:
    """The number of sequences and of residues in an index."""
    sequences = residues = 0
    with (folder / "db.index").open() as entries:
        # A line has an entry's key, offset and length. The length counts a newline and a null byte.
        for entry in entries:
            sequences, residues = sequences + 1, residues + int(entry.split()[-1]) - 2
    return sequences, residues


def write_candidates(sequences: Sequence[str], index_folder: Path, folder: Path, plan: Plan) -> dict[int, Path]:
    """A FASTA file of candidates for each sequence that has any, by the sequence's position."""
    index = index_folder / ("db" if plan.in_parts else "db.idx")
    limit = ("--split-memory-limit", f"{plan.memory_limit // MEBIBYTE}M") if plan.in_parts else ()

    def mmseqs(step: str, *arguments: object) -> None:
        run_program("mmseqs", step, *arguments, "--db-load-mode", 2, "--threads", plan.threads, "-v", 1, cwd=folder)

    half = _MAX_QUERY // 2
    ends = (text if len(text) <= _MAX_QUERY else text[:half] + text[-half:] for text in sequences)
    write_numbered_fasta(folder / "queries.fasta", ends)
    run_program("mmseqs", "createdb", "queries.fasta", "queries", "--dbtype", 1, "-v", 1, cwd=folder)
    mmseqs("prefilter", "queries", index, "near", "-s", 5.7, "--max-seqs", 150, *limit)
    mmseqs("align", "queries", index, "near", "close", "-e", 0.01, "-a", "--max-rejected", 20)
    # PSI-BLAST's second round finds remote relatives that no single sequence does, so we search by profile too.
    mmseqs("result2profile", "queries", index, "close", "profiles", "-e", 0.01)
    # A single missed relative at 20% identity changes the matrix. Those need more than MMseqs2's "sensitive" 7.5,
    # and an e-value that leaves the last word to PSI-BLAST.
    mmseqs("prefilter", "profiles", index, "far", "-s", 9.5, "--max-seqs", 2500, *limit)
    mmseqs("align", "profiles", index, "far", "hits", "-e", 100, "--max-rejected", 100)
    mmseqs("convertalis", "queries", index, "hits", "hits.tsv", "--format-output", "query,tseq")

    files = {}
    with (folder / "hits.tsv").open() as lines:
        for query, rows in itertools.groupby(map(str.split, lines), key=lambda cells: record_number(cells[0])):
            hits = list(dict.fromkeys(cells[1] for cells in rows))
            # An even spread from the best to the worst hit keeps a large family's diversity; its top does not.
            spread = np.linspace(0, len(hits) - 1, min(len(hits), MAX_CANDIDATES)).round().astype(int)
            files[query] = folder / f"{query}.fasta"
            write_numbered_fasta(files[query], (hits[rank] for rank in spread))
    return files
