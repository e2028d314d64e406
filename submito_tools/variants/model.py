"""The model as mito-variant uses it."""

from submito_tools.bundle.archive import load_model
from submito_tools.errors import UsageError
from submito_tools.predict.pipeline import Options, Predictor
from submito_tools.records import Organism
from submito_tools.variants.scoring import Predict


def sequence_predictor(name: str, threads: int, organism: Organism | None = None) -> Predict:
    """Predictions from the sequence alone: a variant has its reference's relatives, which would hide the change."""
    options = Options(first_pass=False, relatives=False, organism=organism, screen_only=True)
    predictor = Predictor(load_model(name), threads, options)
    if not predictor.has_signals:
        raise UsageError(f"the model {name} does not predict presequences, so it cannot judge variants")
    return predictor.predict
