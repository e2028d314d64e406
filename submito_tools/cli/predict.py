"""Say which proteins are mitochondrial, and in which compartment."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from submito_tools.cli.command import Command, bounded, input_name, input_path, output_path
from submito_tools.cli.features import add_device_option
from submito_tools.cli.profile_options import DATABASE_HELP, add_search_options, search_profiles
from submito_tools.console import log, progress
from submito_tools.errors import UsageError
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, UNPLACED, Flag, Organism, Prediction

if TYPE_CHECKING:
    from submito_tools.predict.pipeline import Predictor, Result


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-predict", __doc__)
    add = command.add_argument
    add(
        "input",
        nargs="*",
        type=input_path,
        metavar="FASTA_OR_FEATURES",
        help="one or more files of proteins; they may be compressed, or - for a pipe",
    )
    add(
        "--model",
        type=input_name,
        default="default",
        metavar="NAME_OR_ZIP",
        help="default, deepmito, pspcp or a file",
    )
    add(
        "--format",
        choices=("tsv", "gff3", "json"),
        default="tsv",
        help="gff3 and json are DeepMito's (default: tsv)",
    )
    command.add_output("the predictions")
    screen = command.add_mutually_exclusive_group().add_argument
    screen("--assume-mitochondrial", action="store_true", help="always name one of the four compartments")
    screen(
        "--mito-threshold",
        type=bounded(float, 0, 1),
        metavar="P",
        help="the least p_mitochondrial that counts as mitochondrial (default: the model's own)",
    )
    add(
        "--no-first-pass",
        dest="first_pass",
        action="store_false",
        help="give clear negatives compartments, membrane segments and evidence too; several times as slow",
    )
    add(
        "--organism",
        choices=[str(organism) for organism in Organism],
        help="whether the source has plastids; plant includes algae (default: unknown, which suits both)",
    )
    add(
        "--no-relatives",
        dest="relatives",
        action="store_false",
        help="judge by the sequence alone, without known proteins and their locations",
    )
    add("--regions", type=output_path, metavar="OUT", help="write each signal and membrane segment")
    add("--regions-format", choices=("tsv", "gff3"), help="default: gff3 if OUT ends in .gff3, else tsv")
    add("--mature", type=output_path, metavar="OUT", help="write the sequences without their cleaved signals (FASTA)")
    add_device_option(command)
    add(
        "--explain",
        type=output_path,
        metavar="OUT",
        help="write per-residue evidence and the nearest known proteins",
    )
    add(
        "--explain-format",
        choices=("npz", "tsv"),
        help="default: tsv if OUT ends in .tsv, else npz, which mito-report reads",
    )
    add(
        "--fetch-weights",
        type=Path,
        metavar="DIR",
        help="save the ESM-2 weights for use as SUBMITO_WEIGHTS=DIR",
    )
    source = command.add_mutually_exclusive_group().add_argument
    source(
        "--pssm",
        type=input_path,
        metavar="PROFILES",
        help="from mito-pssm, or one ASCII matrix or a folder of them",
    )
    source("--db", type=input_path, help=DATABASE_HELP)
    add_search_options(command)
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    if options.fetch_weights:
        if options.input:
            raise UsageError("--fetch-weights takes no proteins; predict in a second command")
        from submito_tools.features.esm_weights import fetch_weights

        fetch_weights(options.fetch_weights)
        log.info("saved; to use them, set SUBMITO_WEIGHTS=%s", options.fetch_weights.absolute())
        return
    if not options.input:
        raise UsageError("give a FASTA file of proteins, or - to read a pipe")

    from submito_tools.bundle.archive import load_model
    from submito_tools.io.fasta import note_repeated_ids
    from submito_tools.io.files import text_output
    from submito_tools.io.predictions import WRITERS
    from submito_tools.predict.pipeline import Options, Predictor

    asked = Options(
        assume_mitochondrial=options.assume_mitochondrial,
        threshold=options.mito_threshold,
        first_pass=options.first_pass,
        relatives=options.relatives,
        organism=options.organism and Organism(options.organism),
        explain=bool(options.explain),
        device=options.device,
    )
    predictor = Predictor(load_model(options.model), options.threads, asked)
    if options.regions or options.mature:
        predictor.require_regions("--regions" if options.regions else "--mature")
    total, results = _start(options, predictor)
    calls: Counter[str] = Counter()
    repeated_ids = set()

    def predictions() -> Iterator[Prediction]:
        with progress("predicting", total) as bar:
            for result in results:
                calls[result.prediction.compartment] += 1
                if Flag.DUPLICATE_ID in result.prediction.flags:
                    repeated_ids.add(result.prediction.id)
                for write in side_outputs:
                    write(result)
                bar.update()
                yield result.prediction

    with ExitStack() as outputs:
        streams = [outputs.enter_context(text_output(options.output))]
        side_outputs = _open_side_outputs(options, predictor.name, outputs, streams)
        WRITERS[options.format](streams[0], predictions())
        # A full disk must show before any output is in place.
        for stream in streams:
            stream.flush()
    _summarize(calls, predictor)
    note_repeated_ids(repeated_ids)


def _open_side_outputs(
    options: argparse.Namespace, model: str, outputs: ExitStack, streams: list[TextIO]
) -> "list[Callable[[Result], None]]":
    """A function that appends a protein, for each further output that was asked for. Text files join `streams`."""
    from submito_tools.io.explanations import explanation_writer
    from submito_tools.io.fasta import write_fasta
    from submito_tools.io.files import format_suffix, text_output
    from submito_tools.io.regions import region_writer
    from submito_tools.predict.signals import mature_protein

    def opened(path: Path) -> TextIO:
        streams.append(outputs.enter_context(text_output(path)))
        return streams[-1]

    def has_format(path: Path, chosen: str | None, name: str) -> bool:
        return chosen == name if chosen else format_suffix(path) == f".{name}"

    writers: list[Callable[[Result], None]] = []
    if options.regions:
        write_regions = region_writer(
            opened(options.regions), has_format(options.regions, options.regions_format, "gff3")
        )
        writers.append(lambda result: write_regions(result.prediction))
    if options.mature:
        fasta = opened(options.mature)
        writers.append(lambda result: write_fasta(fasta, [mature_protein(result.protein, result.prediction)]))
    if options.explain:
        as_tsv = has_format(options.explain, options.explain_format, "tsv")
        explain = outputs.enter_context(explanation_writer(options.explain, as_tsv, model))
        writers.append(lambda result: explain(result.explanation) if result.explanation else None)
    return writers


def _start(options: argparse.Namespace, predictor: "Predictor") -> "tuple[int, Iterator[Result]]":
    """Check the whole input, then return its size and the results to come."""
    import itertools

    from submito_tools.features.stored import read_features
    from submito_tools.io.arrays import is_npz
    from submito_tools.io.fasta import Fasta
    from submito_tools.profiles.collection import read_profiles

    recipe, has_profiles = predictor.card.recipe, bool(options.pssm or options.db)
    if any(map(is_npz, options.input)):
        if len(options.input) > 1:
            raise UsageError("a features file must be the only input; mito-merge joins several")
        if has_profiles:
            raise UsageError("a features file already holds what it needs; leave out --pssm and --db")
        features, _ = read_features(options.input[0], recipe, options.threads)
        stored = {protein.sequence: values for protein, values in zip(features.proteins, features.values, strict=True)}
        total, results = len(features.proteins), predictor.results(features.proteins, stored=stored)
    else:
        if recipe.features.needs.profiles != has_profiles:
            need = "uses no profiles; leave out --pssm and --db" if has_profiles else "needs --db or --pssm"
            raise UsageError(f"the model {recipe.name} {need}")
        proteins = Fasta(*options.input)
        profiles = None
        if has_profiles:
            profiles = read_profiles(options.pssm, proteins) if options.pssm else search_profiles(options, proteins)
        total, results = len(proteins), predictor.results(proteins, profiles)
    # Missing weights and unfit models show on the first protein, before a header has gone down the pipe.
    return total, itertools.chain([next(results)], results)


def _summarize(calls: Counter[str], predictor: "Predictor") -> None:
    classes: Sequence[str] = predictor.card.classes
    log.info("%d proteins: %s", calls.total(), ", ".join(f"{calls[name]} {name}" for name in classes or [UNPLACED]))
    if calls[NOT_MITOCHONDRIAL]:
        log.info(
            "%d screened out as %s (p_mitochondrial below %g); --assume-mitochondrial gives each a compartment",
            *(calls[NOT_MITOCHONDRIAL], NOT_MITOCHONDRIAL, predictor.threshold),
        )
    if calls[""]:
        log.info("%d could not be scored; their flags say why", calls[""])
    if absent := [name for name in COMPARTMENTS if name not in classes]:
        log.info("this model cannot predict %s", " or ".join(absent))
    if predictor.card.screen == "none":
        log.info("this model has no screen: it takes every protein to be mitochondrial")
