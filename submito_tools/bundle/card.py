"""A model's card: what it is made of, what it was trained on, and how its decision is calibrated."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from submito_tools.methods.interface import Part
from submito_tools.recipes.schema import Recipe, Section
from submito_tools.records import COMPARTMENTS

FORMAT_VERSION = 3


class TrainingProtein(NamedTuple):
    """A line of the card's training list."""

    id: str
    checksum: str
    label: str


class Weights(Section):
    """The weight of each term of predict/terms.py. Without any, the head's probabilities are used as they are."""

    screen: dict[str, float] = {}
    compartments: dict[str, float] = {}


class Calibration(Section):
    """What `decide` was fitted to held-out proteins."""

    with_relatives: Weights
    sequence_alone: Weights
    # The probability that a protein's candidates add up to.
    candidate_mass: float = Field(gt=0, le=1)


def _is_compartment(name: str) -> str:
    if name not in COMPARTMENTS:
        raise ValueError(f"must be one of {', '.join(COMPARTMENTS)}")
    return name


class Card(Section):
    """The content of card.yaml."""

    format_version: int = FORMAT_VERSION
    recipe: Recipe
    classes: list[Annotated[str, AfterValidator(_is_compartment)]]
    # `default` borrows the screen of the default model that is installed.
    screen: Literal["own", "default", "none"]
    # The names of the archive's files in each role.
    parts: dict[Part, list[str]]
    calibration: Calibration | None = None
    seed: int
    versions: dict[str, str]
    # How the training profiles were made, if there were any.
    search: dict[str, Any] | None = None
    # What a grid search chose, for each graph.
    chosen: list[dict[str, int | float | str]] = []
    # Out-of-fold figures, if the model was trained with folds.
    validation: dict[str, float] = {}
    # A line of id, sequence checksum and label for each. As a YAML list it would take seconds to parse.
    training: str = Field(pattern=r"^(\S+ \S+ \S+\n)*$")

    def training_proteins(self) -> Iterator[TrainingProtein]:
        """In the order in which the graphs number them."""
        return (TrainingProtein(*line.split()) for line in self.training.splitlines())

    def training_checksums(self) -> set[str]:
        """The checksums alone, which every prediction needs."""
        return set(self.training.split()[1::3])
