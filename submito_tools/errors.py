"""Failures that the user can mend. Anything else is a bug and keeps its traceback."""

import signal
from collections.abc import Iterable


class SubmitoError(Exception):
    """Bad data or a bad environment, explained in one line."""

    exit_status = 1


class UsageError(SubmitoError):
    """Options that make no sense together."""


class KilledError(SubmitoError):
    """An outside program was killed. Our exit status passes that on, so that a workflow engine retries."""

    def __init__(self, program: str, signal_number: int, last_words: str) -> None:
        hint = "; it may need more memory" if signal_number == signal.SIGKILL else ""
        super().__init__(f"{program} failed ({signal.strsignal(signal_number)}{hint}): {last_words}".rstrip(": "))
        self.exit_status = 128 + signal_number


def examples(items: Iterable[object], most: int = 3) -> str:
    """A few of the offending items, for a message."""
    shown = [repr(str(item)[:60]) for item in items]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest
