"""The steps of the published methods' experiments, run with the suite's executables. Each finished step is kept."""

import itertools
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import text_output
from submito_tools.recipes.loading import load_recipe, shipped_recipes

RECIPES = Path(__file__).parent / "recipes"
TRAINED_ON = {"deepmito": "sm424-18", "pspcp": "sml3-983"}


class Search(NamedTuple):
    """How profiles are made: from every `step`th sequence of the database, beginning at `start`."""

    name: str
    method: str = "fast"
    step: int = 1
    start: int = 0


FAST = Search("fast")
EXACT = Search("exact", "exact")
# The shipped models also train on these. In so small a database, the exact search is the cheaper one.
OTHER_DEPTHS = (Search("tenth", step=10), Search("hundredth", "exact", step=100))
# It shares no entry with those two.
UNSEEN_TENTH = Search("unseen-tenth", step=10, start=5)


def recipe_argument(recipe: str) -> str:
    return recipe if recipe in shipped_recipes() else str(RECIPES / f"{recipe}.yaml")


class Run(NamedTuple):
    """A cross-validation's files. Only a shipped recipe has the model."""

    metrics: Path
    predictions: Path
    folds: Path
    model: Path


class Experiments:
    def __init__(self, data: Path, database: Path, folder: Path) -> None:
        self.data, self._database, self.folder = data, database, folder

    def make(self, file_name: str, tool: str, *arguments: object, flag: str = "-o") -> Path:
        output = self.folder / file_name
        if not output.exists():
            print(f"mito-{tool}", *arguments, flag, output, file=sys.stderr)
            subprocess.run([f"mito-{tool}", *map(str, arguments), flag, output], check=True)
        return output

    def fasta(self, proteins: str) -> Path:
        return (self.folder if proteins == "human" else self.data / "benchmarks") / f"{proteins}.fasta"

    def labels(self, proteins: str) -> Path:
        return self.fasta(proteins).with_suffix(".tsv")

    def database(self, search: Search) -> Path:
        if search.step == 1:
            return self._database
        part = self.folder / f"{search.name}.fasta"
        if not part.exists():
            with text_output(part) as stream:
                write_fasta(stream, itertools.islice(Fasta(self._database), search.start, None, search.step))
        return part

    def profiles(self, proteins: str, search: Search) -> Path:
        options = ("--db", self.database(search), "--search", search.method)
        return self.make(f"{proteins}.{search.name}.npz", "pssm", self.fasta(proteins), *options)

    def features(self, proteins: str, recipe: str, search: Search) -> Path:
        argument = recipe_argument(recipe)
        pssm = ("--pssm", self.profiles(proteins, search)) if load_recipe(argument).features.needs.profiles else ()
        name = f"{proteins}.{recipe}.{search.name}.npz"
        return self.make(name, "features", self.fasta(proteins), "--recipe", argument, *pssm)

    def cross_validate(
        self,
        proteins: str,
        recipe: str,
        method: str = "homology",
        count: int = 10,
        *,
        search: Search = FAST,
        seed: int = 0,
        several_depths: bool = False,
    ) -> Run:
        """The seed sets both the folds and the training."""
        labels, split = ("--labels", self.labels(proteins)), f"{method}{count}.{seed}"
        options = (*labels, "--method", method, "-k", count, "--seed", seed)
        folds = self.make(f"{proteins}.{split}.folds.tsv", "cluster-cv", self.fasta(proteins), *options)
        name = f"{proteins}.{recipe}.{search.name}{'+depths' * several_depths}.{split}"
        model = self.folder / f"{name}.zip"
        training = [self.features(proteins, recipe, search), *labels, "--folds", folds, "--seed", seed]
        if several_depths:
            training += ["--other-depths", *(self.features(proteins, recipe, depth) for depth in OTHER_DEPTHS)]
        if recipe in shipped_recipes():
            training += ["-o", model]
        predictions = self.make(f"{name}.oof.tsv", "train", *training, flag="--oof")
        return Run(self.evaluate(predictions, *labels, "--folds", folds), predictions, folds, model)

    def shipped(self, recipe: str) -> Run:
        """The run that gives the shipped model."""
        return self.cross_validate(TRAINED_ON[recipe], recipe, several_depths=True)

    def predict(self, proteins: str, model: Path, search: Search) -> Path:
        options = ("--model", model, "--pssm", self.profiles(proteins, search), "--assume-mitochondrial")
        return self.make(f"{model.stem}.on.{proteins}.{search.name}.tsv", "predict", self.fasta(proteins), *options)

    def evaluate(self, predictions: Path, *options: object) -> Path:
        return self.make(f"{predictions.stem}.metrics.tsv", "eval", predictions, *options)
