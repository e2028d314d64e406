"""Rerun the experiments of the DeepMito and SubMito-PSPCP papers with the suite's executables.

Finished steps are kept in the output folder, so an interrupted run carries on. The tables go to standard output.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import text_output
from submito_tools.io.folds import read_folds
from submito_tools.io.labels import read_labels
from submito_tools.io.metrics import Metric, read_metrics
from submito_tools.io.tables import write_table
from submito_tools.recipes.loading import load_recipe, shipped_recipes
from submito_tools.records import COMPARTMENTS

RECIPES = Path(__file__).parent / "recipes"
SPLITS_OF_80_20 = 20


def tool(name: str, *arguments: object) -> None:
    print(f"mito-{name}", *arguments, file=sys.stderr)
    subprocess.run([f"mito-{name}", *map(str, arguments)], check=True)


def recipe_argument(recipe: str) -> str:
    return recipe if recipe in shipped_recipes() else str(RECIPES / f"{recipe}.yaml")


class Experiments:
    def __init__(self, data: Path, database: Path, folder: Path) -> None:
        self.data, self.database, self.folder = data, database, folder

    def make(self, file_name: str, name: str, *arguments: object, flag: str = "-o") -> Path:
        output = self.folder / file_name
        if not output.exists():
            tool(name, *arguments, flag, output)
        return output

    def fasta(self, proteins: str) -> Path:
        return (self.folder if proteins == "human" else self.data / "benchmarks") / f"{proteins}.fasta"

    def labels(self, proteins: str) -> Path:
        return self.fasta(proteins).with_suffix(".tsv")

    def profiles(self, proteins: str, search: str) -> Path:
        return self.make(
            f"{proteins}.{search}.npz", "pssm", self.fasta(proteins), "--db", self.database, "--search", search
        )

    def features(self, proteins: str, recipe: str, search: str) -> Path:
        argument = recipe_argument(recipe)
        pssm = ("--pssm", self.profiles(proteins, search)) if load_recipe(argument).features.needs.profiles else ()
        return self.make(
            f"{proteins}.{recipe}.{search}.npz", "features", self.fasta(proteins), "--recipe", argument, *pssm
        )

    def folds(self, proteins: str, method: str, count: int, seed: int) -> Path:
        options = ("--labels", self.labels(proteins), "--method", method, "-k", count, "--seed", seed)
        return self.make(f"{proteins}.{method}{count}.{seed}.folds.tsv", "cluster-cv", self.fasta(proteins), *options)

    def cross_validate(
        self, proteins: str, recipe: str, method: str = "homology", count: int = 10, search: str = "fast", seed: int = 0
    ) -> Path:
        """The metrics. Beside them lie the out-of-fold predictions and, for a shipped recipe, the model."""
        name = f"{proteins}.{recipe}.{search}.{method}{count}.{seed}"
        common = ("--labels", self.labels(proteins), "--folds", self.folds(proteins, method, count, seed))
        model = ("-o", self.folder / f"{name}.zip") if recipe in shipped_recipes() else ()
        features = self.features(proteins, recipe, search)
        predictions = self.make(f"{name}.oof.tsv", "train", features, *common, *model, flag="--oof")
        return self.make(f"{name}.metrics.tsv", "eval", predictions, *common)

    def model(self, recipe: str) -> Path:
        metrics = self.cross_validate({"deepmito": "sm424-18", "pspcp": "sml3-983"}[recipe], recipe)
        return metrics.with_name(metrics.name.replace(".metrics.tsv", ".zip"))

    def by_kingdom_and_topology(self) -> Path:
        """UniProt's topology is at hand for the human and yeast proteins of SM424-18."""
        downloads = (self.data / "uniprot" / name for name in ("human_mito.tsv", "yeast.tsv"))
        options = ("--evidence", "any", "--keep-dual", "--max-identity", 1, "--fasta", self.folder / "uniprot.fasta")
        sequences = ("--sequences", self.fasta("sm424-18"))
        uniprot = read_labels([self.make("uniprot.tsv", "dataset", *downloads, *options, *sequences, flag="--labels")])
        rows = (
            (name, str(label), label.columns["kingdom"], uniprot[name].columns["topology"] if name in uniprot else "")
            for name, label in read_labels([self.labels("sm424-18")]).items()
        )
        with text_output(self.folder / "sm424-18.groups.tsv") as stream:
            write_table(stream, ("id", "compartment", "kingdom", "topology"), rows)
        predictions = self.model("deepmito").with_suffix(".oof.tsv")
        common = ("--labels", self.folder / "sm424-18.groups.tsv", "--folds", self.folds("sm424-18", "homology", 10, 0))
        return self.make("groups.metrics.tsv", "eval", predictions, *common, "--by", "kingdom", "topology")

    def human(self) -> Path:
        """Human proteins with one experimental compartment that are not in SM424-18."""
        training = self.fasta("sm424-18")
        options = ("--exclude", training, "--single-compartment", "--max-identity", 1, "--fasta", self.fasta("human"))
        labels = self.make("human.tsv", "dataset", self.data / "uniprot" / "human_mito.tsv", *options, flag="--labels")
        extra = ("--labels", self.labels("sm424-18"), "--extra", self.fasta("human"))
        places = read_folds(self.make("human.folds.tsv", "cluster-cv", training, *extra))
        rows = (
            (name, str(label), "with_homologue" if places[name].excluded_from else "without_homologue")
            for name, label in read_labels([labels]).items()
        )
        with text_output(self.folder / "human.groups.tsv") as stream:
            write_table(stream, ("id", "compartment", "homology"), rows)
        model = ("--model", self.model("deepmito"), "--pssm", self.profiles("human", "fast"), "--assume-mitochondrial")
        predictions = self.make("human.predictions.tsv", "predict", self.fasta("human"), *model)
        groups = ("--labels", self.folder / "human.groups.tsv", "--by", "homology")
        return self.make("human.metrics.tsv", "eval", predictions, *groups)


