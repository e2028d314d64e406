"""Our deepmito model beside an installed copy of the released program, given the same matrices."""

import argparse
import hashlib
import shlex
from pathlib import Path

from timing import measure

from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import AMINO_ACIDS, write_fasta
from submito_tools.io.files import scratch_folder, text_output


def ascii_matrix(sequence: str, scores: list[list[int]]) -> str:
    rows = (
        f"{number:5} {residue}  " + "".join(f"{score:4}" for score in row) + "   0" * 20 + "  0.00 0.00"
        for number, (residue, row) in enumerate(zip(sequence, scores, strict=True), 1)
    )
    # The released program skips three lines above the rows and six below.
    return "\n".join(
        ["", "Last position-specific scoring matrix computed", "   ".join(AMINO_ACIDS * 2), *rows, *[""] * 7]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", type=Path, help="from mito-pssm")
    parser.add_argument("--deepmito", required=True, help="the command that starts deepmito.py")
    options = parser.parse_args()
    stored = read_arrays(options.profiles, "profiles")
    with scratch_folder() as folder:
        with text_output(folder / "in") as stream:
            write_fasta(stream, stored.proteins)
        # The released program's cache layout: with every matrix there, it runs no search and starts only once.
        for protein, scores in zip(stored.proteins, stored.values, strict=True):
            key = hashlib.sha512(protein.sequence.encode()).hexdigest()
            with text_output(folder / "cache" / key[:2] / key[2:4] / f"{key}.psiblast.pssm") as stream:
                stream.write(ascii_matrix(protein.sequence, scores.tolist()))
        theirs = ("multi-fasta", "-f", folder / "in", "-d", "unused", "-c", folder / "cache", "-o", folder / "out")
        ours = ("mito-predict", folder / "in", "--model", "deepmito", "--pssm", folder / "cache", "--format", "gff3")
        costs = {
            "released": measure(*shlex.split(options.deepmito), *theirs),
            "ours, --assume-mitochondrial": measure(*ours, "--assume-mitochondrial"),
            "ours, with the screen": measure(*ours),
        }
    for name, cost in costs.items():
        ratio = costs["released"].wall_seconds / cost.wall_seconds
        print(f"{name}: {cost}; {ratio:.1f}x")


if __name__ == "__main__":
    main()
