"""Print the tables of docs/variants.md: the thresholds of `effect`, how they do on other proteins, and published cases.

The labelled presequence proteins are split by homology cluster. One half sets the thresholds and the other is
measured. --model must have been trained on neither.
"""

import argparse
import csv
import io
import math
import random
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.folds import read_folds
from submito_tools.io.ids import accession, join
from submito_tools.io.labels import read_labels
from submito_tools.io.tables import write_table
from submito_tools.io.variant_effects import Effect
from submito_tools.records import AMINO_ACIDS, Prediction, Protein, Signal
from submito_tools.resources import available_cpus
from submito_tools.variants import effects
from submito_tools.variants.cases import SIGNAL_REACH
from submito_tools.variants.model import sequence_predictor
from submito_tools.variants.scoring import Predict, predict_sequences

# A threshold is this percentile of the far changes, rounded up to two decimals.
PERCENTILE = 99.5
FAR_PER_PROTEIN = 20
NEAR_PER_PROTEIN = 5
# The model reads the ends of a protein closely, so a far change within them is the harder test.
CLOSELY_READ = (128, 32)
HARMFUL = (Effect.LOST, Effect.WEAKENED)
HELPFUL = (Effect.GAINED, Effect.STRENGTHENED)


class PublishedCase(NamedTuple):
    proteome: str
    accession: str
    gene: str
    variant: str
    observed: str
    expected: tuple[Effect, ...]


PUBLISHED = (
    PublishedCase("human", "P08559", "PDHA1", "R10P", "Less import", HARMFUL),
    PublishedCase("human", "P00480", "OTC", "R15G R23G R26G", "No import", HARMFUL),
    PublishedCase("human", "Q08426", "EHHADH", "E3K", "Sent to mitochondria", HELPFUL),
    PublishedCase("human", "P21549", "AGXT", "P11L G170R", "Sent to mitochondria", HELPFUL),
    PublishedCase("human", "P07954", "FH", "M1_R43del", "The short form is cytosolic", HARMFUL),
    PublishedCase("yeast", "P08417", "FUM1", "M1_R23del", "The short form is cytosolic", HARMFUL),
)


class Known(NamedTuple):
    """A protein with a presequence, and the presequence's last residue."""

    protein: Protein
    site: int


Pair = tuple[Prediction, Prediction]


def read_known(fasta: Path, labels: Path) -> list[Known]:
    """The published cases are left out, so that they set no threshold."""
    proteins = list(Fasta(fasta))
    ids = [protein.id for protein in proteins]
    found = join(ids, str(fasta), read_labels([labels]), str(labels), spare_ids=True, spare_rows=True)
    return [
        Known(proteins[number], label.cleavage_site)
        for number, label in found.items()
        if label.signal == Signal.PRESEQUENCE
        and label.cleavage_site
        and label.cleavage_site < min(SIGNAL_REACH, len(proteins[number].sequence))
        and accession(ids[number]) not in {case.accession for case in PUBLISHED}
    ]


def halves(known: Sequence[Known], seed: int) -> tuple[list[Known], list[Known]]:
    """Two sets with no homologue in common."""
    with scratch_folder() as folder:
        with text_output(folder / "fasta") as stream:
            write_fasta(stream, (item.protein for item in known))
        with text_output(folder / "labels") as stream:
            write_table(stream, ("id", "compartment"), ((item.protein.id, "matrix") for item in known))
        command = ["mito-cluster-cv", "fasta", "--labels", "labels", "-k", "2", "--seed", str(seed), "-o", "folds"]
        subprocess.run([*command, "--quiet"], cwd=folder, check=True)
        folds = read_folds(folder / "folds")
    first = folds[known[0].protein.id].fold
    return (
        [item for item in known if folds[item.protein.id].fold == first],
        [item for item in known if folds[item.protein.id].fold != first],
    )


def score(predict: Predict, pairs: Sequence[tuple[str, str]]) -> list[Pair]:
    scored = predict_sequences(predict, (sequence for pair in pairs for sequence in pair))
    return [(scored[reference], scored[variant]) for reference, variant in pairs]


def substituted(sequence: str, position: int, new: str) -> tuple[str, str]:
    return sequence, sequence[: position - 1] + new + sequence[position:]


def far_changes(predict: Predict, known: Iterable[Known], rng: random.Random, *, closely_read: bool) -> list[Pair]:
    """Random substitutions beyond any signal's reach: anywhere, or only where the model reads closely."""
    pairs = []
    for protein, _ in known:
        sequence, (head, tail) = protein.sequence, CLOSELY_READ
        positions = [
            position
            for position in range(SIGNAL_REACH + 1, len(sequence) + 1)
            if not closely_read or position <= head or position > len(sequence) - tail
        ]
        for position in rng.sample(positions, min(FAR_PER_PROTEIN, len(positions))):
            pairs.append(substituted(sequence, position, rng.choice(AMINO_ACIDS.replace(sequence[position - 1], ""))))
    return score(predict, pairs)


def set_thresholds(pairs: Sequence[Pair]) -> tuple[float, float]:
    print(f"| Change in | Median | 95% | 99% | {PERCENTILE}% | Largest | Threshold |\n| --- |{' ---: |' * 6}")
    thresholds = []
    for name in ("p_presequence", "p_mitochondrial"):
        changes = [abs(getattr(variant, name) - getattr(reference, name)) for reference, variant in pairs]
        spread = np.percentile(changes, [50, 95, 99, PERCENTILE, 100])
        thresholds.append(max(1, math.ceil(100 * spread[3])) / 100)
        print(f"| `{name}` | {' | '.join(f'{value:.4f}' for value in spread)} | {thresholds[-1]:.2f} |")
    return thresholds[0], thresholds[1]


