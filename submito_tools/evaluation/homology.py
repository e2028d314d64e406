"""Who is related to whom: blastp for folds, MMseqs2 for redundancy and families."""

from collections.abc import Iterable, Sequence

from submito_tools.console import progress
from submito_tools.io.fasta import record_number, write_numbered_fasta
from submito_tools.io.files import scratch_folder
from submito_tools.system import parallel_map, run_program

EVALUE = 0.001
HOMOLOGY_IDENTITY = 0.3
Pair = tuple[int, int]


def blast_homologues(
    queries: Sequence[str], subjects: Sequence[str], threads: int, min_identity: float, database_size: int
) -> set[Pair]:
    """(query, subject) for each blastp hit above `min_identity`, however short the alignment."""
    pairs: set[Pair] = set()
    # blastp threads over the database, which gains little on a small one, so we split the queries.
    size = min(100, -(-len(queries) // threads))
    chunks = [range(start, min(start + size, len(queries))) for start in range(0, len(queries), size)]
    with scratch_folder() as folder, progress("blastp", len(queries)) as bar:
        write_numbered_fasta(folder / "subjects", subjects)
        run_program("makeblastdb", "-in", "subjects", "-dbtype", "prot", cwd=folder)

        def search(chunk: range) -> str:
            return run_program(
                *("blastp", "-db", "subjects", "-evalue", str(EVALUE), "-dbsize", str(database_size)),
                *("-max_target_seqs", max(5, len(subjects)), "-outfmt", "6 qseqid sseqid pident"),
                cwd=folder,
                stdin="".join(f">s{number}\n{queries[number]}\n" for number in chunk),
            )

        for chunk, hits in zip(chunks, parallel_map(search, chunks, threads), strict=True):
            for query, subject, percent in map(str.split, hits.splitlines()):
                if float(percent) / 100 > min_identity:
                    pairs.add((record_number(query), record_number(subject)))
            bar.update(len(chunk))
    return pairs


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