def figures(path: Path, group: str = "all") -> dict[tuple[str, str], Metric]:
    return {(metric.metric, metric.class_): metric for metric in read_metrics(path) if metric.group == group}


def print_row(title: str, path: Path, group: str = "all") -> None:
    found = figures(path, group)

    def interval(name: str, digits: int) -> str:
        metric = found.get((name, ""))
        return f"{metric.value:.{digits}f} ({metric.ci_low:.2f}-{metric.ci_high:.2f})" if metric else "-"

    mccs = " / ".join(f"{found['mcc', name].value:.2f}" for name in COMPARTMENTS if ("mcc", name) in found)
    cells = (title, found["accuracy", ""].n, interval("gcc", 3), interval("accuracy", 3), mccs, interval("q2mem", 2))
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def deepmito_tables(run: Experiments) -> None:
    print_row("SM424-18, PSSM+PROP", run.cross_validate("sm424-18", "deepmito"))
    for value in ("metazoa", "viridiplantae", "fungi"):
        print_row(value, run.by_kingdom_and_topology(), f"kingdom={value}")
    for value in ("single_pass", "multi_pass", "peripheral"):
        print_row(value, run.by_kingdom_and_topology(), f"topology={value}")
    for group in ("all", "with_homologue", "without_homologue"):
        print_row(f"human, {group}", run.human(), group)
    for method in ("homology", "random"):
        print_row(f"SubMitoPred-570, {method}", run.cross_validate("submitopred-570", "deepmito", method, 5))
    for encodings in ("pssm", "prop", "seq", "seq+prop"):
        print_row(f"SM424-18, {encodings.upper()}", run.cross_validate("sm424-18", f"deepmito-{encodings}"))


def pspcp_tables(run: Experiments) -> None:
    for size in (983, 317):
        proteins, recipe = f"sml3-{size}", f"pspcp-{size}"
        for method in ("jackknife", "homology"):
            print_row(f"SML3-{size}, {method}", run.cross_validate(proteins, recipe, method))
        splits = (run.cross_validate(proteins, recipe, "holdout", 5, seed=seed) for seed in range(SPLITS_OF_80_20))
        accuracies = [figures(path)["accuracy", ""].value for path in splits]
        spread = f"{statistics.mean(accuracies):.3f} ± {statistics.stdev(accuracies):.3f}"
        print(f"| SML3-{size}, {SPLITS_OF_80_20} splits of 80/20 | | | {spread} | | |")


def grid_tables(run: Experiments) -> None:
    print_row("SML3-317, homology, grid", run.cross_validate("sml3-317", "pspcp-grid"))
    print_row("SM424-18, one 80/20 split, grid", run.cross_validate("sm424-18", "deepmito-grid", "holdout", 5))


def exact_tables(run: Experiments) -> None:
    fast, exact = (read_arrays(run.profiles("sm424-18", search)).values for search in ("fast", "exact"))
    pairs = [(one.ravel(), other.ravel()) for one, other in zip(fast, exact, strict=True) if one.any() and other.any()]
    low, tenth, median = np.percentile([np.corrcoef(*pair)[0, 1] for pair in pairs], [0, 10, 50])
    print_row("SM424-18, PSSM+PROP, exact profiles", run.cross_validate("sm424-18", "deepmito", search="exact"))
    jackknife = run.cross_validate("sml3-983", "pspcp-983", "jackknife", search="exact")
    print_row("SML3-983, jackknife, exact profiles", jackknife)
    print(f"\nFast and exact, {len(pairs)} profiles: median r {median:.3f}, 10th centile {tenth:.3f}, least {low:.3f}")


def depth_tables(run: Experiments) -> None:
    """How much the database's size matters, since the paper's is far larger than Swiss-Prot."""
    small = Experiments(run.data, run.folder / "tenth.fasta", run.folder / "tenth")
    if not small.database.exists():
        with text_output(small.database) as stream:
            write_fasta(stream, itertools.islice(Fasta(run.database), 0, None, 10))
    print_row("SM424-18, PSSM+PROP, a tenth of the database", small.cross_validate("sm424-18", "deepmito"))


def install_models(run: Experiments) -> None:
    for recipe in ("deepmito", "pspcp"):
        Path("submito_tools/data/models", f"{recipe}.zip").write_bytes(run.model(recipe).read_bytes())


def main(argv: Sequence[str] | None = None) -> None:
    parts = {
        "deepmito": deepmito_tables,
        "pspcp": pspcp_tables,
        "grid": grid_tables,
        "exact": exact_tables,
        "depth": depth_tables,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*parts, "models"], help="'models' replaces the shipped ones")
    for option in ("--data", "--db", "--out"):
        parser.add_argument(option, type=Path, required=True)
    options = parser.parse_args(argv)
    print("| Experiment | n | GCC | Accuracy | MCC | Q2mem |\n" + "| --- " * 6 + "|")
    for part in options.parts:
        parts.get(part, install_models)(Experiments(options.data, options.db, options.out))


if __name__ == "__main__":
    main()
