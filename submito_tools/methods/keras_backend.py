"""Keras on TensorFlow, set up so that training repeats exactly. Only training imports this."""

import contextlib
import os
from typing import Any

# oneDNN hangs when it is held to one thread.
os.environ.update(KERAS_BACKEND="tensorflow", TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0")
import keras
import tensorflow as tf

__all__ = ["keras", "limit_threads", "rising_then_falling", "tf"]


def rising_then_falling(peak: float, steps: int, rising: int) -> Any:
    """A learning rate that reaches its peak after `rising` of the steps, and zero after all of them."""
    return keras.optimizers.schedules.CosineDecay(0.0, max(1, steps - rising), warmup_target=peak, warmup_steps=rising)


def limit_threads(threads: int) -> None:
    """Networks train side by side, and each operator on one thread: sums split over threads would not repeat."""
    # TensorFlow refuses once it has started, as it may have in a notebook.
    with contextlib.suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.threading.set_inter_op_parallelism_threads(threads)
