"""Training the SVMs of a recipe: for the compartments, the screen and its first pass."""

from collections.abc import Sequence

import numpy as np

from submito_tools.features.descriptors import describe
from submito_tools.methods.examples import at_each_depth, compartment_examples, screen_examples, thin_families
from submito_tools.methods.interface import Fit, Part, Split, TrainingSet
from submito_tools.methods.svm.machine import fit_svm, validation_gcc
from submito_tools.recipes.schema import Recipe, grid_points


class Trainer:
    """See methods.interface.Trainer."""

    libraries = ("scikit-learn",)

    def __init__(self, recipe: Recipe, data: TrainingSet) -> None:
        assert recipe.model.kind == "projected_svm" or recipe.model.kind == "pspcp_svm"
        self._spec, self._grid, self._data = recipe.model, recipe.grid, data
        self._screen = recipe.screen if data.supports_screen(recipe) else None
        # Finding families needs MMseqs2, so it is left out where nothing uses them.
        weighting = self._spec.weighting
        by_family = self._spec.inner_folds or self._grid or self._screen or weighting.family_balance
        self._families = data.families if by_family or weighting.most_per_family else range(len(data.proteins))

    def fit(self, split: Split) -> Fit:
        """The SVMs that the labels allow."""
        fit = self._fit_compartments(split.training) if len(self._data.classes) > 1 else Fit()
        fit.parts |= self._fit_screen(split.training)
        return fit

    def fit_final(self, everyone: Sequence[int], fold_fits: Sequence[Fit]) -> Fit:
        """One fit to all proteins."""
        return self.fit(Split(everyone))

    def _fit_compartments(self, proteins: Sequence[int]) -> Fit:
        classes, seed = len(self._data.classes), self._data.seed
        examples = thin_families(compartment_examples(self._data, proteins, self._families), self._spec.weighting)
        best, *others = specs = grid_points(self._spec, self._grid)
        if others:
            best = max(specs, key=lambda spec: validation_gcc(spec, examples, classes, seed))
        depths = at_each_depth(self._data, examples)
        # A protein's copies share its weight.
        shared = best.model_copy(update={"cost": best.cost / len(depths)})
        graph = fit_svm(shared, [example for depth in depths for example in depth], classes, seed).graph
        return Fit({Part.COMPARTMENTS: [graph]}, [best.model_dump(include=set(self._grid))])

    def _fit_screen(self, proteins: Sequence[int]) -> dict[Part, list[bytes]]:
        data, screen = self._data, self._screen
        if not (screen and screen.model):
            return {}
        priors = np.array([1 - screen.prevalence, screen.prevalence])
        sides = screen_examples(data.labels, proteins, self._families, data.values.__getitem__)
        sides = thin_families(sides, screen.model.weighting)
        parts = {Part.SCREEN: [fit_svm(screen.model, sides, 2, data.seed, priors=priors).graph]}
        if screen.first_pass:
            spec = screen.first_pass.model
            sides = screen_examples(
                data.labels, proteins, self._families, lambda i: describe(data.proteins[i].sequence)
            )
            sides = thin_families(sides, spec.weighting)
            parts[Part.FIRST_PASS] = [fit_svm(spec, sides, 2, data.seed, priors=priors, explains=False).graph]
        return parts
