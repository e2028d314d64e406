"""Split labelled proteins into cross-validation folds that keep homologues together."""

import argparse
from collections import Counter
from collections.abc import Sequence

from submito_tools.cli.command import Command, bounded, input_path
from submito_tools.console import log


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-cluster-cv", __doc__, seed=True)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the proteins to test on")
    add("--labels", nargs="+", type=input_path, required=True, metavar="TSV", help="their compartments")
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
    command.add_output("the fold table")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.homology.folds import find_relatives, place_proteins
    from submito_tools.io.fasta import Fasta, require_scorable
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.folds import write_folds
    from submito_tools.io.ids import join
    from submito_tools.io.labels import read_labels

    tested = list(Fasta(options.fasta))
    extra = list(Fasta(options.extra)) if options.extra else []
    source = " and ".join(display_name(path) for path in (options.fasta, options.extra) if path)
    require_scorable(tested + extra, source)
    ids = [protein.id for protein in tested + extra]
    labels = read_labels(options.labels)
    # Extra proteins need no labels here, but a label file may cover them too.
    join(ids, source, labels, "the labels", spare_ids=True)
    classes = join(ids[: len(tested)], display_name(options.fasta), labels, "the labels", spare_rows=True)
    relatives = find_relatives(
        [protein.sequence for protein in tested],
        [protein.sequence for protein in extra],
        cluster=options.method == "homology",
        min_identity=options.min_identity,
        threads=options.threads,
    )
    names = [str(label) for label in classes.values()]
    placements = place_proteins(relatives, names, method=options.method, count=options.fold_count, seed=options.seed)
    with text_output(options.output) as stream:
        write_folds(stream, zip(ids, placements, strict=True))

    clusters = Counter(place.cluster for place in placements[: len(tested)])
    sizes = Counter(place.fold for place in placements if place.fold is not None).values()
    log.info("%d proteins in %d clusters, the largest of %d", len(tested), len(clusters), max(clusters.values()))
    log.info("%d test folds of %d to %d proteins", len(sizes), min(sizes), max(sizes))
    if extra:
        barred = sum(bool(place.excluded_from) for place in placements)
        log.info("%d of %d extra proteins have a homologue in a test fold and stay out of it", barred, len(extra))
