"""Split labelled proteins into cross-validation folds that keep homologues together."""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from submito_tools.cli.command import Command, bounded, input_path, output_path
from submito_tools.console import log
from submito_tools.errors import UsageError
from submito_tools.records import Protein

if TYPE_CHECKING:
    from submito_tools.io.folds import Placement
    from submito_tools.io.hits import Hits


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-cluster-cv", __doc__, seed=True)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the proteins to test on")
    add("--labels", nargs="+", type=input_path, metavar="TSV", help="their compartments; not needed with --keep-folds")
    add(
        "-k",
        "--fold-count",
        type=bounded(int, 2),
        default=10,
        metavar="K",
        help="number of folds (default: 10)",
    )
    add(
        "--method",
        choices=("homology", "random", "jackknife", "holdout"),
        default="homology",
        help="'holdout' tests one random fold of K, so -k 5 is an 80/20 split. All but 'homology' (the default) "
        "leave homologues in training, which flatters a model",
    )
    add(
        "--min-identity",
        type=bounded(float, 0, 1),
        default=0.3,
        help="a blastp hit above this identity is a homologue; 0 counts every hit (default: 0.3)",
    )
    add("--extra", type=input_path, metavar="FASTA", help="proteins to train on but never test")
    add(
        "--extra-search",
        choices=("fast", "exact", "mmseqs"),
        default="fast",
        help="how to find the extra proteins' homologues. 'exact' is blastp both ways; 'fast' (the default) misses "
        "about 2%% of its hits in under half the time; 'mmseqs' is quicker still, and misses about a fifth",
    )
    add(
        "--keep-folds",
        type=input_path,
        metavar="TSV",
        help="take the folds from this table (id, fold) instead of -k and --method, and only place --extra",
    )
    add("--save-hits", type=output_path, metavar="TSV", help="also write the search's hits, for --hits")
    add("--hits", type=input_path, metavar="TSV", help="use saved hits instead of searching, at any --min-identity")
    command.add_output("the fold table")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.homology.folds import place_extra, place_proteins, relatives_above
    from submito_tools.io.fasta import Fasta, require_scorable
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.folds import read_folds, write_folds
    from submito_tools.io.hits import write_hits
    from submito_tools.io.ids import join, require_unique
    from submito_tools.io.labels import read_labels

    if not (options.labels or options.keep_folds):
        raise UsageError("give --labels, so that the classes can be spread over the folds")
    tested = list(Fasta(options.fasta))
    extra = list(Fasta(options.extra)) if options.extra else []
    source = " and ".join(display_name(path) for path in (options.fasta, options.extra) if path)
    require_scorable(tested + extra, source)
    ids = [protein.id for protein in tested + extra]
    require_unique(ids, source)
    tested_ids, tested_source = ids[: len(tested)], display_name(options.fasta)
    if options.keep_folds:
        given = read_folds(options.keep_folds)
        kept = list(join(tested_ids, tested_source, given, display_name(options.keep_folds), spare_rows=True).values())
        if all(place.fold is None for place in kept):
            raise UsageError(f"--keep-folds puts no protein of {tested_source} in a fold")
    else:
        labels = read_labels(options.labels)
        # Extra proteins need no labels here, but a label file may cover them too.
        join(ids, source, labels, "the labels", spare_ids=True)
        classes = list(map(str, join(tested_ids, tested_source, labels, "the labels", spare_rows=True).values()))

    hits = _hits(options, tested, extra)
    relatives = relatives_above(hits, options.min_identity, len(tested), len(extra))
    if options.keep_folds:
        placements = kept + place_extra(relatives, kept)
    else:
        count, seed = options.fold_count, options.seed
        placements = place_proteins(relatives, classes, method=options.method, count=count, seed=seed)
    with text_output(options.output) as stream:
        write_folds(stream, zip(ids, placements, strict=True))
        if options.save_hits:
            with text_output(options.save_hits) as hits_stream:
                write_hits(hits_stream, hits, tested, extra)
    _summarize(placements[: len(tested)], placements[len(tested) :])


def _hits(options: argparse.Namespace, tested: Sequence[Protein], extra: Sequence[Protein]) -> "Hits":
    from submito_tools.homology.folds import search_hits
    from submito_tools.io.hits import read_hits

    cluster = options.method == "homology" and not options.keep_folds
    if options.hits:
        return read_hits(options.hits, tested, extra, among_tested=cluster)
    return search_hits(
        [protein.sequence for protein in tested],
        [protein.sequence for protein in extra],
        cluster=cluster,
        min_identity=None if options.save_hits else options.min_identity,
        extra_search=options.extra_search,
        threads=options.threads,
    )


def _summarize(tested: Sequence["Placement"], extra: Sequence["Placement"]) -> None:
    if clusters := Counter(place.cluster for place in tested if place.cluster):
        log.info("%d proteins in %d clusters, the largest of %d", len(tested), len(clusters), max(clusters.values()))
    sizes = Counter(place.fold for place in tested if place.fold is not None).values()
    log.info("%d test folds of %d to %d proteins", len(sizes), min(sizes), max(sizes))
    if extra:
        barred = sum(bool(place.excluded_from) for place in extra)
        log.info("%d of %d extra proteins have a homologue in a test fold and stay out of it", barred, len(extra))
