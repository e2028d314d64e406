"""Messages and progress, both on standard error."""

import logging
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger("submito_tools")


def progress(description: str, total: int, unit: str = "protein") -> "tqdm[Any]":
    """A bar that shows only on a terminal, and never under --quiet."""
    from tqdm import tqdm

    hidden = None if log.isEnabledFor(logging.INFO) else True
    return tqdm(desc=description, total=total, unit=unit, disable=hidden, leave=False)
