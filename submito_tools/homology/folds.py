"""Splitting proteins into folds."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from submito_tools.errors import SubmitoError
from submito_tools.homology import blast
from submito_tools.homology.searches import (
    Identities,
    Pair,
    best_identities,
    connected_components,
    identical_pairs,
    sensitive_hits,
)
from submito_tools.io.folds import Placement
from submito_tools.io.hits import Hits

# E-values grow with the database. Capped at about SM424-18's residues, a larger set cannot hide homologues that way.
_LARGEST_DATABASE = 169_000
_EXTRA_SEARCHES = {"fast": blast.hits_and_near_misses, "exact": blast.hits_both_ways, "mmseqs": sensitive_hits}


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


def search_hits(
    tested: Sequence[str],
    extra: Sequence[str],
    *,
    cluster: bool = True,
    min_identity: float | None = None,
    extra_search: str = "fast",
    threads: int,
) -> Hits:
    """Hits between the tested and the extra proteins and, with `cluster`, among the tested ones.

    With a `min_identity` the search is quicker, but its hits serve that threshold alone.
    """
    size = database_size(tested)
    among_tested = None
    if cluster:
        copies = identical_pairs(tested)
        firsts = sorted({first for first, _ in copies})
        distinct = [tested[first] for first in firsts]
        if min_identity is None:
            found = blast.all_hits(distinct, threads, size)
        else:
            found = blast.connecting_hits(distinct, threads, size, min_identity)
        links = [((firsts[min(pair)], firsts[max(pair)]), identity) for pair, identity in found.items()]
        among_tested = best_identities(
            (pair, identity) for pair, identity in [*links, *((pair, 1.0) for pair in copies)] if pair[0] != pair[1]
        )
    with_extra = _EXTRA_SEARCHES[extra_search](tested, extra, threads, size) if extra else {}
    # Searches miss copies of very short or very repetitive sequences.
    positions = defaultdict(list)
    for main, sequence in enumerate(tested):
        positions[sequence].append(main)
    with_extra |= {(main, other): 1.0 for other, sequence in enumerate(extra) for main in positions[sequence]}
    return Hits(among_tested, with_extra)


def relatives_above(hits: Hits, min_identity: float, tested_count: int, extra_count: int) -> Relatives:
    """The homologues at one threshold. Without hits among the tested proteins, each of them stands alone."""

    def homologues(identities: Identities) -> set[Pair]:
        return {pair for pair, identity in identities.items() if identity > min_identity or identity == 1}

    clusters = connected_components(tested_count, homologues(hits.among_tested or {}))
    return Relatives(clusters, homologues(hits.with_extra), extra_count)


def find_relatives(sequences: Sequence[str], extra: Sequence[str], *, min_identity: float, threads: int) -> Relatives:
    """Homologues among the proteins to test, and between them and `extra`."""
    hits = search_hits(sequences, extra, min_identity=min_identity, threads=threads)
    return relatives_above(hits, min_identity, len(sequences), len(extra))


def place_proteins(
    relatives: Relatives, classes: Sequence[str], *, method: str = "homology", count: int, seed: int
) -> list[Placement]:
    """Placements of the proteins to test, followed by those of the extra training proteins."""
    clusters = relatives.clusters
    folds = clusters if method == "jackknife" else balanced_folds(clusters, classes, count, seed)
    tested = [
        Placement(str(cluster), None if method == "holdout" and fold else fold)
        for cluster, fold in zip(clusters, folds, strict=True)
    ]
    return tested + place_extra(relatives, tested)


def place_extra(relatives: Relatives, tested: Sequence[Placement]) -> list[Placement]:
    """Placements of the extra proteins: each stays out of the folds that test a homologue."""
    excluded: list[set[int]] = [set() for _ in range(relatives.extra_count)]
    for main, other in relatives.extra_pairs:
        if (fold := tested[main].fold) is not None:
            excluded[other].add(fold)
    return [Placement("", None, frozenset(folds)) for folds in excluded]
