"""The predict workflow, report included, beside one mito-predict call on the same cores."""

import argparse
import contextlib
import shutil
from pathlib import Path

from timing import measure

from submito_tools.io.files import scratch_folder
from submito_tools.io.predictions import read_predictions

PIPELINE = Path(__file__).resolve().parents[1] / "main.nf"
ALLOWED_RATIO = 1.25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proteome", type=Path)
    parser.add_argument("--nextflow", default="nextflow", help="the launcher")
    options = parser.parse_args()
    proteome, launcher = options.proteome.resolve(), Path(shutil.which(options.nextflow) or options.nextflow).absolute()

    with scratch_folder() as folder, contextlib.chdir(folder):
        # A first download must not count against either side.
        measure("mito-predict", "--quiet", "--fetch-weights", "weights")
        Path("empty.nf").write_text("workflow {}\n")
        start = measure(launcher, "run", "empty.nf")
        bare = measure("mito-predict", proteome, "-o", "bare.tsv")
        piped = measure(launcher, "run", PIPELINE, "--input", proteome)
        (table,) = Path("results").glob("*.predictions.tsv")
        pairs = list(zip(read_predictions(Path("bare.tsv")), read_predictions(table), strict=True))
        print(Path("results/pipeline_info/trace.tsv").read_text())

    for name, cost in {"engine start": start, "mito-predict": bare, "workflow": piped}.items():
        print(f"{name}: {cost.wall_seconds:.1f} s, {cost.cpu_seconds:.1f} CPU s")
    ratio = (piped.wall_seconds - start.wall_seconds) / bare.wall_seconds
    print(f"workflow less engine start, over mito-predict: {ratio:.2f} (at most {ALLOWED_RATIO})")
    same = sum((one.id, one.compartment, one.flags) == (two.id, two.compartment, two.flags) for one, two in pairs)
    gap = max(abs(one.score - two.score) for one, two in pairs if one.compartment)
    print(f"same call for {same} of {len(pairs)} proteins; largest difference in score {gap:.4f}")


if __name__ == "__main__":
    main()
