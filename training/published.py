"""Rerun the experiments of the DeepMito and SubMito-PSPCP papers.

Finished steps are kept in the output folder, so an interrupted run carries on. The tables go to standard output.
"""

import argparse
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from published_runs import EXACT, FAST, TRAINED_ON, UNSEEN_TENTH, Experiments, Run, Search

from submito_tools.bundle.archive import load_model
from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import Fasta
from submito_tools.io.files import text_output
from submito_tools.io.folds import read_folds
from submito_tools.io.labels import read_labels
from submito_tools.io.metrics import Metric, read_metrics
from submito_tools.io.predictions import write_tsv
from submito_tools.io.tables import write_table
from submito_tools.methods.interface import Part
from submito_tools.predict.pipeline import Options, Predictor
from submito_tools.profiles.collection import read_profiles
from submito_tools.records import COMPARTMENTS, Prediction

SEEDS = range(3)
SPLITS_OF_80_20 = 20


def figures(path: Path, group: str = "all") -> dict[tuple[str, str], Metric]:
    return {(metric.metric, metric.class_): metric for metric in read_metrics(path) if metric.group == group}


def print_row(title: str, paths: Iterable[Path], group: str = "all") -> None:
    """The mean of several runs, and of the ends of their intervals."""
    runs = [figures(path, group) for path in paths]

    def mean(name: str, class_: str = "", field: str = "value") -> float:
        return float(statistics.mean(getattr(found[name, class_], field) for found in runs))

    def interval(name: str) -> str:
        if (name, "") not in runs[0]:
            return "-"
        return f"{mean(name):.3f} ({mean(name, field='ci_low'):.2f}-{mean(name, field='ci_high'):.2f})"

    mccs = " / ".join(f"{mean('mcc', name):.2f}" for name in COMPARTMENTS if ("mcc", name) in runs[0])
    cells = (title, runs[0]["accuracy", ""].n, interval("gcc"), interval("accuracy"), mccs, interval("q2mem"))
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def write_groups(path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with text_output(path) as stream:
        write_table(stream, ("id", "compartment", *columns), rows)
    return path


def by_kingdom_and_topology(run: Experiments, tested: Run) -> Path:
    """UniProt's topology is at hand for the human and yeast proteins of SM424-18."""
    downloads = (run.data / "uniprot" / name for name in ("human_mito.tsv", "yeast.tsv"))
    options = ("--evidence", "any", "--keep-dual", "--max-identity", 1, "--fasta", run.folder / "uniprot.fasta")
    sequences = ("--sequences", run.fasta("sm424-18"))
    uniprot = read_labels([run.make("uniprot.tsv", "dataset", *downloads, *options, *sequences, flag="--labels")])
    rows = (
        (name, str(label), label.columns["kingdom"], uniprot[name].columns["topology"] if name in uniprot else "")
        for name, label in read_labels([run.labels("sm424-18")]).items()
    )
    groups = write_groups(run.folder / "sm424-18.groups.tsv", ("kingdom", "topology"), rows)
    by_group = ("--labels", groups, "--folds", tested.folds, "--by", "kingdom", "topology")
    return run.make(f"{tested.predictions.stem}.groups.tsv", "eval", tested.predictions, *by_group)


def human(run: Experiments) -> Path:
    """The shipped DeepMito on human proteins with one experimental compartment that are not in SM424-18."""
    training = run.fasta("sm424-18")
    options = ("--exclude", training, "--single-compartment", "--max-identity", 1, "--fasta", run.fasta("human"))
    labels = run.make("human.tsv", "dataset", run.data / "uniprot" / "human_mito.tsv", *options, flag="--labels")
    extra = ("--labels", run.labels("sm424-18"), "--extra", run.fasta("human"), "--extra-search", "exact")
    places = read_folds(run.make("human.folds.tsv", "cluster-cv", training, *extra))
    rows = (
        (name, str(label), "with_homologue" if places[name].excluded_from else "without_homologue")
        for name, label in read_labels([labels]).items()
    )
    groups = write_groups(run.folder / "human.groups.tsv", ("homology",), rows)
    predictions = run.predict("human", run.shipped("deepmito").model, FAST)
    return run.evaluate(predictions, "--labels", groups, "--by", "homology")


def deepmito_tables(run: Experiments) -> None:
    repeats = [run.cross_validate("sm424-18", "deepmito", seed=seed) for seed in SEEDS]
    print_row("SM424-18, PSSM+PROP", (one.metrics for one in repeats))
    grouped = [by_kingdom_and_topology(run, one) for one in repeats]
    for value in ("metazoa", "viridiplantae", "fungi"):
        print_row(value, grouped, f"kingdom={value}")
    for value in ("single_pass", "multi_pass", "peripheral"):
        print_row(value, grouped, f"topology={value}")
    for group in ("all", "with_homologue", "without_homologue"):
        print_row(f"human, {group}", [human(run)], group)
    for method in ("homology", "random"):
        print_row(f"SubMitoPred-570, {method}", [run.cross_validate("submitopred-570", "deepmito", method, 5).metrics])
    for encodings in ("pssm", "prop", "seq", "seq+prop"):
        print_row(f"SM424-18, {encodings.upper()}", [run.cross_validate("sm424-18", f"deepmito-{encodings}").metrics])


def pspcp_tables(run: Experiments) -> None:
    for size in (983, 317):
        proteins, recipe = f"sml3-{size}", f"pspcp-{size}"
        for method in ("jackknife", "homology"):
            print_row(f"SML3-{size}, {method}", [run.cross_validate(proteins, recipe, method).metrics])
        splits = (run.cross_validate(proteins, recipe, "holdout", 5, seed=seed) for seed in range(SPLITS_OF_80_20))
        accuracies = [figures(split.metrics)["accuracy", ""].value for split in splits]
        spread = f"{statistics.mean(accuracies):.3f} ± {statistics.stdev(accuracies):.3f}"
        print(f"| SML3-{size}, {SPLITS_OF_80_20} splits of 80/20 | | | {spread} | | |")


def grid_tables(run: Experiments) -> None:
    print_row("SML3-317, homology, grid", [run.cross_validate("sml3-317", "pspcp-grid").metrics])
    holdout = run.cross_validate("sm424-18", "deepmito-grid", "holdout", 5)
    print_row("SM424-18, one 80/20 split, grid", [holdout.metrics])


def exact_tables(run: Experiments) -> None:
    for trained, tested in ((EXACT, EXACT), (EXACT, FAST), (FAST, EXACT)):
        repeats = (run.cross_validate("sm424-18", "deepmito", search=trained, seed=seed) for seed in SEEDS)
        title = f"SM424-18, trained on {trained.name} profiles and tested on {tested.name} ones"
        print_row(title, (networks_on(run, one, tested) for one in repeats))
    fast, exact = (read_arrays(run.profiles("sm424-18", search)).values for search in (FAST, EXACT))
    pairs = [(one.ravel(), other.ravel()) for one, other in zip(fast, exact, strict=True) if one.any() and other.any()]
    tenth, median = np.percentile([np.corrcoef(*pair)[0, 1] for pair in pairs], [10, 50])
    same = sum(np.array_equal(*pair) for pair in pairs)
    print(
        f"| Fast and exact: {same} identical, median r {median:.3f}, 10th centile {tenth:.3f} | {len(pairs)} | | | | |"
    )


def exact_pspcp_table(run: Experiments) -> None:
    jackknife = run.cross_validate("sml3-983", "pspcp-983", "jackknife", search=EXACT)
    print_row("SML3-983, jackknife, exact profiles", [jackknife.metrics])


def networks_on(run: Experiments, tested: Run, search: Search) -> Path:
    """DeepMito's model is the networks of the folds, so each can be given its own test fold again."""
    model, places = load_model(str(tested.model)), read_folds(tested.folds)
    proteins = list(Fasta(run.fasta("sm424-18")))
    profiles = read_profiles(run.profiles("sm424-18", search), proteins)
    calls: list[Prediction] = []
    for fold, graph in enumerate(model.parts[Part.COMPARTMENTS]):
        alone = Predictor(replace(model, parts={Part.COMPARTMENTS: [graph]}), 1, Options(assume_mitochondrial=True))
        found = alone.predict((protein for protein in proteins if places[protein.id].fold == fold), profiles)
        # `in_training` is true of the whole model, but not of this network.
        calls += (replace(call, flags=()) for call in found)
    predictions = run.folder / f"{tested.model.stem}.{search.name}.tsv"
    with text_output(predictions) as stream:
        write_tsv(stream, calls)
    return run.evaluate(predictions, "--labels", run.labels("sm424-18"), "--folds", tested.folds)


def depth_tables(run: Experiments) -> None:
    """How models hold up on a database that they were not trained on."""
    labels = read_labels([run.labels("sm424-18")]).items()
    rows = ((name, str(label), "no" if str(label) == "intermembrane_space" else "yes") for name, label in labels)
    groups = write_groups(run.folder / "sm424-18.three.tsv", ("three_classes",), rows)
    for several, title in ((False, "one depth"), (True, "three depths")):
        repeats = [run.cross_validate("sm424-18", "deepmito", seed=seed, several_depths=several) for seed in SEEDS]
        print_row(f"DeepMito, {title}, on the whole database", (one.metrics for one in repeats))
        print_row(f"DeepMito, {title}, on a tenth", (networks_on(run, one, UNSEEN_TENTH) for one in repeats))
        model = run.cross_validate("sml3-983", "pspcp", several_depths=several).model
        for search, database in ((FAST, "the whole database"), (UNSEEN_TENTH, "a tenth")):
            metrics = run.evaluate(run.predict("sm424-18", model, search), "--labels", groups, "--by", "three_classes")
            print_row(f"PSPCP, {title}, on {database}", [metrics], "yes")


def install_models(run: Experiments) -> None:
    for recipe in TRAINED_ON:
        Path("submito_tools/data/models", f"{recipe}.zip").write_bytes(run.shipped(recipe).model.read_bytes())


def main(argv: Sequence[str] | None = None) -> None:
    parts = {
        "deepmito": deepmito_tables,
        "pspcp": pspcp_tables,
        "grid": grid_tables,
        "depth": depth_tables,
        "exact": exact_tables,
        "exact-pspcp": exact_pspcp_table,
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
