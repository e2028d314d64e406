"""Say whether a change to a protein alters its import into mitochondria. This predicts import, not disease."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from submito_tools.cli.command import Command, input_name, input_path
from submito_tools.console import log, progress
from submito_tools.errors import UsageError, examples
from submito_tools.records import Organism

if TYPE_CHECKING:
    from submito_tools.io.variant_effects import VariantEffect
    from submito_tools.variants.cases import Case


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-variant and give its exit status."""
    command = Command("mito-variant", __doc__)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the reference proteins; may be a whole proteome")
    task = command.add_mutually_exclusive_group(required=True).add_argument
    task(
        "--variants",
        type=input_path,
        metavar="TABLE",
        help="with the columns id (or accession, or gene) and variant, such as R10P or p.Arg10Pro",
    )
    task("--scan", action="store_true", help="every substitution across the presequence and a little beyond")
    task("--starts", action="store_true", help="the protein as made from each early methionine")
    add(
        "--protein",
        action="append",
        default=[],
        metavar="NAME",
        help="with --scan or --starts: only this id, accession or gene; may be repeated",
    )
    add("--model", type=input_name, default="default", metavar="NAME_OR_ZIP", help="one that predicts presequences")
    add("--organism", choices=list(map(str, Organism)), help="plant is anything with plastids")
    command.add_output("the table of effects")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Check the input, score every case, and write the table."""
    if options.variants and options.protein:
        raise UsageError("--protein goes with --scan or --starts; a table of variants names its own proteins")

    from submito_tools.io.fasta import Fasta
    from submito_tools.io.files import text_output
    from submito_tools.io.variant_effects import write_variant_effects
    from submito_tools.variants.cases import Proteome, read_variants, start_cases, variant_cases
    from submito_tools.variants.model import sequence_predictor
    from submito_tools.variants.scoring import plan_scan, score_cases

    predict = sequence_predictor(options.model, options.threads, options.organism and Organism(options.organism))
    proteome = Proteome(Fasta(options.fasta))
    if options.variants:
        cases = variant_cases(proteome, read_variants(options.variants))
    elif options.scan:
        cases = plan_scan(predict, proteome.select(options.protein))
    else:
        cases = start_cases(proteome.select(options.protein))
    effects = []
    with progress("scoring", len(cases), "variant") as bar:
        for effect in score_cases(predict, cases):
            effects.append(effect)
            bar.update()
    with text_output(options.output) as stream:
        write_variant_effects(stream, effects)
    _summarize(cases, effects)


def _summarize(cases: "Sequence[Case]", effects: "Sequence[VariantEffect]") -> None:
    counts = Counter(row.effect or "without a verdict" for row in effects)
    log.info("%d variants: %s", len(effects), ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    unjudged = defaultdict(list)
    for case, row in zip(cases, effects, strict=True):
        if not row.effect:
            unjudged[";".join(row.flags) or "unscored"].append(case)
    for flags, (first, *others) in unjudged.items():
        problem = f": {first.problem}" if first.problem else ""
        log.info("%d %s, such as %s%s", 1 + len(others), flags, examples([f"{first.id} {first.variant}"]), problem)
