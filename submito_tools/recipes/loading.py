"""Reading recipes and other YAML, within limits."""

from importlib import resources
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from submito_tools.console import log
from submito_tools.errors import SubmitoError
from submito_tools.io.files import FormatError, open_text
from submito_tools.recipes.schema import Recipe, Settings

MAX_RECIPE_CHARACTERS = 100_000
MAX_YAML_DEPTH = 20
MAX_YAML_ITEMS = 200_000
DATA_FOLDER = Path(str(resources.files("submito_tools") / "data"))


def shipped_recipes() -> list[str]:
    """The names that --recipe takes."""
    return sorted(path.stem for path in (DATA_FOLDER / "recipes").glob("*.yaml"))


def load_recipe(name_or_path: str) -> Recipe:
    """A shipped recipe or a user's file, with what it extends filled in."""
    path = Path(name_or_path)
    if name_or_path not in shipped_recipes() and not path.exists():
        raise SubmitoError(f"{name_or_path} is neither a file nor a shipped recipe ({', '.join(shipped_recipes())})")
    settings = _read_settings(name_or_path)
    if (base := settings.pop("extends", None)) is None:
        return validate(Recipe, settings, path)
    # Only shipped names, so that a stranger's recipe reads no other file.
    if base not in shipped_recipes():
        raise FormatError(path, f"'extends' must be one of {', '.join(shipped_recipes())}")
    if base == "default" and _changes_the_svm(settings):
        log.info("%s has settings of the recipe svm, so it extends that one and not default", path)
        base = "svm"
    return validate(Recipe, _overlay(_read_settings(base), {"name": f"{base}-custom"} | settings), path)


def _read_settings(name_or_path: str) -> dict[str, Any]:
    path = DATA_FOLDER / "recipes" / f"{name_or_path}.yaml" if name_or_path in shipped_recipes() else Path(name_or_path)
    with open_text(path) as stream:
        text = stream.read(MAX_RECIPE_CHARACTERS + 1)
    if len(text) > MAX_RECIPE_CHARACTERS:
        raise FormatError(path, f"is longer than a recipe's limit of {MAX_RECIPE_CHARACTERS:,} characters")
    return parse_yaml(text, path)


def _changes_the_svm(settings: dict[str, Any]) -> bool:
    """Whether the settings fit only the SVMs, which release 0.2.0 called `default`."""

    def fits(base: str) -> bool:
        try:
            Recipe.model_validate(_overlay(_read_settings(base), settings))
        except ValidationError:
            return False
        return True

    return not fits("default") and fits("svm")


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A section that changes its `kind` replaces the old one whole."""
    if changes.get("kind", base.get("kind")) != base.get("kind"):
        return changes
    nested = {
        k: _overlay(base[k], v) for k, v in changes.items() if isinstance(v, dict) and isinstance(base.get(k), dict)
    }
    return base | changes | nested


def parse_yaml(text: str, path: Path) -> dict[str, Any]:
    """A mapping of plain values, refused if it could take unbounded time or memory."""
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


def validate(schema: type[Settings], settings: object, path: Path) -> Settings:
    """The settings as the schema's object, or an error that names the first one at fault."""
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise FormatError(path, f"{'.'.join(map(str, first['loc'])) or 'settings'}: {first['msg']}") from None
