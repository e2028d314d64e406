"""Time every interface beside its peer, and print a Markdown table. A rerun resumes. See docs/benchmarks.md."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import arithmetic
import commands
import interfaces
from bench import Bench, Row

from submito_tools.cli.command import bounded
from submito_tools.errors import SubmitoError

ALL = (1, 100, 6_000, 60_000)


class Part(NamedTuple):
    rows: Callable[[Bench, Sequence[int]], Iterator[Row]]
    sizes: Sequence[int] = ()
    least: int = 1
    needs: str = ""


# The default sizes let a whole run fit half an hour on two cores.
PARTS = {
    "predict": Part(commands.predict, ALL),
    "proteome": Part(commands.proteome, [1], needs="proteome"),
    "threads": Part(commands.threads, [2_000], least=2),
    "encoder": Part(arithmetic.encoder, [100]),
    "api": Part(interfaces.api, ALL[:3]),
    "nextflow": Part(interfaces.nextflow, ALL[:3], needs="nextflow"),
    "galaxy": Part(interfaces.galaxy, ALL[:3], needs="galaxy"),
    "pssm": Part(commands.pssm, ALL[:2]),
    "pssm-exact": Part(commands.pssm_exact),
    "deepmito": Part(commands.deepmito, [1, 30], needs="deepmito"),
    "dataset": Part(commands.dataset, ALL[1:3]),
    "cluster-cv": Part(commands.cluster_cv, [100, 10_000], least=100),
    "features": Part(commands.features, [1, 100, 1_000]),
    "train": Part(commands.train, [100, 1_000], least=100),
    "eval": Part(commands.evaluate, ALL[1:], least=12),
    "report": Part(commands.report, ALL),
    "scan": Part(commands.scan, [1]),
    "variants": Part(commands.variants, [1_000]),
    "annotate": Part(commands.annotate, [6_000]),
    "split": Part(commands.split, ALL[1:]),
    "merge": Part(commands.merge, ALL[1:]),
}


def existing(name: str) -> Path:
    if not name or not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name!r} does not exist")
    return Path(name).absolute()


def program(name: str) -> Path:
    return existing(shutil.which(name) or name)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, count = parser.add_argument, bounded(int, 1)
    add(
        "--db", type=existing, required=True, help="Swiss-Prot as plain FASTA: the inputs' source, and what is searched"
    )
    add("--parts", nargs="+", choices=PARTS, metavar="PART", help=f"any of {', '.join(PARTS)}")
    add("--sizes", nargs="+", type=count, metavar="N", help="numbers of proteins (default: each part's own)")
    add("--folder", type=lambda name: Path(name).resolve(), default="build/benchmark", help="default: %(default)s")
    add("--seed", type=int, default=0)
    add("--cache", type=existing, help="a cache of mito-pssm, for its indexes (default: one in the folder)")
    add("--proteome", nargs="+", type=existing, metavar="FASTA", help="whole proteomes")
    add("--release", type=existing, metavar="FOLDER", help="a checkout of the last release, to time beside this one")
    add("--nextflow", type=program, metavar="PROGRAM", help="Nextflow's launcher")
    add("--galaxy", type=existing, metavar="FOLDER", help="where engines/galaxy.mk has installed Galaxy")
    add("--deepmito", metavar="COMMAND", help="starts the released deepmito.py; give absolute paths")
    add("--transformers-python", type=program, metavar="PROGRAM", help="a Python that has torch and transformers")
    add("--psiblast-sample", type=count, default=8, metavar="N", help="proteins it searches (default: %(default)s)")
    add("--blastp-sample", type=count, default=500, metavar="N", help="queries it searches (default: %(default)s)")
    options = parser.parse_args()
    for name in options.parts or ():
        if (needed := PARTS[name].needs) and not getattr(options, needed):
            parser.error(f"the part {name} needs --{needed}")
        if not PARTS[name].sizes and not options.sizes:
            parser.error(f"the part {name} needs --sizes")
    return options


def markdown(row: Row) -> str:
    figures = [f"{seconds:,.{1 if seconds < 100 else 0}f}" for seconds in row.cost[:2]]
    figures.append(f"{row.cost.peak_megabytes:,.0f}")
    return f"| {' | '.join([row.what, f'{row.proteins:,}' if row.proteins else '', *figures, row.note])} |"


def main() -> None:
    options = parse_options()
    # These would hide a tool that takes more cores than it is given.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.pop(name, None)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    bench = Bench(options)
    print(f"On {bench.cores} cores, with samples of {options.db.name} at seed {options.seed}:\n")
    print("| What | Proteins | Wall s | CPU s | Peak MB | Notes |\n| --- | ---: | ---: | ---: | ---: | --- |")
    for name in options.parts or [name for name, part in PARTS.items() if part.sizes]:
        part = PARTS[name]
        if part.needs and not getattr(options, part.needs):
            print(f"skipping {name}, which needs --{part.needs}", file=sys.stderr)
        elif sizes := [size for size in options.sizes or part.sizes if size >= part.least]:
            for row in part.rows(bench, sizes):
                print(markdown(row), flush=True)


if __name__ == "__main__":
    try:
        main()
    except SubmitoError as error:
        sys.exit(str(error))
