"""Running a model's graphs on one protein, with failures told in the user's words."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from submito_tools.errors import SubmitoError
from submito_tools.graphs.running import open_session
from submito_tools.numeric import Array


class Ensemble:
    """The mean of any number of graphs that take the input `features`. With none, it is false."""

    def __init__(self, graphs: Sequence[bytes]) -> None:
        self._options = onnxruntime.RunOptions()
        self._options.only_execute_path_to_fetches = True
        self._options.log_severity_level = 4
        try:
            self._sessions = [open_session(graph, keeps_memory=False) for graph in graphs]
        # The runtime's errors share no base class.
        except Exception as error:
            raise SubmitoError(f"the model cannot be loaded: {str(error).splitlines()[0]}") from None

    def __len__(self) -> int:
        return len(self._sessions)

    def run(self, values: Array, *outputs: str) -> list[Array]:
        """The mean of each named output."""
        feed = {"features": np.atleast_2d(values).astype(np.float32, copy=False)}
        try:
            results = [session.run(outputs, feed, self._options) for session in self._sessions]
            means: list[Array] = [np.mean(members, axis=0) for members in zip(*results, strict=True)]
        except Exception as error:
            raise SubmitoError(f"the model does not fit these features: {str(error).splitlines()[0]}") from None
        return means

    def output(self, values: Array, name: str, *shape: int) -> Array:
        """The mean of one output, which must be finite and have this shape."""
        return check_output(self.run(values, name)[0], *shape)


def check_output(values: Array, *shape: int) -> Array:
    """The values, unless they show that the model is damaged."""
    if values.shape != shape or not np.isfinite(values).all():
        raise SubmitoError("the model is damaged: it does not give one probability for each class")
    return values
