"""Recipes: one YAML file names the features, the model and how it is trained."""

import itertools
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError, model_validator

from submito_tools.errors import SubmitoError
from submito_tools.io.files import FormatError, open_text

MAX_RECIPE_CHARACTERS = 100_000
MAX_YAML_DEPTH = 20
MAX_YAML_ITEMS = 200_000
MAX_GRID_POINTS = 100_000
DATA_FOLDER = Path(str(resources.files("submito_tools") / "data"))
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    # Deferred, because prediction's start-up time is mostly imports.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Pool(Section):
    """A summary of the residues `start:stop`, counted as in a Python slice."""

    start: int | None = None
    stop: int | None = None
    reduce: Literal["mean", "max", "min"] = "mean"
    # `max` and `min` pick the most extreme running mean of this many residues.
    window: int = Field(1, ge=1)


class LanguageModelFeatures(Section):
    kind: Literal["language_model"]
    layers: list[Annotated[int, Field(ge=1, le=6)]] = Field(min_length=1, max_length=6)
    # A longer protein is cut down to its two ends.
    first_residues: int = Field(ge=1)
    last_residues: int = Field(ge=1)
    pools: list[Pool] = Field(min_length=1, max_length=32)

    @model_validator(mode="after")
    def _fits_the_encoder(self) -> Self:
        if self.first_residues + self.last_residues > 1022:
            raise ValueError("ESM-2 reads at most 1022 residues")
        return self


class ResidueFeatures(Section):
    kind: Literal["residues"]
    encodings: list[Literal["seq", "prop", "pssm"]] = Field(min_length=1, max_length=3)


class PspcpFeatures(Section):
    kind: Literal["pspcp"]
    profiles: bool = True
    max_lag: int = Field(20, ge=1, le=100)


Features = Annotated[LanguageModelFeatures | ResidueFeatures | PspcpFeatures, Field(discriminator="kind")]


def needs_profiles(features: Features) -> bool:
    if isinstance(features, ResidueFeatures):
        return "pssm" in features.encodings
    return isinstance(features, PspcpFeatures) and features.profiles


class Weighting(Section):
    """How much each training protein counts. The exponents run from 0 (no correction) to 1 (full)."""

    class_balance: Share = 0
    family_balance: Share = 0
    # Label column, then value, then factor. `*` stands for any other value that is not empty.
    columns: dict[str, dict[str, PositiveFloat]] = {}
    # The same, but only for mitochondrial proteins.
    mitochondrial_columns: dict[str, dict[str, PositiveFloat]] = {}


class SupportVectors(Section):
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


class PspcpSvm(SupportVectors):
    kind: Literal["pspcp_svm"]
    weight: PositiveFloat
    lags: int = Field(ge=1)


class Convolution(Section):
    kind: Literal["convolution"]
    filters: int = Field(ge=1, le=4096)
    width: int = Field(ge=1, le=255)
    hidden_units: int = Field(ge=1, le=4096)
    optimizer: Literal["sgd", "adam"] = "sgd"
    learning_rate: PositiveFloat
    momentum: Share = 0.0
    batch_size: int = Field(ge=1)
    max_epochs: int = Field(ge=1)
    patience: int = Field(ge=1)
    weighting: Weighting = Weighting()
    # Networks averaged in a model that is trained without folds.
    ensemble: int = Field(10, ge=2, le=20)


Classifier = Annotated[ProjectedSvm | PspcpSvm | Convolution, Field(discriminator="kind")]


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
    # None borrows the default model's screen, and its threshold.
    model: Annotated[ProjectedSvm | PspcpSvm, Field(discriminator="kind")] | None = None
    # p_mitochondrial is calibrated for proteomes with this share of mitochondrial proteins.
    prevalence: float = Field(0.13, gt=0, lt=1)
    threshold: Share = 0.5
    first_pass: FirstPass | None = None

    def clear_negative_below(self, threshold: float) -> float:
        """Lowering the screen's threshold asks for more recall, so the first pass gives way in proportion."""
        if not (self.first_pass and self.threshold):
            return 0
        return min(self.first_pass.threshold, self.threshold) * min(1, threshold / self.threshold)


