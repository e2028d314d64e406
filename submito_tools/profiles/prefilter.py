"""MMseqs2 picks, for a whole batch at once, the few database sequences that PSI-BLAST needs to see."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.system import run_program

# Part of every cache key: raise it when anything in this file changes the candidates.
REVISION = 1
MAX_CANDIDATES = 280
# MMseqs2 finds nothing for a longer query, and does not say so.
_MAX_QUERY = 65_535


def write_candidates(sequences: Sequence[str], index: Path, folder: Path, threads: int) -> dict[int, Path]:
    """A FASTA file of candidates for each sequence that has any."""

    def mmseqs(step: str, *arguments: object) -> None:
        run_program("mmseqs", step, *arguments, "--db-load-mode", 2, "--threads", threads, "-v", 1, cwd=folder)

    half = _MAX_QUERY // 2
    ends = (text if len(text) <= _MAX_QUERY else text[:half] + text[-half:] for text in sequences)
    write_numbered_fasta(folder / "queries.fasta", ends)
    run_program("mmseqs", "createdb", "queries.fasta", "queries", "--dbtype", 1, "-v", 1, cwd=folder)
    mmseqs("prefilter", "queries", index, "near", "-s", 5.7, "--max-seqs", 150)
    mmseqs("align", "queries", index, "near", "close", "-e", 0.01, "-a", "--max-rejected", 20)
    # PSI-BLAST's second round finds remote relatives that no single sequence does, so we search by profile too.
    mmseqs("result2profile", "queries", index, "close", "profiles", "-e", 0.01)
    mmseqs("prefilter", "profiles", index, "far", "-s", 7, "--max-seqs", 1000)
    mmseqs("align", "profiles", index, "far", "hits", "-e", 10, "--max-rejected", 50)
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
