"""A model is one zip: a YAML card and ONNX graphs. Opening it runs no code and reads no other file."""

import hashlib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml
from pydantic import Field

from submito_tools.bundle.vetting import check_graphs
from submito_tools.errors import SubmitoError
from submito_tools.io.arrays import check_version, open_archive, read_bytes
from submito_tools.io.files import FormatError, binary_output
from submito_tools.recipes import DATA_FOLDER, Recipe, Section, parse_yaml, validate

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 2**30
MAX_CARD_BYTES = 2**26
_CARD = "card.yaml"


class TrainingProtein(NamedTuple):
    id: str
    checksum: str
    label: str


class Card(Section):
    format_version: int = FORMAT_VERSION
    recipe: Recipe
    classes: list[Literal["outer_membrane", "inner_membrane", "intermembrane_space", "matrix"]]
    screen: Literal["own", "default", "none"]
    seed: int
    versions: dict[str, str]
    # How the training profiles were made, if there were any.
    search: dict[str, Any] | None = None
    # What a grid search chose, for each graph.
    chosen: list[dict[str, int | float | str]] = []
    # Out-of-fold figures, if the model was trained with folds.
    validation: dict[str, float] = {}
    # A line of id, sequence checksum and label for each. As a YAML list it would take a second to parse.
    training: str = Field(pattern=r"^(\S+ \S+ \S+\n)*$")

    def training_proteins(self) -> Iterator[TrainingProtein]:
        return (TrainingProtein(*line.split()) for line in self.training.splitlines())


@dataclass(frozen=True)
class Model:
    card: Card
    # Their probabilities are averaged. There is none if the model knows fewer than two compartments.
    compartment_graphs: list[bytes]
    screen_graph: bytes | None
    first_pass_graph: bytes | None = None

    @property
    def name(self) -> str:
        """The recipe's name and a checksum of the graphs, which identifies the model in every output."""
        digest = hashlib.sha256()
        for graph in (*self.compartment_graphs, self.screen_graph or b"", self.first_pass_graph or b""):
            digest.update(graph)
        return f"{self.card.recipe.name}:{digest.hexdigest()[:8]}"


class _CardDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def save_model(path: Path, model: Model) -> None:
    card = yaml.dump(model.card.model_dump(), Dumper=_CardDumper, sort_keys=False, allow_unicode=True)
    members = {_CARD: card.encode()}
    members |= {f"compartments-{number}.onnx": graph for number, graph in enumerate(model.compartment_graphs)}
    members |= {"screen.onnx": model.screen_graph} if model.screen_graph else {}
    members |= {"first-pass.onnx": model.first_pass_graph} if model.first_pass_graph else {}
    with binary_output(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            # ZipInfo has a fixed date, so the same training gives the same bytes. Weights do not compress.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED if name == _CARD else None)


def shipped_models() -> list[str]:
    return sorted(path.stem for path in (DATA_FOLDER / "models").glob("*.zip"))


def load_model(name_or_path: str) -> Model:
    path = DATA_FOLDER / "models" / f"{name_or_path}.zip" if name_or_path in shipped_models() else Path(name_or_path)
    if not path.exists():
        raise SubmitoError(f"{name_or_path} is neither a file nor a shipped model ({', '.join(shipped_models())})")
    with open_archive(path, "a model from mito-train", MAX_UNPACKED_BYTES) as archive:
        if archive.getinfo(_CARD).file_size > MAX_CARD_BYTES:
            raise FormatError(path, f"has a card larger than the limit of {MAX_CARD_BYTES // 2**20} MiB")
        settings = parse_yaml(read_bytes(archive, _CARD).decode(), path)
        check_version(path, settings["format_version"], FORMAT_VERSION)
        card = validate(Card, settings, path)
        graphs = [read_bytes(archive, name) for name in archive.namelist() if name.startswith("compartments-")]
        screen = read_bytes(archive, "screen.onnx") if card.screen == "own" else None
        has_first_pass = screen and card.recipe.screen and card.recipe.screen.first_pass
        first_pass = read_bytes(archive, "first-pass.onnx") if has_first_pass else None
        if bool(graphs) != (len(card.classes) > 1) or (card.screen != "none" and not card.recipe.screen):
            raise ValueError("its card does not match its graphs")
        check_graphs((*graphs, *filter(None, (screen, first_pass))))
        return Model(card, graphs, screen, first_pass)
