"""Is --explain faithful, and what does it cost? On proteins that are called mitochondrial and were not trained on."""

import argparse
import random
from pathlib import Path

import numpy as np
from timing import measure

from submito_tools import api
from submito_tools.io.explanations import read_explanations
from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.predictions import read_predictions

MASKED_SHARE = 0.1
PRESEQUENCE = 40


def masked(sequence: str, positions: list[int]) -> str:
    hidden = set(positions)
    return "".join("X" if index in hidden else residue for index, residue in enumerate(sequence))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", type=Path, help="mitochondrial proteins outside the training set")
    parser.add_argument("--sample", type=int, default=400)
    options = parser.parse_args()
    chance = random.Random(0)
    with scratch_folder() as folder:
        with text_output(folder / "in") as stream:
            write_fasta(stream, chance.sample(list(Fasta(options.fasta)), options.sample))
        plain = measure("mito-predict", folder / "in", "--no-relatives", "-o", folder / "out")
        explained = measure(
            "mito-predict", folder / "in", "--no-relatives", "-o", folder / "out", "--explain", folder / "why"
        )
        pairs = zip(read_predictions(folder / "out"), read_explanations(folder / "why"), strict=True)
        cases = [(p, e) for p, e in pairs if p.compartment and not p.screened_out and "in_training" not in p.flags]
    print(f"{options.sample} proteins: {plain.cpu_seconds:.1f} CPU s, and {explained.cpu_seconds:.1f} with --explain")

    top, at_random = [], []
    for _, explanation in cases:
        sequence = explanation.protein.sequence
        read = [index for index in range(len(sequence)) if index not in range(*explanation.unread)]
        count = round(MASKED_SHARE * len(read))
        top.append(masked(sequence, sorted(read, key=explanation.evidence.__getitem__, reverse=True)[:count]))
        at_random.append(masked(sequence, chance.sample(read, count)))
    drops = []
    for name, sequences in (("top", top), ("random", at_random)):
        table = api.predict(sequences, assume_mitochondrial=True, relatives=False)
        drops.append(np.array([p.score - table.at[row, f"p_{p.compartment}"] for row, (p, _) in enumerate(cases)]))
        error = 1.96 * drops[-1].std(ddof=1) / np.sqrt(len(cases))
        print(f"masking the {name} {MASKED_SHARE:.0%}: the score falls by {drops[-1].mean():.3f} ± {error:.3f}")
    print(f"top falls further than random for {np.mean(drops[0] > drops[1]):.0%} of {len(cases)} proteins")

    matrix = [e.evidence.astype(float).clip(min=0) for p, e in cases if p.compartment == "matrix"]
    share = np.mean([evidence[:PRESEQUENCE].sum() / evidence.sum() for evidence in matrix])
    even = np.mean([min(1, PRESEQUENCE / len(evidence)) for evidence in matrix])
    print(f"{len(matrix)} matrix calls: the first {PRESEQUENCE} residues are {even:.0%} of the protein")
    print(f"and carry {share:.0%} of the positive evidence")


if __name__ == "__main__":
    main()
