"""Join the parts that separate jobs made: prediction tables, or NPZ files of one kind."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_path
from submito_tools.console import log
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-merge", __doc__, threads=False)
    add = command.add_argument
    add("parts", nargs="+", type=input_path, metavar="PART", help="in order")
    add("--fasta", type=input_path, help="put predictions in this file's order, and check that none is missing")
    add("--subset", action="store_true", help="with --fasta: allow proteins that have no prediction, as in a holdout")
    add("--format", choices=("tsv", "gff3", "json"), default="tsv", help="for predictions; json needs --fasta")
    command.add_output("the joined file")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.io.arrays import concatenate, is_npz, read_arrays, write_arrays
    from submito_tools.io.chunks import flag_duplicate_ids, in_order_of
    from submito_tools.io.fasta import Fasta
    from submito_tools.io.files import STANDARD_STREAM, text_output
    from submito_tools.io.predictions import WRITERS, read_predictions

    if is_npz(options.parts[0]):
        if options.fasta or options.format != "tsv" or options.output == STANDARD_STREAM:
            raise UsageError("NPZ files need -o, and take neither --fasta nor --format")
        arrays = concatenate([read_arrays(part) for part in options.parts])
        arrays.proteins = flag_duplicate_ids(arrays.proteins)
        write_arrays(options.output, arrays.meta["kind"], arrays)
        log.info("joined %d records", len(arrays.proteins))
        return
    if options.format == "json" and not options.fasta:
        raise UsageError("--format json holds sequences, so it needs --fasta")
    predictions = flag_duplicate_ids([row for part in options.parts for row in read_predictions(part)])
    if options.fasta:
        predictions = in_order_of(Fasta(options.fasta), predictions, subset=options.subset)
    if options.format == "gff3" and any(prediction.length is None for prediction in predictions):
        raise UsageError("--format gff3 holds lengths, so a table without them needs --fasta")
    with text_output(options.output) as stream:
        WRITERS[options.format](stream, predictions)
    log.info("joined %d records", len(predictions))