def print_share(what: str, pairs: Sequence[Pair], wanted: Sequence[Effect], thresholds: tuple[float, float]) -> None:
    count = sum(effects.judge(*pair, *thresholds) in wanted for pair in pairs)
    low, high = binomtest(count, len(pairs)).proportion_ci(method="wilson")
    verdicts = " or ".join(f"`{effect}`" for effect in wanted)
    print(f"| {what} | {len(pairs):,} | {verdicts} | {count / len(pairs):.1%} ({low:.1%} to {high:.1%}) |")


def print_harm(predict: Predict, known: Iterable[Known], rng: random.Random) -> None:
    """A random sample of each presequence's scan, by the residue that goes and by the one that comes."""
    pairs, residues = [], []
    for protein, site in known:
        sequence = protein.sequence
        for position in range(2, site + 1):
            for new in rng.sample(AMINO_ACIDS.replace(sequence[position - 1], ""), NEAR_PER_PROTEIN):
                pairs.append(substituted(sequence, position, new))
                residues.append((sequence[position - 1], new))
    lost, gained = defaultdict(list), defaultdict(list)
    for (old, new), (reference, variant) in zip(residues, score(predict, pairs), strict=True):
        lost[old].append(variant.p_presequence - reference.p_presequence)
        gained[new].append(variant.p_presequence - reference.p_presequence)
    print(f"\nMean change in `p_presequence` over {len(pairs):,} substitutions within presequences, worst first:\n")
    for what, changes in (("Losing", lost), ("Gaining", gained)):
        means = sorted((statistics.mean(values), residue) for residue, values in changes.items())
        print(f"- {what} {', '.join(f'{residue} {mean:+.3f}' for mean, residue in means[:5])}")


def print_measurements(options: argparse.Namespace) -> None:
    predict, rng = sequence_predictor(options.model, options.threads), random.Random(options.seed)
    setting, measured = halves(read_known(options.fasta, options.labels), options.seed)
    setting, measured = (rng.sample(half, min(options.most, len(half))) for half in (setting, measured))
    far = far_changes(predict, setting, rng, closely_read=True)
    print(
        f"{len(far):,} substitutions beyond residue {SIGNAL_REACH}, where closely read, in {len(setting)} proteins:\n"
    )
    thresholds = set_thresholds(far)
    in_use = (effects.LEAST_PRESEQUENCE_CHANGE, effects.LEAST_MITOCHONDRIAL_CHANGE)
    if thresholds != in_use:
        print(f"\nsubmito_tools/variants/effects.py has {in_use}. Put {thresholds} there, and run this again.")
    print(f"\nAt those thresholds, on {len(measured)} other proteins:\n")
    print("| Change | Variants | Verdict | Share (95% interval) |\n| --- | ---: | --- | ---: |")
    deletions = [(protein.sequence, "M" + protein.sequence[site:]) for protein, site in measured]
    print_share("The presequence deleted, keeping the start", score(predict, deletions), HARMFUL, thresholds)
    for what, closely_read in (
        (f"A substitution beyond residue {SIGNAL_REACH}", False),
        ("The same, where closely read", True),
    ):
        print_share(
            what, far_changes(predict, measured, rng, closely_read=closely_read), [Effect.UNCHANGED], thresholds
        )
    print_harm(predict, measured, rng)


def print_published(options: argparse.Namespace) -> None:
    print("\n| Protein | Variant | Published | `p_presequence` | `p_mitochondrial` | `effect` | Agrees |")
    print("| --- " * 7 + "|")
    for proteome in dict.fromkeys(case.proteome for case in PUBLISHED):
        cases = [case for case in PUBLISHED if case.proteome == proteome]
        table = "id\tvariant\n" + "".join(f"{case.accession}\t{case.variant}\n" for case in cases)
        fasta = options.data / "proteomes" / f"{proteome}.fasta.gz"
        command = ["mito-variant", fasta, "--variants", "-", "--model", options.published_model]
        done = subprocess.run(
            [*command, "--threads", str(options.threads)], input=table, stdout=subprocess.PIPE, text=True, check=True
        )
        for case, row in zip(cases, csv.DictReader(io.StringIO(done.stdout), delimiter="\t"), strict=True):
            moves = [
                f"{float(row[f'{name}_reference']):.2f} → {float(row[f'{name}_variant']):.2f}"
                for name in ("p_presequence", "p_mitochondrial")
            ]
            agrees = "Yes" if row["effect"] in case.expected else "**No**"
            cells = (f"{case.gene} ({proteome})", case.variant, case.observed, *moves, f"`{row['effect']}`", agrees)
            print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--fasta", type=Path, help="proteins that --model was not trained on")
    add("--labels", type=Path, help="their labels, with the columns signal and cleavage_site")
    add("--model", help="the model to measure")
    add("--data", type=Path, help="a folder with proteomes/human.fasta.gz and yeast.fasta.gz, for the published cases")
    add("--published-model", default="default", help="the model for the published cases (default: %(default)s)")
    add("--most", type=int, default=200, help="proteins in each half (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--threads", type=int, default=available_cpus())
    options = parser.parse_args()
    held_out = (options.fasta, options.labels, options.model)
    if not all(held_out) and (any(held_out) or not options.data):
        parser.error("give --fasta, --labels and --model, or --data, or all four")
    if options.model:
        print_measurements(options)
    if options.data:
        print_published(options)


if __name__ == "__main__":
    main()
