"""blastp searches for the homologues that folds must keep together."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from submito_tools.console import progress
from submito_tools.homology.searches import EVALUE, Identities, best_identities, connected_components
from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.io.files import scratch_folder
from submito_tools.system import parallel_map, run_program

_STANDARD = ("-evalue", EVALUE)
# Fewer seeds than blastp's threshold of 11 gives, and a looser e-value that lets near misses through.
_QUICK = ("-evalue", 0.1, "-threshold", 13)
_CHUNK = 100
# From this size, leaving a cluster's own alignments out saves more than a database without it costs.
_LARGE_CLUSTER = 30


class _Alignment(NamedTuple):
    query: int
    subject: int
    identity: float
    evalue: float


class _Database(NamedTuple):
    """Numbered subjects for blastp. E-values are for a fixed size, so a hit does not depend on the other subjects."""

    folder: Path
    numbers: list[int]
    size: int

    def search(
        self, sequences: Sequence[str], queries: Sequence[int], options: Sequence[object] = _STANDARD
    ) -> list[_Alignment]:
        if not queries:
            return []
        table = run_program(
            "blastp",
            *("-db", "subjects", *options, "-dbsize", self.size),
            *("-max_target_seqs", max(5, len(self.numbers)), "-outfmt", "6 qseqid sseqid pident evalue"),
            cwd=self.folder,
            stdin="".join(f">s{number}\n{sequences[number]}\n" for number in queries),
        )
        return [
            _Alignment(record_number(query), self.numbers[record_number(subject)], float(percent) / 100, float(e))
            for query, subject, percent, e in map(str.split, table.splitlines())
        ]


@contextmanager
def _database(subjects: Mapping[int, str], size: int) -> Iterator[_Database]:
    with scratch_folder() as folder:
        write_numbered_fasta(folder / "subjects", subjects.values())
        run_program("makeblastdb", "-in", "subjects", "-dbtype", "prot", cwd=folder)
        yield _Database(folder, list(subjects), size)


def _chunks(numbers: Sequence[int], threads: int) -> list[Sequence[int]]:
    """blastp threads over the database, which gains little on a small one, so we split the queries.

    A chunk takes from the whole input, in which relatives are often neighbours.
    """
    count = min(len(numbers), max(threads, -(-len(numbers) // _CHUNK)))
    return [numbers[start::count] for start in range(count)]


def _search(
    queries: Sequence[str], subjects: Sequence[str], threads: int, size: int, options: Sequence[object] = _STANDARD
) -> Iterator[_Alignment]:
    chunks = _chunks(range(len(queries)), threads)
    with _database(dict(enumerate(subjects)), size) as database, progress("blastp", len(queries)) as bar:
        results = parallel_map(partial(database.search, queries, options=options), chunks, threads)
        for chunk, alignments in zip(chunks, results, strict=True):
            yield from alignments
            bar.update(len(chunk))


def _identities(forward: Iterable[_Alignment], backward: Iterable[_Alignment] = ()) -> Identities:
    return best_identities(
        chain(
            (((hit.query, hit.subject), hit.identity) for hit in forward),
            (((hit.subject, hit.query), hit.identity) for hit in backward),
        )
    )


def all_hits(sequences: Sequence[str], threads: int, database_size: int) -> Identities:
    """Every hit of all-against-all blastp, however short the alignment."""
    return _identities(_search(sequences, sequences, threads, database_size))


def hits_both_ways(tested: Sequence[str], extra: Sequence[str], threads: int, database_size: int) -> Identities:
    """(tested, extra) for every hit in either direction. blastp's seeding depends on the query, so the two differ."""
    return _identities(_search(tested, extra, threads, database_size), _search(extra, tested, threads, database_size))


def hits_and_near_misses(tested: Sequence[str], extra: Sequence[str], threads: int, database_size: int) -> Identities:
    """Most of `hits_both_ways`: a quick search one way, then the standard one back for the pairs that came close."""
    forward = sorted(_search(tested, extra, threads, database_size, _QUICK), key=lambda hit: hit.evalue)
    close_to = defaultdict(list)
    for hit in forward:
        close_to[hit.subject].append(hit.query)
    # Ordered by best hit, a chunk holds few families and so needs few subjects.
    queries = sorted(close_to, key=lambda number: close_to[number][0])

    def search_back(start: int) -> list[_Alignment]:
        chunk = queries[start : start + _CHUNK]
        with _database({number: tested[number] for q in chunk for number in close_to[q]}, database_size) as database:
            return database.search(extra, chunk)

    backward = chain.from_iterable(parallel_map(search_back, range(0, len(queries), _CHUNK), threads))
    return _identities((hit for hit in forward if hit.evalue <= EVALUE), backward)


def connecting_hits(sequences: Sequence[str], threads: int, database_size: int, min_identity: float) -> Identities:
    """Enough of `all_hits` to give the same clusters above `min_identity`: a large one is not aligned with itself."""
    clusters = list(range(len(sequences)))
    found: list[_Alignment] = []
    lock = threading.Lock()

    def search(database: _Database, queries: Sequence[int]) -> None:
        nonlocal clusters
        hits = [hit for hit in database.search(sequences, queries) if hit.identity > min_identity]
        with lock:
            links = {(clusters[hit.query], clusters[hit.subject]): hit for hit in hits}
            found.extend(links.values())
            merged = connected_components(len(clusters), links)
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
        if others := {number: text for number, text in enumerate(sequences) if known[number] != known[members[0]]}:
            with _database(others, database_size) as outside:
                search(outside, members)

    with _database(dict(enumerate(sequences)), database_size) as everything, progress("blastp", len(sequences)) as bar:
        waiting = list(parallel_map(search_all, _chunks(range(len(sequences)), threads), threads))
        groups = defaultdict(list)
        for number in chain.from_iterable(waiting):
            groups[clusters[number]].append(number)
        chunks = [chunk for group in groups.values() for chunk in _chunks(group, 1)]
        list(parallel_map(search_outside, sorted(chunks, key=len, reverse=True), threads))
    return _identities(found)
