"""What one prediction, or several for the same gene or group, allows us to say."""

import math
from collections.abc import Iterable, Sequence

from submito_tools.io.names import NameIndex
from submito_tools.records import NOT_MITOCHONDRIAL, TERMS, Flag, Prediction

MITOCHONDRION_TERM = "GO:0005739"
# Below this p_mitochondrial a genome gets no term. The flag `uncertain` is not enough: it leaves the screen out
# under --assume-mitochondrial and in tables of release 0.2.0, and the published models never set it.
SURELY_MITOCHONDRIAL = 0.8


def index_predictions(predictions: Iterable[Prediction]) -> NameIndex[Prediction]:
    """The predictions under their ids, accessions and genes."""
    return NameIndex((prediction.id, prediction.gene, prediction) for prediction in predictions)


def place(prediction: Prediction) -> str:
    """The call, where a compartment named against the screen counts as not mitochondrial. Empty if unscored."""
    return NOT_MITOCHONDRIAL if prediction.screened_out else prediction.compartment


def is_mitochondrial(prediction: Prediction) -> bool:
    """Whether the protein is called mitochondrial, however surely."""
    return place(prediction) not in ("", NOT_MITOCHONDRIAL)


def representative(predictions: Sequence[Prediction]) -> Prediction:
    """The one that speaks for a gene or group: the first mitochondrial one, or else the first with a call."""
    return max(predictions, key=lambda prediction: (is_mitochondrial(prediction), bool(prediction.compartment)))


def ontology_term(prediction: Prediction) -> str | None:
    """The narrowest GO term of which the prediction is sure."""
    uncertain = Flag.UNCERTAIN in prediction.flags
    if not is_mitochondrial(prediction) or (uncertain and NOT_MITOCHONDRIAL in prediction.candidates):
        return None
    # A model without a screen was told that its proteins are mitochondrial.
    if not math.isnan(prediction.p_mitochondrial) and prediction.p_mitochondrial < SURELY_MITOCHONDRIAL:
        return None
    terms = TERMS.get(prediction.compartment)
    return terms.go_id if terms and not uncertain else MITOCHONDRION_TERM


def shared_term(predictions: Iterable[Prediction]) -> str | None:
    """The narrowest GO term that holds for every one of them."""
    terms = set(map(ontology_term, predictions))
    if len(terms) == 1:
        return terms.pop()
    return None if None in terms else MITOCHONDRION_TERM
