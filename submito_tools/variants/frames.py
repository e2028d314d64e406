"""Variants in and out of pandas DataFrames, for the Python API."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from submito_tools.errors import UsageError
from submito_tools.io.variant_effects import COLUMNS
from submito_tools.variants.cases import Case, read_variants
from submito_tools.variants.scoring import Predict, score_cases


def as_variants(given: str | PathLike[str] | pd.DataFrame | Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The name and the variant of each row."""
    if isinstance(given, str | PathLike):
        return read_variants(Path(given))
    if isinstance(given, pd.DataFrame):
        if not {"id", "variant"} <= set(given.columns):
            raise UsageError("a DataFrame of variants needs the columns id and variant")
        given = zip(given["id"], given["variant"], strict=True)
    pairs = list(given)
    if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise UsageError("give variants as a list of pairs, such as [('PDHA1', 'R10P')]")
    return [(str(name), str(variant)) for name, variant in pairs]


def effects_frame(predict: Predict, cases: Iterable[Case]) -> pd.DataFrame:
    """The cases' rows, with NaN for a missing number."""
    rows = [(*row[:-1], ";".join(row.flags)) for row in score_cases(predict, cases)]
    return pd.DataFrame(rows, columns=list(COLUMNS))
