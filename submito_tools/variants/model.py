"""The model as mito-variant uses it."""

from submito_tools.bundle.archive import load_model
from submito_tools.errors import SubmitoError
from submito_tools.predict.pipeline import Options, Predictor
from submito_tools.records import Organism
from submito_tools.variants.scoring import Predict


def sequence_predictor(name: str, threads: int, organism: Organism | None = None) -> Predict:
    """Predictions from the sequence alone: a variant has its reference's relatives, which would hide the change."""
    model = load_model(name)
    if not model.HAS_SIGNALS:
        raise SubmitoError(f"the model {name} does not predict presequences, so it cannot judge variants")
    return Predictor(model, threads, Options(relatives=False, screen_only=True, organism=organism)).predict
