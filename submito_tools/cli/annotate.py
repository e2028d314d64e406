"""Add predictions to your own table of hits, or GO terms to a genome's GFF3."""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from submito_tools.cli.command import Command, input_path, output_path
from submito_tools.console import log
from submito_tools.errors import UsageError, examples

if TYPE_CHECKING:
    from submito_tools.annotate.enrichment import Enrichment
    from submito_tools.annotate.hits import Hit
    from submito_tools.records import Prediction


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-annotate and give its exit status."""
    command = Command("mito-annotate", __doc__, threads=False)
    add = command.add_argument
    add(
        "input",
        type=input_path,
        metavar="TABLE_OR_GFF3",
        help="a list of names, a table such as MaxQuant's, DIA-NN's, FragPipe's or Perseus's, or a GFF3 file",
    )
    add(
        "--predictions", type=input_path, required=True, metavar="TSV", help="from mito-predict, for the whole proteome"
    )
    add("--column", metavar="NAME", help="the identifiers' heading, or column number (default: found for you)")
    add("--enrichment", type=output_path, metavar="OUT", help="also write the enrichment of the hits as a table")
    command.add_output("the annotated file")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Annotate a table or a genome, whichever the input is."""
    from submito_tools.annotate.genome import is_gff
    from submito_tools.io.predictions import read_predictions

    annotate = _annotate_genome if is_gff(options.input) else _annotate_table
    annotate(options, list(read_predictions(options.predictions)))


def _annotate_table(options: argparse.Namespace, predictions: "list[Prediction]") -> None:
    from submito_tools.annotate.calls import index_predictions
    from submito_tools.annotate.enrichment import Enrichment, find_enrichment
    from submito_tools.annotate.table import HitTable
    from submito_tools.io.files import text_output
    from submito_tools.io.tables import write_table

    if options.output.suffix.lower() == ".xlsx":
        raise UsageError("the result is a text table, not a workbook; name it .tsv")
    table = HitTable(options.input, index_predictions(predictions), options.column)
    enrichment = find_enrichment(table.hits, predictions)
    with text_output(options.output) as stream:
        table.write(stream)
        if options.enrichment:
            # A full disk must show before the second output is in place.
            stream.flush()
            with text_output(options.enrichment) as second:
                write_table(second, Enrichment._fields, [(*row[:-1], f"{row.p_value:.3g}") for row in enrichment])
    _summarize(table.hits, f"rows, by column {table.layout.label}")
    _summarize_enrichment(enrichment)


def _annotate_genome(options: argparse.Namespace, predictions: "list[Prediction]") -> None:
    from submito_tools.annotate.calls import index_predictions
    from submito_tools.annotate.genome import Genome
    from submito_tools.io.files import text_output

    if options.column or options.enrichment:
        raise UsageError("--column and --enrichment are for tables, and this is a GFF3 file")
    genome = Genome(options.input, index_predictions(predictions))
    with text_output(options.output) as stream:
        genome.write(stream)
    _summarize(genome.hits, "coding transcripts")
    terms = ", ".join(f"{count} {term}" for term, count in sorted(genome.term_counts().items()))
    log.info("terms: %s", terms or "none, since no transcript is surely mitochondrial")


def _summarize(hits: "Sequence[Hit]", what: str) -> None:
    from submito_tools.annotate.hits import Match

    counts = Counter(hit.match for hit in hits)
    log.info("%d %s: %s", len(hits), what, ", ".join(f"{counts[match]} {match}" for match in Match if counts[match]))
    if unmatched := dict.fromkeys(hit.name for hit in hits if hit.match == Match.UNMATCHED and hit.name):
        log.info("no prediction for %s", examples(unmatched))


def _summarize_enrichment(rows: "Sequence[Enrichment]") -> None:
    if not rows:
        return
    log.info("%d genes among the hits, against %d in the proteome:", rows[0].all_hits, rows[0].all_proteome)
    for row in rows:
        if row.proteome:
            log.info(
                "  %-19s %5d hits (%.1f%% against %.1f%%), %.1f-fold, p = %.2g",
                *(row.compartment, row.hits, 100 * row.hits / row.all_hits, 100 * row.proteome / row.all_proteome),
                *(row.fold, row.p_value),
            )
