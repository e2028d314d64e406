"""What a recipe may say. docs/training.md lists the settings."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, model_validator

from submito_tools.records import PREVALENCE

MAX_GRID_POINTS = 100_000
_ENCODER_RESIDUES = 1022
Settings = TypeVar("Settings", bound=BaseModel)
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """A group of settings that refuses unknown names."""

    # Deferred, because prediction's start-up time is mostly imports.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Pool(Section):
    """A summary of the residues `start:stop`, counted as in a Python slice."""

    start: int | None = None
    stop: int | None = None
    reduce: Literal["mean", "max", "min"] = "mean"
    # `max` and `min` pick the most extreme running mean of this many residues.
    window: int = Field(1, ge=1)


Pools = Annotated[list[Pool], Field(min_length=1, max_length=32)]


class Needs(NamedTuple):
    """What a job must be given besides its proteins."""

    profiles: bool = False
    weights: bool = False


class EncoderFeatures(Section):
    """Which of ESM-2's layers are used, and how much of a long protein's two ends they read."""

    layers: list[Annotated[int, Field(ge=1, le=6)]] = Field(min_length=1, max_length=6)
    first_residues: int = Field(ge=1)
    last_residues: int = Field(ge=1)
    needs: ClassVar[Needs] = Needs(weights=True)

    @model_validator(mode="after")
    def _fits_the_encoder(self) -> Self:
        if self.first_residues + self.last_residues > _ENCODER_RESIDUES:
            raise ValueError(f"ESM-2 reads at most {_ENCODER_RESIDUES} residues")
        return self


class LanguageModelFeatures(EncoderFeatures):
    """The states of the two ends, pooled into one vector."""

    kind: Literal["language_model"]
    pools: Pools


class StateFeatures(EncoderFeatures):
    """The states themselves: of the two ends at first, then of the whole protein in overlapping windows."""

    kind: Literal["states"]
    window: int = Field(ge=128, le=_ENCODER_RESIDUES)
    pools: Pools


class ResidueFeatures(Section):
    """DeepMito's encodings, with a row for each residue."""

    kind: Literal["residues"]
    encodings: list[Literal["seq", "prop", "pssm"]] = Field(min_length=1, max_length=3)

    @property
    def needs(self) -> Needs:
        return Needs(profiles="pssm" in self.encodings)


class PspcpFeatures(Section):
    """SubMito-PSPCP's composition and correlations."""

    kind: Literal["pspcp"]
    profiles: bool = True
    max_lag: int = Field(20, ge=1, le=100)

    @property
    def needs(self) -> Needs:
        return Needs(profiles=self.profiles)


Features = Annotated[
    LanguageModelFeatures | StateFeatures | ResidueFeatures | PspcpFeatures, Field(discriminator="kind")
]


class Weighting(Section):
    """How much each training protein counts. The exponents run from 0 (no correction) to 1 (full)."""

    class_balance: Share = 0
    family_balance: Share = 0
    # Of one family and class, only this many are trained on, those with the best evidence first.
    most_per_family: int | None = Field(default=None, ge=1)
    # Label column, then value, then factor. `*` stands for any other value that is not empty.
    columns: dict[str, dict[str, PositiveFloat]] = {}
    # The same, but only for mitochondrial proteins.
    mitochondrial_columns: dict[str, dict[str, PositiveFloat]] = {}


class SupportVectors(Section):
    """The settings of any support-vector machine (SVM) with an RBF kernel."""

    cost: PositiveFloat
    gamma: PositiveFloat
    weighting: Weighting = Weighting()
    # Probabilities are fitted on these inner folds; 0 leaves them uncalibrated.
    inner_folds: int = Field(5, ge=0, le=20)


class ProjectedSvm(SupportVectors):
    """Standardize, project on principal components, then an RBF SVM. `gamma` is relative to the data's spread."""

    kind: Literal["projected_svm"]
    components: int = Field(ge=1, le=2048)
    pool_weights: list[PositiveFloat] = Field([1.0], min_length=1)

    def check_features(self, features: Features) -> None:
        """ValueError unless the model can be trained on these."""
        if features.kind not in ("language_model", "pspcp"):
            raise ValueError("the model 'projected_svm' needs the features 'language_model' or 'pspcp'")
        self.check_pools(len(features.pools) if features.kind == "language_model" else 1)

    def check_pools(self, pools: int) -> None:
        """ValueError unless the weights suit this many pools."""
        if len(self.pool_weights) not in (1, pools):
            raise ValueError(f"pool_weights needs one weight for each of the {pools} pools")


class PspcpSvm(SupportVectors):
    """SubMito-PSPCP's SVM; `weight` and `lags` are the paper's w and lambda."""

    kind: Literal["pspcp_svm"]
    weight: PositiveFloat
    lags: int = Field(ge=1)

    def check_features(self, features: Features) -> None:
        """ValueError unless the model can be trained on these."""
        if features.kind != "pspcp" or self.lags > features.max_lag:
            raise ValueError("the model 'pspcp_svm' needs the features 'pspcp', with max_lag at least its lags")


Svm = ProjectedSvm | PspcpSvm


