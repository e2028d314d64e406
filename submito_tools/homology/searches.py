"""MMseqs2 searches for families, redundancy and homologues, and what they share with the blastp searches."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.io.files import scratch_folder
from submito_tools.system import run_program

EVALUE = 0.001
HOMOLOGY_IDENTITY = 0.3
# The positions of two sequences.
Pair = tuple[int, int]
# For each pair with a hit, the highest identity of its alignments, from 0 to 1.
Identities = dict[Pair, float]


def best_identities(alignments: Iterable[tuple[Pair, float]]) -> Identities:
    """The highest identity of each pair."""
    best: Identities = {}
    for pair, identity in alignments:
        best[pair] = max(identity, best.get(pair, 0))
    return best


def connected_components(count: int, pairs: Iterable[Pair]) -> list[int]:
    """A component number for each item, numbered in order of first appearance."""
    import numpy as np
    from scipy.sparse import coo_array, csgraph

    ends = np.array(list(pairs), dtype=np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(count, count))
    return list(csgraph.connected_components(graph, directed=False)[1].tolist())


def identical_pairs(sequences: Sequence[str]) -> set[Pair]:
    """(first copy, copy) for each sequence. Searches miss copies of very short or very repetitive ones."""
    first: dict[str, int] = {}
    return {(first.setdefault(sequence, index), index) for index, sequence in enumerate(sequences)}


def _create_database(folder: Path, name: str, sequences: Sequence[str]) -> None:
    write_numbered_fasta(folder / f"{name}.fasta", sequences)
    run_program("mmseqs", "createdb", f"{name}.fasta", name, "--dbtype", 1, "--shuffle", 0, cwd=folder)


def _mmseqs(
    queries: Sequence[str], targets: Sequence[str], threads: int, prefilter: Sequence[object], align: Sequence[object]
) -> Identities:
    """(query, target) for each hit, given the options of MMseqs2's two stages."""
    with scratch_folder() as folder:
        _create_database(folder, "queries", queries)
        if targets is not queries:
            _create_database(folder, "targets", targets)
        both = ("queries", "queries" if targets is queries else "targets")
        common = ("--threads", threads, "-v", 1)
        # 5-mers need a table a twentieth the size of the default's, which dominates on a training set.
        run_program("mmseqs", "prefilter", *both, "near", "-k", 5, *prefilter, *common, cwd=folder)
        run_program("mmseqs", "align", *both, "near", "hits", *align, *common, cwd=folder)
        run_program("mmseqs", "createtsv", *both, "hits", "hits.tsv", *common, cwd=folder)
        with (folder / "hits.tsv").open() as lines:
            return best_identities(
                ((record_number(query), record_number(target)), float(identity))
                for query, target, _score, identity, *_ in map(str.split, lines)
            )


def sensitive_hits(tested: Sequence[str], extra: Sequence[str], threads: int, database_size: int) -> Identities:
    """(tested, extra) for each hit that MMseqs2 finds; it misses about a fifth of blastp's."""
    # MMseqs2 cannot be told a database size, so the cut-off is scaled instead.
    evalue = EVALUE * sum(map(len, tested)) / database_size
    # blastp masks nothing either, and finds homologues that consist of repeats.
    prefilter = ("-s", 5.7, "--max-seqs", 300, "--mask", 0, "--comp-bias-corr", 0)
    hits = _mmseqs(extra, tested, threads, prefilter, ("-e", evalue, "--alignment-mode", 3))
    return {(target, query): identity for (query, target), identity in hits.items()}


def _mmseqs_pairs(sequences: Sequence[str], threads: int, *options: object) -> set[Pair]:
    hits = _mmseqs(sequences, sequences, threads, ("-s", 4, "--max-seqs", 20), ("-e", EVALUE, *options))
    return {(first, second) for first, second in hits.keys() | identical_pairs(sequences) if first != second}


def families(sequences: Sequence[str], threads: int) -> list[int]:
    """A family number for each sequence. Half of both must align, so that a shared domain chains nothing."""
    return connected_components(len(sequences), _mmseqs_pairs(sequences, threads, "-c", 0.5, "--cov-mode", 0))


def non_redundant(sequences: Sequence[str], max_identity: float, threads: int) -> list[int]:
    """The positions to keep; earlier sequences win. Identity is over the shorter sequence, as in CD-HIT."""
    kept = list(range(len(sequences)))
    options = ("--min-seq-id", max_identity, "--seq-id-mode", 1, "--alignment-mode", 3)
    # A search sees only each sequence's nearest neighbours, so large families take a few rounds.
    while len(kept) > 1 and (pairs := _mmseqs_pairs([sequences[i] for i in kept], threads, *options)):
        dropped: set[int] = set()
        for better, worse in sorted((min(pair), max(pair)) for pair in pairs):
            if better not in dropped:
                dropped.add(worse)
        kept = [index for position, index in enumerate(kept) if position not in dropped]
    return kept