class Recipe(Section):
    name: str = Field(pattern=r"^[\w.+-]{1,60}$")
    features: Features
    model: Classifier
    screen: Screen | None = None
    # A compartment with a lower probability than this is flagged `uncertain`.
    uncertain_below: Share = 0
    # Settings of `model` and the values to try; the best on validation data is used.
    grid: dict[str, Annotated[list[int | float | str], Field(min_length=1)]] = {}

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        points = 1
        for values in self.grid.values():
            points *= len(values)
        if points > MAX_GRID_POINTS:
            raise ValueError(f"the grid has more than {MAX_GRID_POINTS:,} points")
        for model in (
            *self.candidates(),
            *([self.screen.model] if self.screen and self.screen.model else []),
        ):
            _check_pair(self.features, model)
        return self

    def candidates(self) -> list[Classifier]:
        """The model at each point of the grid."""
        points = (dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values()))
        return [type(self.model).model_validate(self.model.model_dump() | point) for point in points]


def _check_pair(features: Features, model: Classifier) -> None:
    if isinstance(model, Convolution) != isinstance(features, ResidueFeatures):
        raise ValueError("the model 'convolution' and the features 'residues' only go together")
    if isinstance(model, PspcpSvm) and not (isinstance(features, PspcpFeatures) and model.lags <= features.max_lag):
        raise ValueError("the model 'pspcp_svm' needs the features 'pspcp', with max_lag at least its lags")
    pools = len(features.pools) if isinstance(features, LanguageModelFeatures) else 1
    if isinstance(model, ProjectedSvm) and len(model.pool_weights) not in (1, pools):
        raise ValueError(f"pool_weights needs one weight for each of the {pools} pools")


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in (DATA_FOLDER / "recipes").glob("*.yaml"))


def load_recipe(name_or_path: str) -> Recipe:
    path = Path(name_or_path)
    if name_or_path not in shipped_recipes() and not path.exists():
        raise SubmitoError(f"{name_or_path} is neither a file nor a shipped recipe ({', '.join(shipped_recipes())})")
    return validate(Recipe, _read_recipe(name_or_path), path)


def _read_recipe(name_or_path: str) -> dict[str, Any]:
    path = DATA_FOLDER / "recipes" / f"{name_or_path}.yaml" if name_or_path in shipped_recipes() else Path(name_or_path)
    with open_text(path) as stream:
        text = stream.read(MAX_RECIPE_CHARACTERS + 1)
    if len(text) > MAX_RECIPE_CHARACTERS:
        raise FormatError(path, f"is longer than a recipe's limit of {MAX_RECIPE_CHARACTERS:,} characters")
    settings = parse_yaml(text, path)
    if (base := settings.pop("extends", None)) is None:
        return settings
    # Only shipped names, so that a stranger's recipe reads no other file.
    if base not in shipped_recipes():
        raise FormatError(path, f"'extends' must be one of {', '.join(shipped_recipes())}")
    return _overlay(_read_recipe(base), {"name": f"{base}-custom"} | settings)


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A section that changes its `kind` replaces the old one whole."""
    if changes.get("kind", base.get("kind")) != base.get("kind"):
        return changes
    nested = {
        k: _overlay(base[k], v) for k, v in changes.items() if isinstance(v, dict) and isinstance(base.get(k), dict)
    }
    return base | changes | nested


def parse_yaml(text: str, path: Path) -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    depth = 0
    try:
        for count, event in enumerate(yaml.parse(text, loader)):
            if count > MAX_YAML_ITEMS:
                raise FormatError(path, f"YAML may hold at most {MAX_YAML_ITEMS:,} items")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH or isinstance(event, yaml.AliasEvent):
                raise FormatError(path, f"YAML may nest {MAX_YAML_DEPTH} levels deep and may not use aliases")
        document = yaml.load(text, loader)
    except (yaml.YAMLError, ValueError) as error:
        raise FormatError(path, f"is not valid YAML: {' '.join(str(error).split())[:200]}") from None
    if not isinstance(document, dict):
        raise FormatError(path, "is not a YAML mapping of settings")
    return document


Schema = TypeVar("Schema", bound=BaseModel)


def validate(schema: type[Schema], settings: object, path: Path) -> Schema:
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise FormatError(path, f"{'.'.join(map(str, first['loc'])) or 'settings'}: {first['msg']}") from None