class Convolution(Section):
    """DeepMito's network."""

    kind: Literal["convolution"]
    filters: int = Field(ge=1, le=4096)
    width: int = Field(ge=1, le=255)
    hidden_units: int = Field(ge=1, le=4096)
    optimizer: Literal["sgd", "adam"] = "sgd"
    learning_rate: PositiveFloat
    momentum: Share = 0.0
    batch_size: int = Field(ge=1)
    max_epochs: int = Field(ge=1)
    # None runs every epoch, with a learning rate that falls to zero, and sets no proteins aside to validate on.
    patience: int | None = Field(ge=1)
    # The share of the pooled values that is dropped, and of the proteins that lose a stretch, in each step.
    dropout: float = Field(0, ge=0, lt=1)
    deletions: Share = 0
    # The size of the filters' first weights, as a multiple of Glorot's.
    initial_scale: PositiveFloat = 1
    weighting: Weighting = Weighting()
    # Networks averaged in a model that is trained without folds.
    ensemble: int = Field(10, ge=2, le=20)

    def check_features(self, features: Features) -> None:
        """ValueError unless the model can be trained on these."""
        if features.kind != "residues":
            raise ValueError("the model 'convolution' and the features 'residues' only go together")


class Schedule(Section):
    """How a Keras head is trained."""

    # As many proteins are drawn as this many passes would take, within the two limits on steps.
    epochs: PositiveFloat
    least_steps: int = Field(100, ge=1)
    most_steps: int = Field(ge=1)
    batch_size: int = Field(ge=1, le=4096)
    learning_rate: PositiveFloat
    weight_decay: float = Field(ge=0)
    dropout: float = Field(ge=0, lt=1)
    weighting: Weighting = Weighting()

    def steps(self, examples: int) -> int:
        """The number of batches for a training set of this size."""
        return min(self.most_steps, max(self.least_steps, round(self.epochs * examples / self.batch_size)))


class ResidueNetwork(Schedule):
    """A head on each residue's state: a projection to `channels`, then a convolution for each of `widths`."""

    channels: int = Field(ge=1, le=512)
    widths: list[Literal[1, 3, 5, 7, 9, 11, 13, 15]] = Field(min_length=1, max_length=8)


class PooledNetwork(Schedule):
    """A head with one hidden layer, on pooled states and sequence descriptors."""

    hidden_units: int = Field(ge=1, le=2048)


class Decoys(Section):
    """The shares of the training proteins of which an altered copy is made."""

    # Both are trained on as non-mitochondrial.
    shuffled: Share = 0
    without_presequence: Share = 0
    # These keep their label, and teach the decision what to do without an N terminus.
    fragments: Share = 0


class Heads(Section):
    """Small heads on the frozen encoder, and the training proteins as a reference of relatives."""

    kind: Literal["heads"]
    # Each network is the mean of this many. Those of the screen and the signal each leave out one part of the proteins.
    members: int = Field(ge=2, le=10)
    signal: ResidueNetwork | None
    membrane: ResidueNetwork | None
    screen: PooledNetwork
    compartments: ProjectedSvm
    decoys: Decoys = Decoys()

    def check_features(self, features: Features) -> None:
        """ValueError unless the model can be trained on these."""
        if features.kind != "states":
            raise ValueError("the model 'heads' and the features 'states' only go together")
        self.compartments.check_pools(len(features.pools))


Classifier = Annotated[ProjectedSvm | PspcpSvm | Convolution | Heads, Field(discriminator="kind")]


class FirstPass(Section):
    """An SVM on cheap sequence descriptors. A protein below its threshold is a clear negative and goes no further."""

    model: ProjectedSvm
    threshold: Share

    @model_validator(mode="after")
    def _has_no_pools(self) -> Self:
        if len(self.model.pool_weights) > 1:
            raise ValueError("the first pass has no pools to weight")
        return self


class Screen(Section):
    """Whether a protein is mitochondrial at all."""

    # The model 'heads' has a screen of its own. For any other, None borrows the default model's, and its threshold.
    model: Annotated[Svm, Field(discriminator="kind")] | None = None
    # p_mitochondrial is calibrated for proteomes with this share of mitochondrial proteins.
    prevalence: float = Field(default=PREVALENCE, gt=0, lt=1)
    threshold: Share = 0.5
    first_pass: FirstPass | None = None
    # With fewer mitochondrial or other proteins than this, the default model's screen is borrowed.
    least_proteins: int = Field(default=30, ge=4)


class Recipe(Section):
    """The features, the model, and how it is trained."""

    name: str = Field(pattern=r"^[\w.+-]{1,60}$")
    features: Features
    model: Classifier
    screen: Screen | None = None
    # A call with a lower confidence than this is flagged `uncertain`.
    uncertain_below: Share = 0
    # Settings of `model` and the values to try; the best on validation data is used.
    grid: dict[str, Annotated[list[int | float | str], Field(min_length=1)]] = {}

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if math.prod(map(len, self.grid.values())) > MAX_GRID_POINTS:
            raise ValueError(f"the grid has more than {MAX_GRID_POINTS:,} points")
        screen = self.screen or Screen()
        if self.model.kind == "heads" and (self.grid or screen.model or screen.first_pass):
            raise ValueError("the model 'heads' takes no grid, screen.model or screen.first_pass")
        for model in filter(None, (*grid_points(self.model, self.grid), screen.model)):
            model.check_features(self.features)
        return self

    @property
    def has_own_screen(self) -> bool:
        """Whether training is to fit a screen, given enough labels."""
        return self.screen is not None and (self.screen.model is not None or self.model.kind == "heads")


def grid_points(model: Settings, grid: Mapping[str, Sequence[object]]) -> list[Settings]:
    """The model at each point of the grid."""
    points = (dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values()))
    return [type(model).model_validate(model.model_dump() | point) for point in points]
