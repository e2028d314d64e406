"""What every kind of model offers to prediction and to cross-validation."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from submito_tools.features.extraction import Encoded
from submito_tools.io.labels import Label
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Recipe
from submito_tools.records import COMPARTMENTS, Protein, Relative, Scores


class Part(StrEnum):
    """The roles of a model's files. All but the reference are ONNX graphs, and several in one role are averaged."""

    COMPARTMENTS = "compartments"
    SCREEN = "screen"
    FIRST_PASS = "first_pass"
    SIGNAL = "signal"
    MEMBRANE = "membrane"
    REFERENCE = "reference"


Parts = Mapping[Part, Sequence[bytes]]


class Query(NamedTuple):
    """A sequence to score, with its profile or its stored features if the user gave them."""

    sequence: str
    profile: Array | None = None
    values: Array | None = None


class Attribution(NamedTuple):
    """The log-odds that each residue adds to a call, and the training proteins that look most alike to the model."""

    positions: Array
    evidence: Array
    # The line in the card's training list, and a cosine similarity; the most similar first.
    neighbours: Sequence[tuple[int, float]] = ()


class Reading(NamedTuple):
    """The scores so far, and a function from a call to its attribution, which holds on to the encoder's states."""

    scores: Scores
    attribute: Callable[[str], Attribution | None] | None = None
    # What a glance has computed and `examine` can reuse.
    encoded: Encoded | None = None


class Scorer(Protocol):
    """Reads one protein at a time, in steps of rising cost; threads may do so side by side."""

    explains: bool

    def clear_negative_below(self, threshold: float) -> float:
        """The p_mitochondrial under which the next step is not worth its time."""

    def skim(self, sequences: Sequence[str]) -> dict[str, Scores]:
        """A rough `glance`, for the sequences where it could stand in for one. Only a clear negative keeps it."""

    def glance(self, query: Query) -> Reading:
        """At least the screen and the signal."""

    def examine(self, query: Query, glance: Reading) -> Reading:
        """The rest, with the compartments. It leaves the screen and the signal as they are."""


@dataclass(frozen=True)
class TrainingSet:
    """Every protein of a run. A trainer may look at all sequences, but only at the labels of a Split's `training`."""

    proteins: Sequence[Protein]
    values: Sequence[Array]
    labels: Sequence[Label]
    seed: int
    threads: int
    # The same proteins' values from other databases. They are trained on, and never tested.
    other_depths: Sequence[Sequence[Array]] = ()

    @cached_property
    def classes(self) -> list[str]:
        """The compartments that occur."""
        return [name for name in COMPARTMENTS if any(name in label.compartments for label in self.labels)]

    @cached_property
    def families(self) -> list[int]:
        """Relatives stay together wherever training data is split again. Labels play no part in finding them."""
        from submito_tools.homology.searches import families

        return families([protein.sequence for protein in self.proteins], self.threads)

    @cached_property
    def sides(self) -> tuple[int, int]:
        """The numbers of mitochondrial and of other proteins."""
        mitochondrial = sum(label.mitochondrial for label in self.labels)
        return mitochondrial, sum(label.located for label in self.labels) - mitochondrial

    def supports_screen(self, recipe: Recipe) -> bool:
        """Whether the recipe has a screen to train, and enough proteins on both sides for it."""
        return recipe.screen is not None and recipe.has_own_screen and min(self.sides) >= recipe.screen.least_proteins


@dataclass(frozen=True)
class Split:
    """The proteins of one fit, by their positions in the TrainingSet."""

    training: Sequence[int]
    # Those of them that decide when to stop, for a model that has such a step. If empty, it picks its own.
    validation: Collection[int] = ()
    # If given, the signal and membrane heads are trained on these alone, once for all splits that name the same.
    shared: tuple[int, ...] | None = None


class HeldOut(NamedTuple):
    """A training protein as it was seen by heads, and in a reference, that lacked it."""

    sequence: str
    scores: Scores
    relatives: Sequence[Relative]
    label: Label
    family: int


@dataclass
class Fit:
    """The result of training."""

    parts: dict[Part, list[bytes]] = field(default_factory=dict)
    # What a grid search chose, for each compartment graph.
    chosen: list[dict[str, Any]] = field(default_factory=list)
    # What the decision is calibrated on. Without any, the scores are used as they are.
    held_out: Sequence[HeldOut] = ()


class Trainer(Protocol):
    """Fits one recipe to parts of one TrainingSet; threads may do so side by side."""

    # Their versions go into the card.
    libraries: Sequence[str]

    def fit(self, split: Split) -> Fit:
        """The model of one fold."""

    def fit_final(self, everyone: Sequence[int], fold_fits: Sequence[Fit]) -> Fit:
        """The model to keep. `fold_fits` are those of a complete cross-validation with validation folds, if any."""
