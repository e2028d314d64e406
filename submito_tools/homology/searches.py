"""Who is related to whom: blastp for folds, MMseqs2 for redundancy and families."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from submito_tools.console import progress
from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.io.files import scratch_folder
from submito_tools.system import parallel_map, run_program

EVALUE = 0.001
HOMOLOGY_IDENTITY = 0.3
_CHUNK = 100
# From this size, leaving a cluster's own alignments out saves more than a database without it costs.
_LARGE_CLUSTER = 30
Pair = tuple[int, int]


class _Blast:
    """blastp against some of the subjects. E-values are for a fixed size, so a hit does not depend on the others."""

    def __init__(self, folder: Path, subjects: Mapping[int, str], min_identity: float, database_size: int) -> None:
        self._folder, self._numbers, self._min_identity = folder, list(subjects), min_identity
        self._options = ("-evalue", EVALUE, "-dbsize", database_size, "-max_target_seqs", max(5, len(subjects)))
        write_numbered_fasta(folder / "subjects", subjects.values())
        run_program("makeblastdb", "-in", "subjects", "-dbtype", "prot", cwd=folder)

    def search(self, sequences: Sequence[str], queries: Sequence[int]) -> set[Pair]:
        if not queries:
            return set()
        hits = run_program(
            *("blastp", "-db", "subjects", *self._options, "-outfmt", "6 qseqid sseqid pident"),
            cwd=self._folder,
            stdin="".join(f">s{number}\n{sequences[number]}\n" for number in queries),
        )
        return {
            (record_number(query), self._numbers[record_number(subject)])
            for query, subject, percent in map(str.split, hits.splitlines())
            if float(percent) / 100 > self._min_identity
        }


def _chunks(numbers: Sequence[int], threads: int) -> list[Sequence[int]]:
    """blastp threads over the database, which gains little on a small one, so we split the queries.

    A chunk takes from the whole input, in which relatives are often neighbours.
    """
    count = min(len(numbers), max(threads, -(-len(numbers) // _CHUNK)))
    return [numbers[start::count] for start in range(count)]


def blast_homologues(
    queries: Sequence[str], subjects: Sequence[str], threads: int, min_identity: float, database_size: int
) -> set[Pair]:
    """(query, subject) for each blastp hit above `min_identity`, however short the alignment."""
    pairs: set[Pair] = set()
    chunks = _chunks(range(len(queries)), threads)
    with scratch_folder() as folder, progress("blastp", len(queries)) as bar:
        blast = _Blast(folder, dict(enumerate(subjects)), min_identity, database_size)
        for chunk, found in zip(chunks, parallel_map(partial(blast.search, queries), chunks, threads), strict=True):
            pairs |= found
            bar.update(len(chunk))
    return pairs


def blast_clusters(sequences: Sequence[str], threads: int, min_identity: float, database_size: int) -> list[int]:
    """The connected components of all-against-all blastp, without aligning what is known to be connected.

    Both directions are needed: blastp's seeding depends on the query, and it misses even strong hits in one.
    """
    distinct = list(dict.fromkeys(sequences))
    clusters = list(range(len(distinct)))
    lock = threading.Lock()

    def search(blast: _Blast, queries: Sequence[int]) -> None:
        nonlocal clusters
        pairs = blast.search(distinct, queries)
        with lock:
            merged = connected_components(len(clusters), ((clusters[one], clusters[two]) for one, two in pairs))
            clusters = [merged[cluster] for cluster in clusters]
            bar.update(len(queries))

    def search_all(chunk: Sequence[int]) -> list[int]:
        """Returns the members of large clusters, which wait until those have grown."""
        known = clusters
        sizes = Counter(known)
        search(everything, [number for number in chunk if sizes[known[number]] < _LARGE_CLUSTER])
        return [number for number in chunk if sizes[known[number]] >= _LARGE_CLUSTER]

    def search_outside(members: Sequence[int]) -> None:
        known = clusters
        if others := {number: text for number, text in enumerate(distinct) if known[number] != known[members[0]]}:
            with scratch_folder() as own:
                search(_Blast(own, others, min_identity, database_size), members)

    with scratch_folder() as folder, progress("blastp", len(distinct)) as bar:
        everything = _Blast(folder, dict(enumerate(distinct)), min_identity, database_size)
        waiting = list(parallel_map(search_all, _chunks(range(len(distinct)), threads), threads))
        groups = defaultdict(list)
        for number in chain.from_iterable(waiting):
            groups[clusters[number]].append(number)
        chunks = [chunk for group in groups.values() for chunk in _chunks(group, 1)]
        list(parallel_map(search_outside, sorted(chunks, key=len, reverse=True), threads))
    cluster_of = dict(zip(distinct, clusters, strict=True))
    return [cluster_of[sequence] for sequence in sequences]


def connected_components(count: int, pairs: Iterable[Pair]) -> list[int]:
    """A component number for each item, numbered in order of first appearance."""
    parent = list(range(count))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    for first, second in pairs:
        parent[root(first)] = root(second)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(root(item), len(numbers)) for item in range(count)]


def identical_pairs(sequences: Sequence[str]) -> set[Pair]:
    """Searches miss copies of very short or very repetitive sequences."""
    first: dict[str, int] = {}
    return {(first.setdefault(sequence, index), index) for index, sequence in enumerate(sequences)}


def _mmseqs_pairs(sequences: Sequence[str], threads: int, *options: object) -> set[Pair]:
    with scratch_folder() as folder:
        write_numbered_fasta(folder / "in.fasta", sequences)
        run_program("mmseqs", "createdb", "in.fasta", "db", "--dbtype", 1, "--shuffle", 0, cwd=folder)
        common = ("--threads", threads, "-v", 1)
        # 5-mers need a table a twentieth the size of the default's, which dominates on a training set.
        run_program("mmseqs", "prefilter", "db", "db", "near", "-k", 5, "-s", 4, "--max-seqs", 20, *common, cwd=folder)
        run_program("mmseqs", "align", "db", "db", "near", "hits", "-e", EVALUE, *options, *common, cwd=folder)
        run_program("mmseqs", "createtsv", "db", "db", "hits", "hits.tsv", *common, cwd=folder)
        with (folder / "hits.tsv").open() as lines:
            pairs = {(record_number(cells[0]), record_number(cells[1])) for cells in map(str.split, lines)}
    return {(first, second) for first, second in pairs | identical_pairs(sequences) if first != second}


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
