"""From UniProt entries to a labelled, non-redundant data set, by DeepMito's recipe."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from submito_tools.datasets.annotation import (
    Annotation,
    annotate,
    is_mitochondrial,
    kingdom,
    mentions_mitochondria,
    outside_in_every_isoform,
)
from submito_tools.datasets.members import Context, Member, Names, Report, merge_reports
from submito_tools.datasets.resemblance import mark_lookalikes, without_contradicted
from submito_tools.datasets.targets import NO_TARGETS, implied_location, read_targets
from submito_tools.errors import SubmitoError
from submito_tools.homology.searches import non_redundant
from submito_tools.io.fasta import Fasta, make_protein
from submito_tools.io.files import FormatError, display_name
from submito_tools.io.headers import parse_header
from submito_tools.io.ids import accession, require_unique
from submito_tools.io.uniprot import Entry, read_uniprot
from submito_tools.records import MIN_RESIDUES, UNPLACED, UNSCORABLE_FLAGS, Protein

Item = TypeVar("Item")
_REPEATED = "same accession or sequence as a better entry"
_DOUBTFUL = "a note, isoform, GO term or other entry casts doubt on the location"


@dataclass(frozen=True)
class Sources:
    """The files that mito-dataset reads; all but the downloads are FASTA."""

    downloads: Sequence[Path]
    sequences: Sequence[Path] = ()
    proteomes: Sequence[Path] = ()
    excluded: Sequence[Path] = ()


@dataclass(frozen=True)
class Filters:
    """mito-dataset's options; its --help explains each."""

    experimental_only: bool = True
    max_identity: float = 0.4
    single_compartment: bool = False
    keep_unplaced: bool = False
    keep_dual: bool = False
    keep_unlocated: bool = False
    keep_lookalikes: bool = False
    vet_go: bool = False
    thin_only_go: bool = False
    only_negatives: bool = False
    max_negatives: int | None = None
    seed: int = 0

    def spares(self, member: Member) -> bool:
        """Whether neither sampling nor thinning may drop this protein."""
        return self.thin_only_go and (not member.annotation.weak or member.targets.notable)


@dataclass
class Dataset:
    """The proteins that are left, and why each other entry is not."""

    members: list[Member] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    # For each filter, the number of entries whose download lacks the field that it needs.
    unchecked: Counter[str] = field(default_factory=Counter)

    def keep(self, members: Iterable[Member], reason: str) -> None:
        """Go on with these members, and count the rest under `reason`."""
        kept = list(members)
        self.dropped[reason] += len(self.members) - len(kept)
        self.members = kept


def build_dataset(sources: Sources, filters: Filters, threads: int) -> Dataset:
    """Read, merge, filter, sample and thin, in that order."""
    dataset = Dataset()
    unwanted = {key for path in sources.excluded for p in Fasta(path) for key in (accession(p.id), p.sequence)}
    reports, context = _read(sources, filters, dataset)
    wanted = [report for report in reports if unwanted.isdisjoint((report.protein.id, report.protein.sequence))]
    dataset.dropped["named by --exclude"] = len(reports) - len(wanted)
    dataset.members = list(merge_reports(wanted, context))
    dataset.dropped[_REPEATED] = len(wanted) - len(dataset.members)
    _drop_unlocated(dataset, wanted, filters)
    dataset.keep(_best_of_each_accession(dataset.members), _REPEATED)
    if filters.keep_lookalikes:
        dataset.members = mark_lookalikes(dataset.members, threads)
    if filters.max_negatives is not None:
        dataset.keep(_sample_negatives(dataset.members, filters.max_negatives, filters), "over --max-negatives")
    if filters.vet_go:
        dataset.keep(without_contradicted(dataset.members, threads), "GO terms that a close relative contradicts")
    if filters.max_identity < 1:
        reason = f"at least {filters.max_identity:.0%} identical to a better or longer protein"
        dataset.keep(_thin(dataset.members, filters, threads), reason)
    # Last, so that the same seed draws the same proteins as in earlier releases.
    dataset.keep((m for m in dataset.members if m.protein.scorable), f"shorter than {MIN_RESIDUES} residues")
    if not dataset.members:
        reasons = "; ".join(f"{count} {reason}" for reason, count in dataset.dropped.most_common() if count)
        raise SubmitoError(f"no entry passed the filters ({reasons or 'the download is empty'})")
    dataset.members.sort(key=lambda member: member.protein.id)
    return dataset


def _drop_unlocated(dataset: Dataset, reports: Sequence[Report], filters: Filters) -> None:
    """Count each protein that is left without a place under the filter that took its place away."""
    objections = {report.protein.sequence: report.objection for report in reports if report.objection}
    kept = []
    for member in dataset.members:
        if member.located or (filters.keep_unlocated and member.targets.known):
            kept.append(member)
        else:
            dataset.dropped[objections.get(member.protein.sequence, _DOUBTFUL)] += 1
    dataset.members = kept


def _by_accession(paths: Sequence[Path]) -> dict[str, Protein]:
    """The earlier file wins."""
    proteins: dict[str, Protein] = {}
    for path in reversed(paths):
        pairs = [(accession(protein.id), protein) for protein in Fasta(path)]
        require_unique((identifier for identifier, _ in pairs), display_name(path))
        proteins.update(pairs)
    return proteins


