"""One package for each kind of model. Each has a `Scorer` in scoring.py and a `Trainer` in training.py.

They are imported only when needed, so that prediction never loads a training library.
"""

import importlib

from submito_tools.graphs.running import Device
from submito_tools.methods.interface import Parts, Scorer, Trainer, TrainingSet
from submito_tools.recipes.schema import Recipe

_PACKAGES = {"heads": "heads", "projected_svm": "svm", "pspcp_svm": "svm", "convolution": "convolution"}


def make_scorer(recipe: Recipe, classes: list[str], parts: Parts, device: Device = "cpu") -> Scorer:
    """What runs the trained parts of this recipe."""
    module = importlib.import_module(f"{__name__}.{_PACKAGES[recipe.model.kind]}.scoring")
    scorer: Scorer = module.Scorer(recipe, classes, parts, device)
    return scorer


def make_trainer(recipe: Recipe, data: TrainingSet) -> Trainer:
    """What fits the parts of this recipe."""
    module = importlib.import_module(f"{__name__}.{_PACKAGES[recipe.model.kind]}.training")
    trainer: Trainer = module.Trainer(recipe, data)
    return trainer
