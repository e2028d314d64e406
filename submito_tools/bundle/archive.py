"""A model is one zip: a card, ONNX graphs and a reference. Opening it runs no code and reads no other file."""

import hashlib
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml

from submito_tools.bundle.card import FORMAT_VERSION, Card
from submito_tools.bundle.migration import migrate
from submito_tools.bundle.vetting import check_graphs
from submito_tools.errors import SubmitoError
from submito_tools.homology.reference import Reference
from submito_tools.io.arrays import check_version, open_archive, read_bytes
from submito_tools.io.files import FormatError, binary_output
from submito_tools.methods.interface import Part, Parts
from submito_tools.recipes.loading import DATA_FOLDER, parse_yaml, shipped_recipes, validate

MAX_UNPACKED_BYTES = 2**30
MAX_CARD_BYTES = 2**26
_CARD = "card.yaml"


@dataclass(frozen=True)
class Model:
    """A card, and the files that it names; the reference is parsed."""

    card: Card
    parts: Parts
    reference: Reference | None
    # What the `model` column shows: a title, and a checksum of the whole file.
    title: str
    checksum: str

    @classmethod
    def from_files(cls, card: Card, parts: Parts, checksum: str, *, shipped: bool = False) -> Self:
        """Only a shipped model may go by a shipped name."""
        name = card.recipe.name
        title = f"{name}-custom" if name in shipped_recipes() and not shipped else name
        reference = Reference.from_bytes(parts[Part.REFERENCE][0]) if Part.REFERENCE in parts else None
        graphs: Parts = {part: files for part, files in parts.items() if part != Part.REFERENCE}
        return cls(card, graphs, reference, title, checksum)

    def name_with(self, lender: "Model | None") -> str:
        """The name of everything that makes a call: this model, and the one whose screen it borrows."""
        checksum = _checksum(self.checksum.encode(), lender.checksum.encode()) if lender else self.checksum
        return f"{self.title}:{checksum}"


def _checksum(*contents: bytes) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:8]


class _CardDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def file_names(parts: Parts) -> dict[Part, list[str]]:
    """The card's `parts` for these files."""
    return {
        part: [f"{part}-{number}.{'tsv' if part == Part.REFERENCE else 'onnx'}" for number in range(len(files))]
        for part, files in parts.items()
    }


def save_model(path: Path, card: Card, parts: Parts) -> None:
    """Write the archive; the same model always gives the same bytes."""
    text = yaml.dump(card.model_dump(mode="json"), Dumper=_CardDumper, sort_keys=False, allow_unicode=True)
    files = {_CARD: text.encode()}
    for part, names in card.parts.items():
        files.update(zip(names, parts[part], strict=True))
    with binary_output(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            # ZipInfo has a fixed date. Weights do not compress.
            archive.writestr(zipfile.ZipInfo(name), content, None if name.endswith(".onnx") else zipfile.ZIP_DEFLATED)


def shipped_models() -> list[str]:
    """The names that --model takes."""
    return sorted(path.stem for path in (DATA_FOLDER / "models").glob("*.zip"))


def load_model(name_or_path: str) -> Model:
    """A shipped model or a user's file, of any release, checked before anything in it runs."""
    shipped = name_or_path in shipped_models()
    path = DATA_FOLDER / "models" / f"{name_or_path}.zip" if shipped else Path(name_or_path)
    if not path.exists():
        raise SubmitoError(f"{name_or_path} is neither a file nor a shipped model ({', '.join(shipped_models())})")
    with open_archive(path, "a model from mito-train", MAX_UNPACKED_BYTES) as archive:
        if archive.getinfo(_CARD).file_size > MAX_CARD_BYTES:
            raise FormatError(path, f"has a card larger than the limit of {MAX_CARD_BYTES // 2**20} MiB")
        text = read_bytes(archive, _CARD)
        settings = parse_yaml(text.decode(), path)
        check_version(path, settings["format_version"], FORMAT_VERSION)
        card = validate(Card, migrate(settings, archive.namelist()), path)
        _check_parts(card)
        parts = {part: [read_bytes(archive, name) for name in names] for part, names in card.parts.items()}
        checksum = _checksum(text, *(content for files in parts.values() for content in files))
        model = Model.from_files(card, parts, checksum, shipped=shipped)
        check_graphs(graph for graphs in model.parts.values() for graph in graphs)
        return model


def _check_parts(card: Card) -> None:
    names = [name for files in card.parts.values() for name in files]
    agreements = (
        # A file that is named many times would get round the limit on size.
        len(set(names)) == len(names) and all(card.parts.values()),
        (Part.COMPARTMENTS in card.parts) == (len(card.classes) > 1),
        (Part.SCREEN in card.parts) == (card.screen == "own"),
        card.screen == "none" or card.recipe.screen,
    )
    if not all(agreements):
        raise ValueError("its card does not match its graphs")
