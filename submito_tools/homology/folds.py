"""Splitting proteins into folds."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from submito_tools.errors import SubmitoError
from submito_tools.homology.searches import Pair, blast_clusters, blast_homologues
from submito_tools.io.folds import Placement

# E-values grow with the database. Capped at about SM424-18's residues, a larger set cannot hide homologues that way.
_LARGEST_DATABASE = 169_000


@dataclass(frozen=True)
class Relatives:
    """What the homology search found. It does not depend on the seed, so one search serves many splits."""

    clusters: list[int]  # one for each tested protein
    extra_pairs: set[Pair]  # (tested, extra) homologues
    extra_count: int


def balanced_folds(groups: Sequence[Hashable], classes: Sequence[str], count: int, seed: int) -> list[int]:
    """A fold for each item. Groups stay whole, and each class is spread as evenly as they allow."""
    members: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for group, name in zip(groups, classes, strict=True):
        members[group][name] += 1
    if len(members) < count:
        raise SubmitoError(f"cannot make {count} folds from {len(members)} unrelated groups of proteins")
    totals = Counter(classes)
    order = list(members)
    random.Random(seed).shuffle(order)
    order.sort(key=lambda group: -members[group].total())
    folds: list[Counter[str]] = [Counter() for _ in range(count)]
    fold_of = {}
    for group in order:
        # How full each fold already is in this group's classes; among equals, the smallest fold.
        crowding = [
            (sum(fold[name] * n / totals[name] ** 2 for name, n in members[group].items()), fold.total())
            for fold in folds
        ]
        fold_of[group] = crowding.index(min(crowding))
        folds[fold_of[group]].update(members[group])
    return [fold_of[group] for group in groups]


def database_size(tested: Sequence[str]) -> int:
    """One size for every search, so that "homologue" means the same in each direction."""
    return min(sum(map(len, tested)), _LARGEST_DATABASE)


def find_relatives(
    sequences: Sequence[str], extra: Sequence[str], *, cluster: bool = True, min_identity: float, threads: int
) -> Relatives:
    """Homologues among the proteins to test (without `cluster`, each stands alone), and between them and `extra`."""
    size = database_size(sequences)
    clusters = blast_clusters(sequences, threads, min_identity, size) if cluster else list(range(len(sequences)))
    related: set[Pair] = set()
    if extra:
        # blastp is not symmetric: a hit in either direction counts.
        related = blast_homologues(sequences, extra, threads, min_identity, size)
        related |= {(main, other) for other, main in blast_homologues(extra, sequences, threads, min_identity, size)}
        # blastp misses copies of very short or very repetitive sequences.
        positions = defaultdict(list)
        for main, sequence in enumerate(sequences):
            positions[sequence].append(main)
        related |= {(main, other) for other, sequence in enumerate(extra) for main in positions[sequence]}
    return Relatives(clusters, related, len(extra))


def place_proteins(
    relatives: Relatives, classes: Sequence[str], *, method: str = "homology", count: int, seed: int
) -> list[Placement]:
    """Placements of the proteins to test, followed by those of the extra training proteins."""
    clusters = relatives.clusters
    folds = clusters if method == "jackknife" else balanced_folds(clusters, classes, count, seed)
    tested = [None if method == "holdout" and fold else fold for fold in folds]
    excluded: list[set[int | None]] = [set() for _ in range(relatives.extra_count)]
    for main, other in relatives.extra_pairs:
        excluded[other].add(tested[main])
    return [
        *(Placement(str(cluster), fold) for cluster, fold in zip(clusters, tested, strict=True)),
        *(Placement("", None, frozenset(fold for fold in found if fold is not None)) for found in excluded),
    ]
