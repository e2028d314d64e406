"""Turn UniProt downloads into a FASTA file and a label table."""

import argparse
from collections import Counter
from collections.abc import Sequence

from submito_tools.cli.command import Command, bounded, input_path, output_path
from submito_tools.console import log
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-dataset", __doc__, seed=True)
    add = command.add_argument
    add(
        "uniprot",
        nargs="+",
        type=input_path,
        metavar="UNIPROT",
        help="TSV, flat file, XML or JSON; may be gzipped",
    )
    add("--fasta", type=output_path, required=True, metavar="OUT", help="sequences to write")
    add("--labels", type=output_path, required=True, metavar="OUT", help="label table to write")
    add(
        "--evidence",
        choices=("experimental", "any"),
        default="experimental",
        help="'any' also takes inferred locations, GO terms and tables with a compartment column "
        "(default: experimental)",
    )
    add(
        "--max-identity",
        type=bounded(float, 0.2, 1),
        default=0.4,
        help="keep one of any two proteins this similar; 1 keeps all and needs no MMseqs2 (default: 0.4)",
    )
    add("--single-compartment", action="store_true", help="drop proteins that have several compartments")
    add(
        "--keep-unplaced",
        action="store_true",
        help="keep mitochondrial proteins that have no named compartment",
    )
    add("--keep-dual", action="store_true", help="keep proteins that are also found outside mitochondria")
    add(
        "--keep-unlocated",
        action="store_true",
        help="keep proteins that have no accepted location, but a known signal or membrane segments",
    )
    add(
        "--vet-go",
        action="store_true",
        help="drop GO labels that better evidence on the protein or a close relative contradicts",
    )
    add(
        "--thin-only-go",
        action="store_true",
        help="apply --max-identity and --max-negatives only to proteins that have nothing but GO terms",
    )
    add("--only-negatives", action="store_true", help="keep only non-mitochondrial proteins")
    add(
        "--max-negatives",
        type=bounded(int, 0),
        metavar="N",
        help="sample N non-mitochondrial proteins (default: all)",
    )
    add(
        "--keep-lookalikes",
        action="store_true",
        help="beyond --max-negatives, keep the non-mitochondrial proteins most like each mitochondrial one",
    )
    add(
        "--proteomes",
        nargs="+",
        type=input_path,
        default=[],
        metavar="FASTA",
        help="current sequences, which replace the entries' own; their headers give names and organisms",
    )
    add(
        "--sequences",
        nargs="+",
        type=input_path,
        default=[],
        metavar="FASTA",
        help="for entries that lack a sequence",
    )
    add(
        "--exclude",
        nargs="+",
        type=input_path,
        default=[],
        metavar="FASTA",
        help="leave out these ids and sequences",
    )
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.datasets.members import LABEL_COLUMNS
    from submito_tools.datasets.selection import Filters, Sources, build_dataset
    from submito_tools.io.fasta import write_fasta
    from submito_tools.io.files import text_output
    from submito_tools.io.tables import write_table

    # Other commands read --fasta. An earlier run of this one would have left both outputs.
    if options.fasta.is_file() and options.fasta.stat().st_size and not options.labels.exists():
        raise UsageError(f"--fasta is an output, and {options.fasta} exists; to read it, use --sequences")
    sources = Sources(options.uniprot, options.sequences, options.proteomes, options.exclude)
    filters = Filters(
        experimental_only=options.evidence == "experimental",
        max_identity=options.max_identity,
        single_compartment=options.single_compartment,
        keep_unplaced=options.keep_unplaced,
        keep_dual=options.keep_dual,
        only_negatives=options.only_negatives,
        keep_unlocated=options.keep_unlocated,
        keep_lookalikes=options.keep_lookalikes,
        vet_go=options.vet_go,
        thin_only_go=options.thin_only_go,
        max_negatives=options.max_negatives,
        seed=options.seed,
    )
    dataset = build_dataset(sources, filters, options.threads)
    with text_output(options.fasta) as fasta:
        write_fasta(fasta, (member.protein for member in dataset.members))
        # A full disk must show before either file appears.
        fasta.flush()
        with text_output(options.labels) as labels:
            write_table(labels, LABEL_COLUMNS, (member.row() for member in dataset.members))

    log.info("read %d entries", len(dataset.members) + dataset.dropped.total())
    for reason, count in (+dataset.dropped).items():
        log.info("dropped %d: %s", count, reason)
    for name, count in dataset.unchecked.items():
        log.info("could not check %s for %d entries: the download lacks that field", name, count)
    names = (member.annotation.compartments for member in dataset.members)
    counts = Counter(found[0] if len(found) == 1 else "several" for found in names)
    log.info("kept %d: %s", counts.total(), ", ".join(f"{count} {name}" for name, count in counts.most_common()))
