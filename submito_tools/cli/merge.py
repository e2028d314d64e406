"""Join the parts that separate jobs made: tables of predictions or of regions, or NPZ files of one kind."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_path
from submito_tools.console import log
from submito_tools.errors import UsageError
from submito_tools.records import Flag, Prediction


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-merge and return its exit status."""
    command = Command("mito-merge", __doc__, threads=False)
    add = command.add_argument
    add("parts", nargs="+", type=input_path, metavar="PART", help="in order")
    add("--fasta", type=input_path, help="put predictions in this file's order, and check that none is missing")
    add("--subset", action="store_true", help="with --fasta: allow proteins that have no prediction, as in a holdout")
    add(
        "--format",
        choices=("tsv", "gff3", "json"),
        default="tsv",
        help="for tables; json is for predictions, with --fasta",
    )
    command.add_output("the joined file")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Join the parts in the way that the first one calls for."""
    from submito_tools.io.arrays import is_npz
    from submito_tools.io.files import STANDARD_STREAM
    from submito_tools.io.merging import holds_regions, merge_arrays

    if is_npz(options.parts[0]):
        if options.fasta or options.format != "tsv" or options.output == STANDARD_STREAM:
            raise UsageError("NPZ files need -o, and take neither --fasta nor --format")
        count = merge_arrays(options.parts, options.output)
    else:
        count = _merge_regions(options) if holds_regions(options.parts[0]) else _merge_predictions(options)
    log.info("joined %d records", count)


def _merge_regions(options: argparse.Namespace) -> int:
    from submito_tools.io.files import text_output
    from submito_tools.io.merging import FurtherColumns
    from submito_tools.io.regions import COLUMNS, region_table, region_writer, table_regions
    from submito_tools.io.tables import write_table

    if options.fasta or options.format == "json":
        raise UsageError("tables of regions take neither --fasta nor --format json")
    further, found = FurtherColumns(COLUMNS), []
    for table in map(region_table, options.parts):
        further.add(table)
        found += list(table_regions(table))
    rows = ((row["id"], *region, *further.cells(row)) for row, region in found)
    with text_output(options.output) as stream:
        if options.format == "tsv":
            write_table(stream, (*COLUMNS, *further.headings.values()), rows)
        else:
            write = region_writer(stream, as_gff3=True)
            for row, region in found:
                write(Prediction(row["id"], None, regions=(region,)))
    return len(found)


def _merge_predictions(options: argparse.Namespace) -> int:
    from submito_tools.io.chunks import flag_duplicate_ids, in_order_of
    from submito_tools.io.fasta import Fasta, note_repeated_ids
    from submito_tools.io.files import text_output
    from submito_tools.io.merging import read_prediction_parts
    from submito_tools.io.predictions import COLUMNS, WRITERS, prediction_row
    from submito_tools.io.tables import write_table

    if options.format == "json" and not options.fasta:
        raise UsageError("--format json holds sequences, so it needs --fasta")
    predictions, further_cells, further = read_prediction_parts(options.parts)
    ordered = dict(enumerate(flag_duplicate_ids(predictions)))
    if options.fasta:
        ordered = in_order_of(Fasta(options.fasta), list(ordered.values()), subset=options.subset)
    if options.format == "gff3" and any(prediction.length is None for prediction in ordered.values()):
        raise UsageError("--format gff3 holds lengths, so a table without them needs --fasta")
    with text_output(options.output) as stream:
        if options.format == "tsv":
            rows = ((*prediction_row(call), *further.cells(further_cells[index])) for index, call in ordered.items())
            write_table(stream, (*COLUMNS, *further.headings.values()), rows)
        else:
            WRITERS[options.format](stream, ordered.values())
    note_repeated_ids({call.id for call in ordered.values() if Flag.DUPLICATE_ID in call.flags})
    return len(ordered)
