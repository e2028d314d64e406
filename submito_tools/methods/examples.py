"""What a classifier is fitted to, and how much each protein counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from submito_tools.errors import SubmitoError
from submito_tools.homology.folds import balanced_folds
from submito_tools.io.labels import Label
from submito_tools.io.tables import column_name
from submito_tools.methods.interface import TrainingSet
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Weighting
from submito_tools.records import Evidence

# A screen's two classes.
OTHER, MITOCHONDRIAL = 0, 1


@dataclass(frozen=True)
class Example:
    """A protein and one of its classes. A protein in two compartments is two examples that share its weight."""

    protein: int
    values: Array
    target: int
    family: int
    label: Label
    share: float = 1.0


def compartment_examples(data: TrainingSet, proteins: Iterable[int], families: Sequence[int]) -> list[Example]:
    """An example for each known compartment of each of these proteins."""
    examples = [
        Example(
            index, data.values[index], data.classes.index(name), families[index], label, 1 / len(label.compartments)
        )
        for index, label in ((index, data.labels[index]) for index in proteins)
        for name in label.compartments
        if name in data.classes
    ]
    if len({example.target for example in examples}) < 2:
        raise SubmitoError("a fold leaves only one compartment to train on; add proteins or use other folds")
    return examples


def at_each_depth(data: TrainingSet, examples: Sequence[Example]) -> list[Sequence[Example]]:
    """The examples, then the same with their values from each other database."""
    others = ([replace(e, values=values[e.protein]) for e in examples] for values in data.other_depths)
    return [examples, *others]


def screen_examples(
    labels: Sequence[Label], proteins: Iterable[int], families: Sequence[int], values: Callable[[int], Array]
) -> list[Example]:
    """An example for each of these proteins whose place is known."""
    located = [index for index in proteins if labels[index].located]
    examples = [Example(i, values(i), int(labels[i].mitochondrial), families[i], labels[i]) for i in located]
    if len({example.target for example in examples}) < 2:
        raise SubmitoError("a fold leaves the screen only one kind of protein; add proteins or use other folds")
    return examples


def thin_families(examples: Sequence[Example], weighting: Weighting) -> list[Example]:
    """Without the surplus of large families, which would cost time and teach nothing."""
    if weighting.most_per_family is None:
        return list(examples)
    ranks = {str(level): rank for rank, level in enumerate(Evidence)}
    taken: Counter[tuple[int, int]] = Counter()
    kept = []
    for example in sorted(examples, key=lambda example: ranks.get(example.label.evidence(), len(ranks))):
        taken[example.family, example.target] += 1
        if taken[example.family, example.target] <= weighting.most_per_family:
            kept.append(example)
    return kept


def weights(examples: Sequence[Example], weighting: Weighting) -> Array:
    """How much each example counts, with a mean of one."""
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
