"""Training DeepMito: a network for each fold, and their mean as the model."""

from collections.abc import Sequence

import numpy as np

from submito_tools.confusion import confusion_matrix, gcc
from submito_tools.graphs.ensemble import Ensemble
from submito_tools.methods.convolution.fitting import fit_network
from submito_tools.methods.examples import at_each_depth, compartment_examples, family_folds, thin_families
from submito_tools.methods.interface import Fit, Part, Split, TrainingSet
from submito_tools.methods.keras_backend import limit_threads
from submito_tools.recipes.schema import Recipe, grid_points
from submito_tools.system import parallel_map


class Trainer:
    """See methods.interface.Trainer."""

    libraries = ("keras",)

    def __init__(self, recipe: Recipe, data: TrainingSet) -> None:
        assert recipe.model.kind == "convolution"
        self._spec, self._grid, self._data, self._families = recipe.model, recipe.grid, data, data.families
        limit_threads(data.threads)

    def fit(self, split: Split) -> Fit:
        """The network, of those on the grid, with the best GCC on the validation proteins."""
        data, classes, validation = self._data, len(self._data.classes), split.validation
        examples = thin_families(compartment_examples(data, split.training, self._families), self._spec.weighting)
        if not (self._grid or self._spec.patience):
            return Fit(
                {Part.COMPARTMENTS: [fit_network(self._spec, at_each_depth(data, examples), (), classes, data.seed)]}
            )
        if not any(example.protein in validation for example in examples):
            inner = family_folds(examples, 9, data.seed)
            validation = {example.protein for example, fold in zip(examples, inner, strict=True) if fold == 0}
        held = [example for example in examples if example.protein in validation]
        kept = [example for example in examples if example.protein not in validation]

        def merit(graph: bytes) -> float:
            network = Ensemble([graph])
            calls = [network.output(example.values, "probabilities", classes).argmax() for example in held]
            return float(np.nan_to_num(gcc(confusion_matrix([example.target for example in held], calls, classes))))

        specs = grid_points(self._spec, self._grid)
        tried = ((fit_network(spec, at_each_depth(data, kept), held, classes, data.seed), spec) for spec in specs)
        graph, best = max(tried, key=lambda pair: merit(pair[0]))
        return Fit({Part.COMPARTMENTS: [graph]}, [best.model_dump(include=set(self._grid))])

    def fit_final(self, everyone: Sequence[int], fold_fits: Sequence[Fit]) -> Fit:
        """As in DeepMito, the model is the ensemble of the cross-validation's networks."""
        if not fold_fits:
            examples = compartment_examples(self._data, everyone, self._families)
            inner = family_folds(examples, self._spec.ensemble, self._data.seed)
            parts = ({e.protein for e, f in zip(examples, inner, strict=True) if f == fold} for fold in set(inner))
            fold_fits = list(parallel_map(self.fit, [Split(everyone, part) for part in parts], self._data.threads))
        graphs = [graph for fit in fold_fits for graph in fit.parts[Part.COMPARTMENTS]]
        return Fit({Part.COMPARTMENTS: graphs}, [chosen for fit in fold_fits for chosen in fit.chosen])
