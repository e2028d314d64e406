"""From two predictions to one word. Every threshold of mito-variant's `effect` is here."""

import math

from submito_tools.io.variant_effects import Effect
from submito_tools.records import Prediction

# Smaller changes are `unchanged`. training/variant_effects.py derives both from substitutions far from any signal.
LEAST_PRESEQUENCE_CHANGE = 0.09
LEAST_MITOCHONDRIAL_CHANGE = 0.10
# `lost` and `gained` need a probability to cross LIKELY, and by enough that a borderline call does not just tip over.
LIKELY = 0.5
DECISIVE_CHANGE = 0.25


def judge(
    reference: Prediction,
    variant: Prediction,
    least_presequence_change: float = LEAST_PRESEQUENCE_CHANGE,
    least_mitochondrial_change: float = LEAST_MITOCHONDRIAL_CHANGE,
) -> Effect | None:
    """The effect on import, or None if either protein has no score.

    If either has a presequence, that decides. Carriers and outer-membrane proteins are imported without one, so
    otherwise the probability that moved further beyond its threshold decides.
    """
    if math.isnan(reference.p_presequence) or math.isnan(variant.p_presequence):
        return None
    evidence = [(reference.p_presequence, variant.p_presequence, least_presequence_change)]
    if max(reference.p_presequence, variant.p_presequence) < LIKELY and not math.isnan(variant.p_mitochondrial):
        evidence.append((reference.p_mitochondrial, variant.p_mitochondrial, least_mitochondrial_change))
    before, after, least = max(evidence, key=lambda pair: abs(pair[1] - pair[0]) / pair[2])
    if abs(after - before) < least:
        return Effect.UNCHANGED
    decisive = (before < LIKELY) != (after < LIKELY) and abs(after - before) >= DECISIVE_CHANGE
    if after < before:
        return Effect.LOST if decisive else Effect.WEAKENED
    return Effect.GAINED if decisive else Effect.STRENGTHENED
