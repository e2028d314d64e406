"""For notebooks: sequences in, a DataFrame out. See docs/python.md."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import get_args

import pandas as pd

from submito_tools.errors import UsageError
from submito_tools.graphs.running import Device
from submito_tools.io.explanations import TSV_COLUMNS, explanation_rows
from submito_tools.io.given import given_proteins
from submito_tools.io.predictions import COLUMNS, prediction_row
from submito_tools.models.model_file import load_model
from submito_tools.models.predictor import Predictor, Result
from submito_tools.profiles.collection import read_profiles
from submito_tools.recipes import needs_profiles
from submito_tools.resources import available_cpus

FileName = str | PathLike[str]
Proteins = FileName | Mapping[str, object] | Iterable[object]


def predict(
    proteins: Proteins,
    model: FileName = "default",
    *,
    pssm: FileName | None = None,
    assume_mitochondrial: bool = False,
    mito_threshold: float | None = None,
    first_pass: bool = True,
    threads: int | None = None,
    device: Device = "cpu",
) -> pd.DataFrame:
    """The table of `mito-predict`.

    `proteins` is a FASTA file's name, a dict or Series from id to sequence, or a list of sequences or
    Biopython records. Bad input raises SubmitoError.
    """
    results = _run(
        proteins, model, pssm, assume_mitochondrial, mito_threshold, first_pass, threads, device, explain=False
    )
    return pd.DataFrame([prediction_row(prediction) for prediction, _ in results], columns=list(COLUMNS))


def explain(
    proteins: Proteins,
    model: FileName = "default",
    *,
    assume_mitochondrial: bool = False,
    mito_threshold: float | None = None,
    first_pass: bool = True,
    threads: int | None = None,
    device: Device = "cpu",
) -> pd.DataFrame:
    """The table of `mito-predict --explain OUT.tsv`: a row for each residue and each neighbour."""
    results = _run(
        proteins, model, None, assume_mitochondrial, mito_threshold, first_pass, threads, device, explain=True
    )
    rows = [row for _, explanation in results if explanation for row in explanation_rows(explanation)]
    return pd.DataFrame(rows, columns=list(TSV_COLUMNS))


def _run(
    proteins: Proteins,
    model: FileName,
    pssm: FileName | None,
    assume: bool,
    threshold: float | None,
    first_pass: bool,
    threads: int | None,
    device: Device,
    explain: bool,
) -> Iterator[Result]:
    if threshold is not None and (assume or not 0 <= threshold <= 1):
        raise UsageError("mito_threshold lies between 0 and 1, and does not go with assume_mitochondrial")
    if device not in get_args(Device):
        raise UsageError(f"device is one of {', '.join(get_args(Device))}")
    records = given_proteins(proteins)
    predictor = Predictor(
        load_model(str(model)),
        threads or available_cpus(),
        assume_mitochondrial=assume,
        threshold=threshold,
        first_pass=first_pass,
        explain=explain,
        device=device,
    )
    recipe = predictor.card.recipe
    if needs_profiles(recipe.features) != bool(pssm):
        raise UsageError(f"the model {recipe.name} {'uses no profiles' if pssm else 'needs pssm, from mito-pssm'}")
    return predictor.from_sequences(records, read_profiles(Path(pssm), records) if pssm else None)
