"""Bringing the cards of earlier releases up to today's format, once, as they are loaded."""

from collections.abc import Sequence
from typing import Any

from submito_tools.bundle.card import FORMAT_VERSION
from submito_tools.methods.interface import Part


def migrate(card: dict[str, Any], files: Sequence[str]) -> dict[str, Any]:
    """The card in the current format. `files` are the names in its archive."""
    if card["format_version"] < 3:
        card = card | {"parts": _parts_by_file_name(files)}
    return card | {"format_version": FORMAT_VERSION}


def _parts_by_file_name(files: Sequence[str]) -> dict[Part, list[str]]:
    """Formats 1 and 2 told a graph's role by its name."""
    prefixes = {Part.COMPARTMENTS: "compartments-", Part.SCREEN: "screen.", Part.FIRST_PASS: "first-pass."}
    parts = {part: [name for name in files if name.startswith(prefix)] for part, prefix in prefixes.items()}
    return {part: names for part, names in parts.items() if names}
