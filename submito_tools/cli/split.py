"""Check a FASTA file and cut it into consecutive chunks with similar numbers of residues."""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

from submito_tools.cli.command import Command, bounded, input_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-split", __doc__, threads=False)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the proteins")
    add("--outdir", type=Path, required=True, metavar="DIR", help="a new or empty folder for chunk_00001.fasta, ...")
    size = command.add_mutually_exclusive_group(required=True).add_argument
    size("--chunks", type=bounded(int, 1, 99_999), metavar="N", help="make N chunks, or fewer if proteins run out")
    size("--residues", type=bounded(int, 1), metavar="N", help="make chunks of about N residues")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.io.chunks import chunk_sizes
    from submito_tools.io.fasta import Fasta, write_fasta
    from submito_tools.io.files import folder_output, text_output

    if options.outdir.exists() and any(options.outdir.iterdir()):
        raise SubmitoError(f"{options.outdir} is not empty; old chunks would mix with the new")
    fasta = Fasta(options.fasta)
    sizes = chunk_sizes(fasta, options.chunks or min(99_999, max(1, -(-fasta.residues // options.residues))))
    proteins = iter(fasta)
    with folder_output(options.outdir) as folder:
        for number, size in enumerate(sizes, 1):
            with text_output(folder / f"chunk_{number:05}.fasta") as stream:
                write_fasta(stream, itertools.islice(proteins, size))
    log.info("%d records in %d chunks", len(fasta), len(sizes))
