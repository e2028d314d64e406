"""Scoring with graphs that take a protein's features and give probabilities."""

import math
from collections.abc import Sequence
from functools import partial

from submito_tools.features.descriptors import describe
from submito_tools.features.extraction import Encoded, make_extractor
from submito_tools.graphs.ensemble import Ensemble
from submito_tools.graphs.running import Device
from submito_tools.methods.attribution import attribute
from submito_tools.methods.examples import MITOCHONDRIAL, OTHER
from submito_tools.methods.interface import Attribution, Part, Parts, Query, Reading
from submito_tools.recipes.schema import Recipe
from submito_tools.records import Scores


class Scorer:
    """See methods.interface.Scorer. The skim is the first pass, if the model has one."""

    def __init__(self, recipe: Recipe, classes: list[str], parts: Parts, device: Device) -> None:
        self._recipe, self._classes = recipe, classes
        self._extractor = make_extractor(recipe.features, device)
        self._first_pass, self._screen, self._compartments = (
            Ensemble(parts.get(part, ())) for part in (Part.FIRST_PASS, Part.SCREEN, Part.COMPARTMENTS)
        )
        self.explains = recipe.features.kind == "language_model" and bool(self._compartments)

    def clear_negative_below(self, threshold: float) -> float:
        """Lowering the screen's threshold asks for more recall, so the first pass gives way in proportion."""
        screen = self._recipe.screen
        if not (self._first_pass and screen and screen.first_pass and screen.threshold):
            return 0
        return min(screen.first_pass.threshold, screen.threshold) * min(1, threshold / screen.threshold)

    def skim(self, sequences: Sequence[str]) -> dict[str, Scores]:
        """The first pass's p_mitochondrial."""
        chances = (self._first_pass.output(describe(sequence), "probabilities", 2) for sequence in sequences)
        return {sequence: Scores(float(row[MITOCHONDRIAL])) for sequence, row in zip(sequences, chances, strict=True)}

    def glance(self, query: Query) -> Reading:
        """The screen proper, and the compartments, which read the same features."""
        encoded = (
            self._extractor.encode(query.sequence, query.profile) if query.values is None else Encoded(query.values)
        )
        values = encoded.values
        screen = self._screen.output(values, "probabilities", 2)[MITOCHONDRIAL] if self._screen else math.nan
        compartments = dict.fromkeys(self._classes, 1.0)
        if self._compartments:
            chances = self._compartments.output(values, "probabilities", len(self._classes))
            compartments = dict(zip(self._classes, chances.tolist(), strict=True))
        return Reading(Scores(float(screen), compartments), partial(self._attribute, encoded))

    def examine(self, query: Query, glance: Reading) -> Reading:
        """Nothing is left to read."""
        return glance

    def _attribute(self, encoded: Encoded, call: str) -> Attribution | None:
        """A compartment is explained by its SVM, and a rejection by the screen, unless that is borrowed."""
        features = self._recipe.features
        assert features.kind == "language_model"
        head, target = (
            (self._compartments, self._classes.index(call)) if call in self._classes else (self._screen, OTHER)
        )
        return attribute(head, encoded, features.pools, target, neighbours=True) if head else None
