"""Fitting one of DeepMito's networks."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from submito_tools.errors import SubmitoError
from submito_tools.methods.convolution.network import Network, export_network
from submito_tools.methods.examples import Example, weights
from submito_tools.methods.keras_backend import keras, rising_then_falling, tf
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Convolution

# A deletion spares this much of the N and C termini, where the sorting signals are.
_SPARED = (50, 30)
# With profiles of several depths, a protein is seen this often at the first, which is the one that is tested.
_SHARE_OF_FIRST_DEPTH = 0.75
_WARM_UP = 0.05
# Packed residues and their owners, then each protein's class and weight.
Batch = tuple[Array, Array, Array, Array]


def fit_network(
    spec: Convolution, depths: Sequence[Sequence[Example]], validation: Sequence[Example], classes: int, seed: int
) -> bytes:
    """`depths` has the same training examples once for each database. `validation` matters only with a patience.

    The network is then left as it stands that many epochs after its lowest validation loss. Going back to that
    epoch is worse: the loss rises from overconfidence while the rare classes are still being learnt.
    """
    training = depths[0]
    network = Network(spec, np.concatenate([example.values for example in training]).mean(axis=0), classes, seed)
    optimizer = _optimizer(spec, spec.max_epochs * math.ceil(len(training) / spec.batch_size))
    optimizer.build(network.variables)

    def batch_loss(residues: Any, owners: Any, targets: Any, shares: Any, training: bool = False) -> Any:
        logits = network.logits(residues, owners, training)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(tf.one_hot(targets, classes), logits)
        return tf.reduce_sum(shares[:, None] * losses) / spec.batch_size

    def batch_step(*batch: Any) -> Any:
        with tf.GradientTape() as tape:
            value = batch_loss(*batch, training=True)  # type: ignore[misc]
        optimizer.apply(tape.gradient(value, network.variables), network.variables)
        return value

    def batches(examples: Sequence[Example], values: Sequence[Array], order: Array) -> Iterator[Batch]:
        shares = weights(examples, spec.weighting).astype(np.float32)
        targets = np.array([example.target for example in examples], np.int32)
        for chosen in np.split(order, range(spec.batch_size, len(order), spec.batch_size)):
            yield *network.pack([values[index] for index in chosen]), targets[chosen], shares[chosen]

    numbers = tf.TensorSpec([None], tf.int32)
    signature = [tf.TensorSpec((None, training[0].values.shape[1])), numbers, numbers, tf.TensorSpec([None])]
    loss, step = (tf.function(f, input_signature=signature, autograph=False) for f in (batch_loss, batch_step))
    random = np.random.default_rng(seed)
    best_loss, best_epoch = np.inf, 0
    for epoch in range(spec.max_epochs):
        varied = [_vary(versions, spec.deletions, random) for versions in zip(*depths, strict=True)]
        losses = [step(*batch) for batch in batches(training, varied, random.permutation(len(training)))]
        if not np.isfinite(losses).all():
            raise SubmitoError("the network's training diverged; lower the recipe's learning_rate")
        if spec.patience is not None:
            held = batches(validation, [example.values for example in validation], np.arange(len(validation)))
            validation_loss = sum(float(loss(*batch)) for batch in held)
            if validation_loss < best_loss:
                best_loss, best_epoch = validation_loss, epoch
            elif epoch - best_epoch >= spec.patience:
                break
    return export_network(network.parameters())


def _optimizer(spec: Convolution, steps: int) -> Any:
    rate = spec.learning_rate
    if spec.patience is None:
        rate = rising_then_falling(rate, steps, math.ceil(_WARM_UP * steps))
    return keras.optimizers.SGD(rate, spec.momentum) if spec.optimizer == "sgd" else keras.optimizers.Adam(rate)


def _vary(versions: Sequence[Example], deletions: float, random: np.random.Generator) -> Array:
    """A protein at one of its depths, perhaps without a stretch of its middle, so that it is not learnt by heart."""
    is_first = len(versions) == 1 or random.random() < _SHARE_OF_FIRST_DEPTH
    values = versions[0 if is_first else int(random.integers(1, len(versions)))].values
    low, high = _SPARED[0], len(values) - _SPARED[1]
    if high <= low or random.random() >= deletions:
        return values
    start = random.integers(low, high)
    return np.delete(values, slice(start, random.integers(start, high + 1)), axis=0)
