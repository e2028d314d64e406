"""Train the default model and print every accuracy table of its model card."""

import argparse
import itertools
import math
import shutil
import statistics
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from experiments import Record, Runs, Study, read_records

from submito_tools.evaluation.scoring import Case, score
from submito_tools.io.labels import Label
from submito_tools.recipes import Recipe, load_recipe
from submito_tools.records import COMPARTMENTS
from submito_tools.resources import available_cpus

PREVALENCE = 0.13
# A runner-up at least this probable would be reported as a second compartment.
SECOND_COMPARTMENT = 0.3
COMPARTMENT_HEADER = ("GCC", "Seeds", "Accuracy", "MCC", "Calibration error", "Not uncertain", "Of those, right")


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


class Figures:
    """Means over the fold seeds. An interval resamples clusters, each with its predictions from every seed."""

    def __init__(self, runs: Runs, where: Callable[[Label], bool] = lambda _: True) -> None:
        runs = [[case for case in run if where(case.label)] for run in runs]
        self.count = len(runs[0])
        self._seeds = [{(m.metric, m.class_): m.value for m in score("", run, 0, 0, PREVALENCE)} for run in runs]
        self._pooled = {(m.metric, m.class_): m for m in score("", list(itertools.chain(*runs)), 1000, 0, PREVALENCE)}

    def each(self, metric: str, class_: str = "") -> list[float]:
        return [seed.get((metric, class_), math.nan) for seed in self._seeds]

    def mean(self, metric: str, class_: str = "") -> float:
        return statistics.fmean(self.each(metric, class_))

    def interval(self, metric: str, class_: str = "") -> str:
        pooled = self._pooled.get((metric, class_))
        return f"{self.mean(metric, class_):.3f} ({pooled.ci_low:.3f}-{pooled.ci_high:.3f})" if pooled else ""

    def print_compartments(self, title: str) -> None:
        print_row(
            f"{title} ({self.count})",
            self.interval("gcc"),
            " ".join(f"{value:.3f}" for value in self.each("gcc")),
            self.interval("accuracy"),
            " / ".join(self.interval("mcc", name) for name in COMPARTMENTS),
            *map(self.interval, ("calibration_error", "confident_share", "confident_accuracy")),
        )


def placed(label: Label) -> bool:
    return not set(label.compartments).isdisjoint(COMPARTMENTS)


def having(column: str, value: str) -> Callable[[Label], bool]:
    return lambda label: label.columns[column] == value


