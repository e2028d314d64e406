"""The sequences of one set that are nearest to those of another, by MMseqs2."""

from collections.abc import Sequence
from typing import NamedTuple

from submito_tools.homology.searches import EVALUE
from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.io.files import scratch_folder
from submito_tools.system import run_program


class Search(NamedTuple):
    """What counts as a neighbour, and how hard to look. Identity is over the alignment, coverage of both proteins."""

    min_identity: float
    min_coverage: float
    # MMseqs2's -s, and how many of the prefilter's best subjects are aligned to each query.
    sensitivity: float
    candidates: int


class Neighbour(NamedTuple):
    """A subject's position in its set, and its identity to the query, from 0 to 1."""

    subject: int
    identity: float


def neighbours(queries: Sequence[str], subjects: Sequence[str], search: Search, threads: int) -> list[list[Neighbour]]:
    """Each query's neighbours, the most identical first."""
    found: list[list[Neighbour]] = [[] for _ in queries]
    if not queries or not subjects:
        return found
    common = ("--threads", threads, "-v", 1)
    coverage = ("-c", search.min_coverage, "--cov-mode", 0)
    effort = ("-k", 6, "-s", search.sensitivity, "--max-seqs", search.candidates)
    accept = ("-e", EVALUE, "--min-seq-id", search.min_identity, "--alignment-mode", 3)
    with scratch_folder() as folder:
        for name, sequences in (("queries", queries), ("subjects", subjects)):
            write_numbered_fasta(folder / f"{name}.fasta", sequences)
            run_program("mmseqs", "createdb", f"{name}.fasta", name, "--dbtype", 1, "--shuffle", 0, cwd=folder)
        sets = ("queries", "subjects")
        run_program("mmseqs", "prefilter", *sets, "near", *effort, *coverage, *common, cwd=folder)
        run_program("mmseqs", "align", *sets, "near", "hits", *accept, *coverage, *common, cwd=folder)
        run_program("mmseqs", "createtsv", *sets, "hits", "hits.tsv", *common, cwd=folder)
        with (folder / "hits.tsv").open() as lines:
            for query, subject, _, identity, *_ in map(str.split, lines):
                found[record_number(query)].append(Neighbour(record_number(subject), float(identity)))
    return [sorted(hits, key=lambda hit: (-hit.identity, hit.subject)) for hits in found]
