"""Failures that the user can mend. Anything else is a bug and keeps its traceback."""

from collections.abc import Iterable


class SubmitoError(Exception):
    """Bad data or a bad environment, explained in one line."""


class UsageError(SubmitoError):
    """Options that make no sense together."""


def examples(items: Iterable[object], most: int = 3) -> str:
    """A few of the offending items, for a message."""
    shown = [repr(str(item)[:60]) for item in items]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest
