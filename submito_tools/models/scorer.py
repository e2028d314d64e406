"""Running a model's graphs on one protein's features, and turning probabilities into a call."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import onnxruntime

from submito_tools.errors import SubmitoError
from submito_tools.features.descriptors import describe
from submito_tools.graphs.running import open_session
from submito_tools.numeric import Array
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, UNPLACED, Flag, Prediction, Protein, call_confidence

# The screen's classes are: not mitochondrial, mitochondrial.
MITOCHONDRIAL = 1


class Scorer:
    """The mean of one or more graphs."""

    def __init__(self, graphs: Sequence[bytes], classes: int) -> None:
        self._classes = classes
        self._options = onnxruntime.RunOptions()
        self._options.only_execute_path_to_fetches = True
        self._options.log_severity_level = 4
        try:
            self._sessions = [open_session(graph) for graph in graphs]
        # The runtime's errors share no base class.
        except Exception as error:
            raise SubmitoError(f"the model cannot be loaded: {str(error).splitlines()[0]}") from None

    def run(self, values: Array, outputs: Sequence[str]) -> list[list[Array]]:
        feed = {"features": np.atleast_2d(values).astype(np.float32, copy=False)}
        try:
            return [session.run(outputs, feed, self._options) for session in self._sessions]
        except Exception as error:
            raise SubmitoError(f"the model does not fit these features: {str(error).splitlines()[0]}") from None

    def probabilities(self, values: Array) -> Array:
        if not self._sessions:
            return np.ones(self._classes)
        mean: Array = np.mean([outputs[0] for outputs in self.run(values, ["probabilities"])], axis=0)
        if mean.shape != (self._classes,) or not np.isfinite(mean).all():
            raise SubmitoError("the model is damaged: it does not give one probability for each class")
        return mean


class FirstPassScorer:
    def __init__(self, graph: bytes | None, cutoff: float) -> None:
        self._scorer, self._cutoff = Scorer([graph], 2) if graph and cutoff else None, cutoff

    def clear_negative(self, sequence: str) -> float | None:
        """The p_mitochondrial of a clear negative, or None if the protein needs the screen proper."""
        chance = float(self._scorer.probabilities(describe(sequence))[MITOCHONDRIAL]) if self._scorer else 1
        return chance if chance < self._cutoff else None


def make_call(
    protein: Protein,
    probabilities: Mapping[str, float],
    p_mitochondrial: float,
    threshold: float,
    assume_mitochondrial: bool,
    uncertain_below: float,
    model: str,
) -> Prediction:
    """`p_mitochondrial` is NaN where there is no screen."""
    compartment = max(probabilities, key=probabilities.__getitem__, default=UNPLACED)
    score, flags = probabilities.get(compartment, p_mitochondrial), protein.flags
    if p_mitochondrial < threshold:
        if assume_mitochondrial:
            flags += (Flag.BELOW_THRESHOLD,)
        else:
            compartment, score = NOT_MITOCHONDRIAL, 1 - p_mitochondrial
    # Rounded as the table writes them, so that a format converted from the table equals one written directly.
    scores = (score, p_mitochondrial, *(probabilities.get(name, math.nan) for name in COMPARTMENTS))
    score, p_mitochondrial, *columns = (round(float(value), 4) for value in scores)
    if compartment in COMPARTMENTS and score < uncertain_below:
        flags += (Flag.UNCERTAIN,)
    sequence = protein.sequence
    return Prediction(
        protein.id,
        len(sequence),
        compartment,
        score,
        p_mitochondrial,
        tuple(columns),
        flags,
        model,
        sequence=sequence,
        confidence=round(call_confidence(compartment, score, p_mitochondrial, assume_mitochondrial), 4),
    )
