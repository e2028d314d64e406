"""For notebooks: sequences in, a DataFrame out. See docs/python.md."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack, get_args

import pandas as pd

from submito_tools.annotate.calls import index_predictions
from submito_tools.annotate.enrichment import Enrichment, find_enrichment
from submito_tools.annotate.frames import FileOrFrame, Hits, as_predictions, match_frame, with_predictions
from submito_tools.annotate.genome import Genome
from submito_tools.bundle.archive import load_model
from submito_tools.errors import UsageError
from submito_tools.graphs.running import Device
from submito_tools.io.explanations import TSV_COLUMNS, explanation_rows
from submito_tools.io.files import text_output
from submito_tools.io.given import given_proteins
from submito_tools.io.predictions import COLUMNS, prediction_row
from submito_tools.io.regions import COLUMNS as REGION_COLUMNS
from submito_tools.io.regions import region_rows
from submito_tools.predict.pipeline import Options, Predictor, Result
from submito_tools.predict.signals import mature_protein
from submito_tools.profiles.collection import read_profiles
from submito_tools.records import Organism
from submito_tools.resources import available_cpus
from submito_tools.variants.cases import Proteome, start_cases, variant_cases
from submito_tools.variants.frames import as_variants, effects_frame
from submito_tools.variants.model import sequence_predictor
from submito_tools.variants.scoring import plan_scan

FileName = str | PathLike[str]
Proteins = FileName | Mapping[str, object] | Iterable[object]


class PredictionOptions(TypedDict, total=False):
    """The keyword arguments of every function that predicts; docs/python.md has their defaults."""

    assume_mitochondrial: bool
    mito_threshold: float | None
    first_pass: bool
    relatives: bool
    organism: str | None
    threads: int | None
    device: Device


def predict(
    proteins: Proteins,
    model: FileName = "default",
    *,
    pssm: FileName | None = None,
    **options: Unpack[PredictionOptions],
) -> pd.DataFrame:
    """The table of `mito-predict`.

    `proteins` is a FASTA file's name, a dict or Series from id to sequence, or a list of sequences or
    Biopython records. Bad input raises SubmitoError.
    """
    results = _results(_predictor(model, explain=False, **options), proteins, pssm)
    table = pd.DataFrame([prediction_row(result.prediction) for result in results], columns=list(COLUMNS))
    return table.astype({"cleavage_site": "Int64", "helices": "Int64"})


def explain(proteins: Proteins, model: FileName = "default", **options: Unpack[PredictionOptions]) -> pd.DataFrame:
    """The table of `mito-predict --explain OUT.tsv`: a row for each relative, neighbour, region and residue."""
    results = _results(_predictor(model, explain=True, **options), proteins)
    rows = [row for result in results if result.explanation for row in explanation_rows(result.explanation)]
    return pd.DataFrame(rows, columns=list(TSV_COLUMNS))


def regions(proteins: Proteins, model: FileName = "default", **options: Unpack[PredictionOptions]) -> pd.DataFrame:
    """The table of `mito-predict --regions`: a row for each signal and membrane segment."""
    predictor = _predictor(model, explain=False, **options)
    predictor.require_regions("regions")
    rows = region_rows(result.prediction for result in _results(predictor, proteins))
    return pd.DataFrame(rows, columns=list(REGION_COLUMNS))


def mature(proteins: Proteins, model: FileName = "default", **options: Unpack[PredictionOptions]) -> "pd.Series[str]":
    """The sequences of `mito-predict --mature`, by id: each without its cleaved signal."""
    predictor = _predictor(model, explain=False, **options)
    predictor.require_regions("mature")
    found = [mature_protein(result.protein, result.prediction) for result in _results(predictor, proteins)]
    return pd.Series([protein.sequence for protein in found], [protein.id for protein in found], name="sequence")


def variants(
    proteins: Proteins,
    variants: FileOrFrame | Iterable[tuple[str, str]],
    model: FileName = "default",
    *,
    organism: str | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """The table of `mito-variant --variants`, for a file's name, a DataFrame, or pairs of a name and a variant."""
    cases = variant_cases(Proteome(given_proteins(proteins)), as_variants(variants))
    return effects_frame(sequence_predictor(str(model), threads or available_cpus(), _organism(organism)), cases)


def scan(
    proteins: Proteins,
    model: FileName = "default",
    *,
    names: Sequence[str] = (),
    organism: str | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """The table of `mito-variant --scan`, for the proteins with these names, or for all."""
    predict = sequence_predictor(str(model), threads or available_cpus(), _organism(organism))
    return effects_frame(predict, plan_scan(predict, Proteome(given_proteins(proteins)).select(names)))


def starts(
    proteins: Proteins,
    model: FileName = "default",
    *,
    names: Sequence[str] = (),
    organism: str | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """The table of `mito-variant --starts`, for the proteins with these names, or for all."""
    cases = start_cases(Proteome(given_proteins(proteins)).select(names))
    return effects_frame(sequence_predictor(str(model), threads or available_cpus(), _organism(organism)), cases)


def annotate(table: Hits, predictions: FileOrFrame, *, column: str | None = None) -> pd.DataFrame:
    """The table of `mito-annotate`, for a file's name, a DataFrame or a list of names."""
    return with_predictions(*match_frame(table, as_predictions(predictions), column))


def enrichment(table: Hits, predictions: FileOrFrame, *, column: str | None = None) -> pd.DataFrame:
    """The table of `mito-annotate --enrichment`: how much the hits favour each compartment."""
    proteome = as_predictions(predictions)
    _, hits = match_frame(table, proteome, column)
    return pd.DataFrame(find_enrichment(hits, proteome), columns=list(Enrichment._fields))


def annotate_genome(gff3: FileName, predictions: FileOrFrame, output: FileName) -> None:
    """Write a copy of a GFF3 file with GO terms on its transcripts."""
    genome = Genome(Path(gff3), index_predictions(as_predictions(predictions)))
    with text_output(Path(output)) as stream:
        genome.write(stream)


def _predictor(
    model: FileName,
    *,
    explain: bool,
    assume_mitochondrial: bool = False,
    mito_threshold: float | None = None,
    first_pass: bool = True,
    relatives: bool = True,
    organism: str | None = None,
    threads: int | None = None,
    device: Device = "cpu",
) -> Predictor:
    if mito_threshold is not None and (assume_mitochondrial or not 0 <= mito_threshold <= 1):
        raise UsageError("mito_threshold lies between 0 and 1, and does not go with assume_mitochondrial")
    if device not in get_args(Device):
        raise UsageError(f"device is one of {', '.join(get_args(Device))}")
    source = _organism(organism)
    options = Options(assume_mitochondrial, mito_threshold, first_pass, relatives, source, explain, device)
    return Predictor(load_model(str(model)), threads or available_cpus(), options)


def _organism(name: str | None) -> Organism | None:
    if name is not None and name not in list(Organism):
        raise UsageError(f"organism is one of {', '.join(Organism)}")
    return Organism(name) if name else None


def _results(predictor: Predictor, proteins: Proteins, pssm: FileName | None = None) -> Iterator[Result]:
    recipe, records = predictor.card.recipe, given_proteins(proteins)
    if recipe.features.needs.profiles != bool(pssm):
        raise UsageError(f"the model {recipe.name} {'uses no profiles' if pssm else 'needs pssm, from mito-pssm'}")
    return predictor.results(records, read_profiles(Path(pssm), records) if pssm else None)