def _read(sources: Sources, filters: Filters, dataset: Dataset) -> tuple[list[Report], Context]:
    """The entries that have something usable to say. The others are counted in `dataset`."""
    current = _by_accession(sources.proteomes)
    given = _by_accession(sources.sequences) | current
    headers = {key: parse_header(protein.id, protein.description) for key, protein in given.items()}
    names = {key: Names(header.gene, "", _species(header.organism)) for key, header in headers.items()}
    context = Context(names, frozenset(current), set(), set(), filters.vet_go)
    reports = []
    for path in sources.downloads:
        source = path.name.split(".")[0]
        for entry in read_uniprot(path):
            key = entry.accession
            try:
                protein = make_protein(key, entry.sequence or (given[key].sequence if key in given else ""))
            except ValueError as error:
                raise FormatError(path, f"entry {key}: {error}") from None
            report = _report(entry, protein, source, filters)
            if key in current and current[key].sequence != protein.sequence:
                # The place still holds, but positions in another version of the sequence do not.
                report = replace(report, protein=replace(current[key], id=key, description=""), targets=NO_TARGETS)
            if mentions_mitochondria(entry):
                context.mentioned.update((key, report.protein.sequence))
            elif any(map(is_mitochondrial, entry.go_components)):
                context.mentioned_by_go.update((key, report.protein.sequence))
            if any(own := Names(entry.gene, entry.entry_name, _species(entry.organism), kingdom(entry))):
                names[key] = names.get(key, own).completed_by(own)
            checks = {"review status": entry.reviewed, "fragments": entry.fragment, "existence": entry.protein_level}
            dataset.unchecked.update(name for name, value in checks.items() if value is None)
            if usable := _usable_part(entry, report, filters, dataset.dropped):
                reports.append(usable)
    names.update(_kingdoms_by_organism(names))
    return reports, context


def _kingdoms_by_organism(names: Mapping[str, Names]) -> dict[str, Names]:
    """Proteomes and some downloads give no lineage, so an organism's commonest kingdom goes to all its proteins."""
    counts = Counter((found.organism, found.kingdom) for found in names.values() if found.organism and found.kingdom)
    kingdoms = dict(pair for pair, _ in reversed(counts.most_common()))
    return {key: n._replace(kingdom=kingdoms[n.organism]) for key, n in names.items() if n.organism in kingdoms}


def _species(organism: str) -> str:
    """Without the strain and the common name, which formats write differently."""
    return organism.partition(" (")[0]


def _report(entry: Entry, protein: Protein, source: str, filters: Filters) -> Report:
    annotation = annotate(entry, filters.experimental_only)
    if filters.vet_go and not (annotation or filters.experimental_only):
        annotation = outside_in_every_isoform(entry)
    targets = read_targets(entry, annotation, len(protein.sequence))
    implied = None if filters.experimental_only else implied_location(entry, targets)
    return Report(protein, source, annotation, implied, targets)


def _usable_part(entry: Entry, report: Report, filters: Filters, dropped: Counter[str]) -> Report | None:
    """The report without any place that the filters refuse. If nothing is left, `dropped` counts why."""
    if reason := _objection_to_entry(entry, report.protein, filters):
        dropped[reason] += 1
        return None
    reason = _objection_to_place(report.annotation or report.implied, filters)
    if not reason:
        refused = report.implied and _objection_to_place(report.implied, filters)
        return replace(report, implied=None) if refused else report
    if report.targets.known:
        return replace(report, annotation=None, implied=None, objection=reason)
    dropped[reason] += 1
    return None


def _objection_to_entry(entry: Entry, protein: Protein, filters: Filters) -> str | None:
    if not UNSCORABLE_FLAGS.isdisjoint(protein.flags):
        return "no protein sequence (add the Sequence column, or give --sequences)"
    if entry.reviewed is False:
        return "not reviewed"
    if entry.fragment:
        return "fragment"
    if filters.experimental_only and entry.protein_level is False:
        return "no evidence at protein level"
    return None


def _objection_to_place(annotation: Annotation | None, filters: Filters) -> str | None:
    if annotation is None:
        return f"no {'experimental ' if filters.experimental_only else ''}location for the displayed sequence"
    if annotation.negative:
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


def _rank(member: Member) -> tuple[int, ...]:
    return (0, *member.annotation.rank) if member.located else (1,)


def _best_of_each_accession(members: Sequence[Member]) -> Iterable[Member]:
    """Downloads of different years may give one accession different sequences."""
    best: dict[str, Member] = {}
    for member in sorted(members, key=_rank):
        best.setdefault(member.protein.id, member)
    return best.values()


def interleave(groups: Iterable[Sequence[Item]]) -> list[Item]:
    """One of each group in turn, so that any first part of the result is an even sample."""
    return [item for turn in itertools.zip_longest(*groups) for item in turn if item is not None]


def _sample_negatives(members: Sequence[Member], most: int, filters: Filters) -> list[Member]:
    """Equal shares for each download and, within it, each location, so that rare organelles are not swamped."""

    def in_draw(member: Member) -> bool:
        return member.annotation.negative and not member.resembles and not filters.spares(member)

    negatives = list(filter(in_draw, members))
    random.Random(filters.seed).shuffle(negatives)
    strata: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member in negatives:
        strata[member.source][member.annotation.elsewhere].append(member)
    sample = interleave(interleave(places.values()) for places in strata.values())[:most]
    return [*itertools.filterfalse(in_draw, members), *sample]


def _thin(members: Sequence[Member], filters: Filters, threads: int) -> Iterator[Member]:
    # Apart, because the cytosolic twin of a mitochondrial enzyme is the most telling negative there is.
    sides = defaultdict(list)
    for member in members:
        if filters.spares(member):
            yield member
        else:
            sides[member.located, member.mitochondrial].append(member)
    for side in sides.values():
        side.sort(key=lambda member: (_rank(member), -len(member.protein.sequence)))
        kept = non_redundant([member.protein.sequence for member in side], filters.max_identity, threads)
        yield from (side[position] for position in kept)
