"""What similar sequences add to a data set: doubt about GO labels, and the negatives that are hardest to tell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from submito_tools.datasets.annotation import Annotation
from submito_tools.datasets.members import Member
from submito_tools.homology.neighbours import Search, neighbours
from submito_tools.records import COMPARTMENTS

# As close as orthologues among vertebrates. Twins in mitochondria and the cytosol, such as IDH2 and IDH1, are further.
_ORTHOLOGUES = Search(min_identity=0.75, min_coverage=0.9, sensitivity=1, candidates=5)
_CURATED_LOOKALIKES = Search(min_identity=0.25, min_coverage=0.5, sensitivity=4, candidates=15)
# GO labels are far more numerous and repeat each family in hundreds of bacteria, so the nearest will do.
_GO_LOOKALIKES = Search(min_identity=0.3, min_coverage=0.5, sensitivity=1, candidates=4)


def _sequences(members: Sequence[Member]) -> list[str]:
    return [member.protein.sequence for member in members]


def without_contradicted(members: Sequence[Member], threads: int) -> Iterator[Member]:
    """All but the GO labels that disagree with the protein's closest well-annotated relative, if that is very close."""
    weak = [member for member in members if member.annotation.weak]
    curated = [m for m in members if m.located and not m.annotation.weak and not m.annotation.vague]
    closest = neighbours(_sequences(weak), _sequences(curated), _ORTHOLOGUES, threads)
    contradicted = {
        member.protein.id
        for member, hits in zip(weak, closest, strict=True)
        if hits and _disagree(member.annotation, curated[hits[0].subject].annotation)
    }
    return (member for member in members if member.protein.id not in contradicted)


def _disagree(first: Annotation, second: Annotation) -> bool:
    ours, theirs = (set(annotation.compartments).intersection(COMPARTMENTS) for annotation in (first, second))
    return first.negative != second.negative or bool(ours and theirs and ours.isdisjoint(theirs))


def mark_lookalikes(members: Sequence[Member], threads: int) -> list[Member]:
    """The same members, with `resembles` set for the negatives nearest to each well-annotated mitochondrial protein."""
    queries = [member for member in members if member.mitochondrial and not member.annotation.weak]
    # A relative of a mitochondrial protein that is just in a "membrane" may well be mitochondrial itself.
    negatives = [member for member in members if member.annotation.negative and not member.annotation.vague]
    likenesses = defaultdict(list)
    for weak, search in ((False, _CURATED_LOOKALIKES), (True, _GO_LOOKALIKES)):
        subjects = [member for member in negatives if member.annotation.weak == weak]
        found = neighbours(_sequences(queries), _sequences(subjects), search, threads)
        for query, hits in zip(queries, found, strict=True):
            for hit in hits:
                likenesses[subjects[hit.subject].protein.id].append((hit.identity, query.protein.id))
    return [
        replace(m, resembles=max(likenesses[m.protein.id])[1]) if m.protein.id in likenesses else m for m in members
    ]
