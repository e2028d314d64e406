"""From UniProt entries to a labelled, non-redundant data set, by DeepMito's recipe."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from submito_tools.datasets.annotation import EVIDENCE_LEVELS, Annotation, annotate, kingdom, mentions_mitochondria
from submito_tools.errors import SubmitoError
from submito_tools.homology.searches import non_redundant
from submito_tools.io.fasta import make_protein
from submito_tools.io.files import FormatError
from submito_tools.io.uniprot import Entry, read_uniprot
from submito_tools.records import NOT_MITOCHONDRIAL, UNPLACED, Protein

LABEL_COLUMNS = ("id", "compartment", "evidence", "kingdom", "topology", "elsewhere", "source")


@dataclass(frozen=True)
class Filters:
    experimental_only: bool = True
    max_identity: float = 0.4
    single_compartment: bool = False
    keep_unplaced: bool = False
    keep_dual: bool = False
    only_negatives: bool = False
    max_negatives: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Member:
    protein: Protein
    annotation: Annotation
    kingdom: str
    source: str

    @property
    def negative(self) -> bool:
        return self.annotation.compartments == (NOT_MITOCHONDRIAL,)

    @property
    def rank(self) -> tuple[bool, int]:
        """Lower is better: a named compartment, then the stronger evidence."""
        return self.annotation.compartments == (UNPLACED,), EVIDENCE_LEVELS.index(self.annotation.evidence)

    def row(self) -> tuple[str, ...]:
        known = self.annotation
        label = ";".join(known.compartments)
        return (
            self.protein.id,
            label,
            known.evidence,
            self.kingdom,
            known.topology,
            known.elsewhere,
            self.source,
        )


@dataclass
class Dataset:
    members: list[Member] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    # For each filter, the number of entries whose download lacks the field that it needs.
    unchecked: Counter[str] = field(default_factory=Counter)

    def keep(self, members: Iterable[Member], reason: str) -> None:
        kept = list(members)
        self.dropped[reason] += len(self.members) - len(kept)
        self.members = kept


def build_dataset(
    downloads: Sequence[Path],
    sequences: Mapping[str, str],
    excluded: Collection[Protein],
    filters: Filters,
    threads: int,
) -> Dataset:
    dataset = Dataset()
    suspects: set[str] = set()
    for path in downloads:
        for entry in read_uniprot(path):
            try:
                protein = make_protein(entry.accession, entry.sequence or sequences.get(entry.accession, ""))
            except ValueError as error:
                raise FormatError(path, f"entry {entry.accession}: {error}") from None
            if mentions_mitochondria(entry):
                suspects.update((protein.id, protein.sequence))
            annotation = annotate(entry, filters.experimental_only)
            checks = {
                "review status": entry.reviewed,
                "fragments": entry.fragment,
                "existence": entry.protein_level,
            }
            dataset.unchecked.update(name for name, value in checks.items() if value is None)
            if reason := _objection(entry, protein, annotation, filters):
                dataset.dropped[reason] += 1
            elif annotation:
                dataset.members.append(Member(protein, annotation, kingdom(entry), path.name.split(".")[0]))

    def among(keys: Collection[str], member: Member) -> bool:
        return member.protein.id in keys or member.protein.sequence in keys

    unwanted = {key for protein in excluded for key in (protein.id, protein.sequence)}
    dataset.keep((m for m in dataset.members if not among(unwanted, m)), "named by --exclude")
    dataset.keep(
        (m for m in dataset.members if not (m.negative and among(suspects, m))),
        "not placed in mitochondria, but a note, isoform or other entry mentions them",
    )
    dataset.keep(_best_of_each(dataset.members), "same accession or sequence as a better entry")
    if filters.max_negatives is not None:
        dataset.keep(_sample_negatives(dataset.members, filters.max_negatives, filters.seed), "over --max-negatives")
    if filters.max_identity < 1:
        reason = f"at least {filters.max_identity:.0%} identical to a better or longer protein"
        dataset.keep(_thin(dataset.members, filters.max_identity, threads), reason)
    if not dataset.members:
        reasons = "; ".join(f"{count} {reason}" for reason, count in dataset.dropped.most_common() if count)
        raise SubmitoError(f"no entry passed the filters ({reasons or 'the download is empty'})")
    dataset.members.sort(key=lambda member: member.protein.id)
    return dataset


def _objection(entry: Entry, protein: Protein, annotation: Annotation | None, filters: Filters) -> str | None:
    if not protein.scorable:
        return "no protein sequence (add the Sequence column, or give --sequences)"
    if entry.reviewed is False:
        return "not reviewed"
    if entry.fragment:
        return "fragment"
    if filters.experimental_only and entry.protein_level is False:
        return "no evidence at protein level"
    if annotation is None:
        return f"no {'experimental ' if filters.experimental_only else ''}location for the displayed sequence"
    if annotation.compartments == (NOT_MITOCHONDRIAL,):
        return None
    if filters.only_negatives:
        return "mitochondrial"
    if annotation.elsewhere and not filters.keep_dual:
        return "also located outside mitochondria"
    if annotation.compartments == (UNPLACED,) and not filters.keep_unplaced:
        return "mitochondrial, but in no named compartment"
    if len(annotation.compartments) > 1 and filters.single_compartment:
        return "in several compartments"
    return None


def _best_of_each(members: Sequence[Member]) -> Iterable[Member]:
    seen: set[str] = set()
    for member in sorted(members, key=lambda member: member.rank):
        keys = (member.protein.id, member.protein.sequence)
        if seen.isdisjoint(keys):
            yield member
        seen.update(keys)


def _sample_negatives(members: Sequence[Member], most: int, seed: int) -> list[Member]:
    """Equal shares for each download and, within it, each location, so that rare organelles are not swamped."""

    def interleave(groups: Iterable[list[Member]]) -> list[Member]:
        return [member for turn in itertools.zip_longest(*groups) for member in turn if member]

    negatives = [member for member in members if member.negative]
    random.Random(seed).shuffle(negatives)
    strata: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member in negatives:
        strata[member.source][member.annotation.elsewhere].append(member)
    sample = interleave(interleave(places.values()) for places in strata.values())[:most]
    return [member for member in members if not member.negative] + sample


def _thin(members: Sequence[Member], max_identity: float, threads: int) -> Iterable[Member]:
    # Apart, because the cytosolic twin of a mitochondrial enzyme is the most telling negative there is.
    for negative in (False, True):
        side = [member for member in members if member.negative == negative]
        side.sort(key=lambda member: (member.rank, -len(member.protein.sequence)))
        yield from (side[i] for i in non_redundant([m.protein.sequence for m in side], max_identity, threads))
