"""Turn predictions, their evidence, scans and metrics into one HTML page that works offline."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_path
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-report, and give its exit status."""
    command = Command("mito-report", __doc__, threads=False)
    add = command.add_argument
    add(
        "predictions",
        nargs="?",
        type=input_path,
        metavar="PREDICTIONS",
        help="a table from mito-predict or mito-train --oof; may be left out with --metrics or --scan",
    )
    add("--fasta", type=input_path, help="the same proteins, for their names and sequences")
    add("--explain", type=input_path, metavar="NPZ", help="evidence and relatives, from mito-predict --explain")
    add("--regions", type=input_path, metavar="TSV", help="from mito-predict --regions; --explain holds them too")
    add("--scan", type=input_path, metavar="TSV", help="from mito-variant --scan, to draw as a heat map")
    add(
        "--metrics",
        nargs="+",
        action="extend",
        type=input_path,
        default=[],
        metavar="TSV",
        help="from mito-eval; several are shown side by side",
    )
    add(
        "--names",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="a label for each metrics file (default: its file name)",
    )
    add("--title", metavar="TEXT", help="the heading of the page")
    command.add_output("the HTML page")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Check that the inputs belong together, and write the page."""
    if not (options.predictions or options.metrics or options.scan):
        raise UsageError("give a table of predictions, --metrics or --scan")
    if not options.predictions and (options.explain or options.regions or (options.fasta and not options.scan)):
        raise UsageError("--fasta, --explain and --regions need the table of predictions that they belong to")
    if options.names and len(options.names) != len(options.metrics):
        raise UsageError(f"give one name for each metrics file, not {len(options.names)} for {len(options.metrics)}")

    from submito_tools.io.fasta import Fasta
    from submito_tools.io.files import binary_output
    from submito_tools.report.entries import read_entries
    from submito_tools.report.page import render_page
    from submito_tools.report.performance import read_evaluations
    from submito_tools.report.scans import read_scans

    entries = []
    if options.predictions:
        entries = read_entries(options.predictions, options.fasta, options.explain, options.regions)
    scans = []
    if options.scan:
        proteins = Fasta(options.fasta) if options.fasta else (entry.protein for entry in entries if entry.protein)
        scans = read_scans(options.scan, proteins)
    page = render_page(options.title, entries, read_evaluations(options.metrics, options.names), scans)
    with binary_output(options.output) as stream:
        stream.write(page)
