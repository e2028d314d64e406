"""What a classifier is fitted to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from submito_tools.homology.folds import balanced_folds
from submito_tools.io.labels import Label
from submito_tools.io.tables import column_name
from submito_tools.numeric import Array
from submito_tools.recipes import Weighting


@dataclass(frozen=True)
class Example:
    """A protein and one of its classes. A protein in two compartments is two examples that share its weight."""

    protein: int
    values: Array
    target: int
    family: int
    label: Label
    share: float = 1.0


def weights(examples: Sequence[Example], weighting: Weighting) -> Array:
    """With a mean of one."""
    family_sizes = Counter((example.family, example.target) for example in examples)
    result = np.array([e.share / family_sizes[e.family, e.target] ** weighting.family_balance for e in examples])
    mitochondrial = np.array([example.label.mitochondrial for example in examples])
    for columns, applies in ((weighting.columns, True), (weighting.mitochondrial_columns, mitochondrial)):
        for column, factors in columns.items():
            name = column_name(column)
            cells = (example.label.columns.get(name, "") for example in examples)
            result *= np.where(applies, [factors.get(cell, factors.get("*", 1)) if cell else 1 for cell in cells], 1)
    targets = [example.target for example in examples]
    result /= np.bincount(targets, result)[targets] ** weighting.class_balance
    normalized: Array = result / result.mean()
    return normalized


def family_folds(examples: Sequence[Example], count: int, seed: int) -> Array:
    """A fold for each example, with relatives kept together; fewer folds if there are few families."""
    families = [example.family for example in examples]
    classes = [str(example.target) for example in examples]
    return np.array(balanced_folds(families, classes, max(2, min(count, len(set(families)))), seed))