class Tables:
    def __init__(self, folder: Path, benchmarks: Path, threads: int) -> None:
        self.folder, self.benchmarks = folder, benchmarks
        self.recipe = load_recipe("default")
        self.unscreened = self.recipe.model_copy(update={"screen": None})
        self.main = Study(folder / "runs", threads, self.records("tested"), self.records("extra"))
        self.sm424, self.extra = ([r for r in part if placed(r.label)] for part in (self.main.tested, self.main.extra))

    def records(self, name: str, labels: Path | None = None) -> list[Record]:
        return read_records(self.folder / f"{name}.npz", (labels or self.folder) / f"{name}.tsv")

    def study_of(self, tested: list[Record]) -> Study:
        """Another set in five folds, with all the other training proteins as its extra ones."""
        ids = {record.protein.id for record in tested}
        extra = [record for record in (*self.sm424, *self.extra) if record.protein.id not in ids]
        return replace(self.main, tested=tested, extra=extra, count=5)

    def compartments(self) -> None:
        runs = self.main.run(self.recipe)
        print_header("Test", *COMPARTMENT_HEADER)
        Figures(runs, placed).print_compartments("SM424-18")
        for kingdom in ("metazoa", "fungi", "viridiplantae"):
            mitochondrial = [[case for case in run if placed(case.label)] for run in runs]
            Figures(mitochondrial, having("kingdom", kingdom)).print_compartments(kingdom)
        print_header("Truth, then calls", *COMPARTMENTS)
        figures = Figures(runs, placed)
        for truth in COMPARTMENTS:
            print_row(truth, *(f"{figures.mean('confusion', f'{truth}>{call}'):.0f}" for call in COMPARTMENTS))

    def screen(self) -> None:
        runs = self.main.run(self.recipe)
        print_header("Screen", "Recall", *COMPARTMENTS, "False positives", "Precision", "Pass and right")
        for title, variant in (
            ("As shipped", runs),
            ("No first pass", self.main.run_without_first_pass(self.recipe)),
            ("Threshold moved to 4% false positives", [at_false_positive_rate(run, 0.04) for run in runs]),
        ):
            figures = Figures(variant)
            print_row(
                title,
                *(figures.interval("screen_recall", name) for name in ("", *COMPARTMENTS)),
                *map(figures.interval, ("screen_false_positive_rate", "proteome_precision", "screened_accuracy")),
            )
        negatives = [[case for case in run if not case.label.mitochondrial] for run in runs]
        print_header("Negatives", "Pass the screen")
        for place in ("plastid", "peroxisome", "endoplasmic_reticulum", "cytoplasm"):
            figures = Figures(negatives, having("elsewhere", place))
            print_row(f"{place} ({figures.count})", figures.interval("screen_false_positive_rate"))
        assert self.recipe.screen
        cutoff = self.recipe.screen.clear_negative_below(self.recipe.screen.threshold)
        pairs = zip(
            *map(itertools.chain.from_iterable, (runs, self.main.run_without_first_pass(self.recipe))), strict=True
        )
        stopped = [
            cheap.prediction.p_mitochondrial <= cutoff and cheap.prediction != full.prediction
            for cheap, full in pairs
            if not cheap.label.mitochondrial
        ]
        print(f"\nThe first pass stops {statistics.fmean(stopped):.1%} of the negatives.")

    def harder(self) -> None:
        submitopred = self.study_of(self.records("submitopred-570", self.benchmarks))
        print_header("Test", *COMPARTMENT_HEADER)
        for title, study in {
            "No blastp hit in training": replace(self.main, tested=self.sm424, extra=self.extra, min_identity=0),
            "Trained on SM424-18 alone": replace(self.main, tested=self.sm424, extra=[]),
            "SubMitoPred-570, homology folds": submitopred,
            "SubMitoPred-570, random folds": replace(submitopred, random_folds=True),
        }.items():
            Figures(study.run(self.unscreened)).print_compartments(title)

    def ablation(self) -> None:
        model, off = self.recipe.model, 1e-6
        assert model.kind == "projected_svm"

        def changed(**settings: object) -> Recipe:
            uncalibrated = model.model_copy(update={"inner_folds": 0, **settings})
            return self.unscreened.model_copy(update={"model": uncalibrated})

        def without_pools(*pools: int) -> Recipe:
            return changed(pool_weights=[off if n in pools else weight for n, weight in enumerate(model.pool_weights)])

        def without_weights(**settings: object) -> Recipe:
            return changed(weighting=model.weighting.model_copy(update=settings))

        print_header("Without", "GCC")
        for title, recipe, only in (
            ("Any pool but the whole-protein mean", without_pools(1, 2, 3, 4), placed),
            ("The N-terminal pool", without_pools(1), placed),
            ("The highest and lowest running means", without_pools(3, 4), placed),
            ("Class balance", without_weights(class_balance=0), placed),
            ("Family and evidence weights", without_weights(family_balance=0, columns={}), placed),
            ("Proteins with GO labels", changed(), lambda label: placed(label) and label.columns["evidence"] != "go"),
        ):
            print_row(title, Figures(self.main.run(recipe, only)).interval("gcc"))

    def second(self) -> None:
        print_header("Proteins", "Second compartment", "Named", "Precision", "Recall")
        for title, tested in (
            ("M4-585", self.records("m4-585", self.benchmarks)),
            ("UniProt", self.records("uniprot")),
        ):
            study = self.study_of(tested)
            labels = [record.label.compartments for record in study.extra]
            frequencies = [sum(name in label for label in labels) for name in COMPARTMENTS]
            runs = study.run(self.unscreened)
            several = sum(len(case.label.compartments) > 1 for case in runs[0])
            for rule, least, guess in (
                ("The runner-up", SECOND_COMPARTMENT, None),
                ("The most frequent class, for the same proteins", SECOND_COMPARTMENT, frequencies),
                ("The most frequent class, for all", 0, frequencies),
            ):
                hits = list(second_calls(itertools.chain(*runs), least, guess))
                shares = (f"{share:.3f}" for share in (statistics.fmean(hits), sum(hits) / several / len(runs)))
                print_row(f"{title} ({several} of {len(tested)})", rule, round(len(hits) / len(runs)), *shares)

    def install(self) -> None:
        shutil.copy(self.main.model(self.recipe), "submito_tools/data/models/default.zip")


def second_calls(cases: Iterable[Case], least: float, guess: list[int] | None) -> Iterable[bool]:
    """For each protein whose runner-up reaches `least`: whether it is in both its first and its second call."""
    for case in cases:
        probabilities = case.prediction.probabilities
        first, runner_up = np.argsort(probabilities)[:-3:-1]
        if probabilities[runner_up] >= least:
            second = next(i for i in np.argsort(guess)[::-1] if i != first) if guess else runner_up
            yield {COMPARTMENTS[first], COMPARTMENTS[second]} <= set(case.label.compartments)


def at_false_positive_rate(cases: list[Case], rate: float) -> list[Case]:
    """A point on the ROC curve, for comparing methods. No threshold is taken from it."""
    negatives = [case.prediction.p_mitochondrial for case in cases if not case.label.mitochondrial]
    threshold = np.quantile(negatives, 1 - rate, method="higher")

    def called(case: Case) -> Case:
        call = case.prediction
        compartment = call.best_compartment if call.p_mitochondrial > threshold else "not_mitochondrial"
        return replace(case, prediction=replace(call, compartment=compartment or "", flags=()))

    return list(map(called, cases))


def main() -> None:
    parts = ("compartments", "screen", "harder", "ablation", "second", "install")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts, help="'install' replaces the shipped model")
    for option in ("--benchmarks", "--out"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--threads", type=int, default=min(2, available_cpus()), help="allow 7 GB for each")
    options = parser.parse_args()
    tables = Tables(options.out, options.benchmarks, options.threads)
    for part in options.parts:
        getattr(tables, part)()


if __name__ == "__main__":
    main()
