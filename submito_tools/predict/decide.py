"""From scores and relatives to the call. Everything here is a pure function, and no other module has a threshold."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from submito_tools.bundle.card import Calibration, Weights
from submito_tools.predict.signals import find_regions, for_organism, likeliest_signal, membrane_kind
from submito_tools.predict.terms import POSSIBLE_PRESEQUENCE, closeness, compartment_terms, screen_terms, weighted_sum
from submito_tools.records import (
    COMPARTMENTS,
    NOT_MITOCHONDRIAL,
    UNPLACED,
    Basis,
    Evidence,
    Flag,
    Organism,
    Prediction,
    Relative,
    Scores,
    Segment,
    Signal,
    call_confidence,
)

# How often a curated location is taken to be right, whatever the model says. No test can measure this.
_TRUST_IN_KNOWN: dict[str, float] = {Evidence.EXPERIMENTAL: 0.97, Evidence.LISTED: 0.97, Evidence.INFERRED: 0.75}
# From this closeness, a relative stands for the protein's family.
_CLOSE = 0.25


@dataclass(frozen=True)
class Rules:
    """What a decision depends on besides the protein."""

    threshold: float
    uncertain_below: float = 0
    calibration: Calibration | None = None
    assume_mitochondrial: bool = False
    organism: Organism | None = None


class Chances(NamedTuple):
    """The probability of mitochondria (NaN without a screen) and, given that, of each compartment."""

    mitochondrial: float
    compartments: Mapping[str, float]


def decide(sequence: str, scores: Scores, relatives: Sequence[Relative] | None, rules: Rules) -> Prediction:
    """The prediction for a sequence, without an id. `relatives` is None if they were not looked for."""
    scores = for_organism(scores, rules.organism)
    chances = _chances(sequence, scores, relatives, rules.calibration)
    call = _call(chances, rules)
    # Rounded as the table writes them, so that a format converted from the table equals one written directly.
    p_mitochondrial = round(chances.mitochondrial, 4)
    probabilities = {name: round(chances.compartments.get(name, math.nan), 4) for name in COMPARTMENTS}
    score = (
        round(1 - chances.mitochondrial, 4) if call == NOT_MITOCHONDRIAL else probabilities.get(call, p_mitochondrial)
    )
    confidence = round(call_confidence(call, score, p_mitochondrial, rules.assume_mitochondrial), 4)
    known = _known(relatives or ())
    flags = {
        Flag.BELOW_THRESHOLD: rules.assume_mitochondrial and chances.mitochondrial < rules.threshold,
        Flag.UNCERTAIN: confidence < rules.uncertain_below,
        Flag.SIGNAL_MISSING: not known and _signal_is_missing(scores, relatives or ()),
        Flag.CONTRADICTS_KNOWN: known is not None and not _agrees(call, known),
    }
    prediction = Prediction(
        *("", len(sequence), call, score, p_mitochondrial, tuple(probabilities.values())),
        flags=tuple(flag for flag, applies in flags.items() if applies),
        confidence=confidence,
        candidates=candidates(call, chances, rules.calibration.candidate_mass, rules.assume_mitochondrial)
        if rules.calibration
        else (),
        basis=_basis(call, sequence, scores, relatives or (), rules) if call else "",
        threshold=math.nan if math.isnan(p_mitochondrial) else rules.threshold,
        sequence=sequence,
    )
    return _with_relatives(_with_signals(prediction, scores), relatives or ())


def is_clear_negative(
    sequence: str, scores: Scores, relatives: Sequence[Relative] | None, rules: Rules, cutoff: float
) -> bool:
    """Whether a first look has settled that a protein is not mitochondrial."""
    chances = _chances(sequence, for_organism(scores, rules.organism), relatives, rules.calibration)
    return chances.mitochondrial < cutoff


def with_screen_of(prediction: Prediction, rejection: Prediction) -> Prediction:
    """For a clear negative that is assumed to be mitochondrial: asking for a compartment must not change the screen."""
    flags = tuple(dict.fromkeys((Flag.BELOW_THRESHOLD, *prediction.flags)))
    return replace(prediction, p_mitochondrial=rejection.p_mitochondrial, flags=flags)


def weigh(sequence: str, scores: Scores, relatives: Sequence[Relative], weights: Weights) -> Chances:
    """The heads' scores and the relatives, combined. A part that has no weights passes as it is."""
    mitochondrial, compartments = scores.p_mitochondrial, scores.compartments
    if weights.screen:
        log_odds = weighted_sum(screen_terms(sequence, scores, relatives), weights.screen)
        mitochondrial = _shares([log_odds, 0])[0]
    if weights.compartments and compartments:
        logits = [
            weighted_sum(compartment_terms(name, scores, relatives), weights.compartments) for name in compartments
        ]
        compartments = dict(zip(compartments, _shares(logits), strict=True))
    return Chances(mitochondrial, compartments)


def candidates(call: str, chances: Chances, mass: float, assume_mitochondrial: bool) -> tuple[str, ...]:
    """The call, then the likeliest others until together they have this much probability."""
    inside = 1 if assume_mitochondrial or math.isnan(chances.mitochondrial) else chances.mitochondrial
    shares = {name: inside * share for name, share in (chances.compartments or {UNPLACED: 1}).items()}
    shares[NOT_MITOCHONDRIAL] = 1 - inside
    chosen, total = [], 0.0
    for name in sorted(shares, key=lambda name: (name != call, -shares[name])):
        if total < mass:
            chosen.append(name)
            total += shares[name]
    return tuple(chosen)


def _shares(logits: Sequence[float]) -> list[float]:
    odds = [math.exp(logit - max(logits)) for logit in logits]
    return [value / sum(odds) for value in odds]


def _chances(
    sequence: str, scores: Scores, relatives: Sequence[Relative] | None, fitted: Calibration | None
) -> Chances:
    if fitted is None:
        return Chances(scores.p_mitochondrial, scores.compartments)
    if relatives is None:
        return weigh(sequence, scores, (), fitted.sequence_alone)
    chances, known = weigh(sequence, scores, relatives, fitted.with_relatives), _known(relatives)
    return _towards_known(chances, known) if known else chances


def _known(relatives: Sequence[Relative]) -> Relative | None:
    return next((relative for relative in relatives if relative.same_sequence), None)


def _towards_known(chances: Chances, known: Relative) -> Chances:
    """Between several known compartments, the model chooses."""
    trust = _TRUST_IN_KNOWN.get(known.evidence, 0)
    compartments = chances.compartments
    named = {name: share + 1e-9 for name, share in compartments.items() if name in known.location}
    if named:
        compartments = {
            name: trust * named.get(name, 0) / sum(named.values()) + (1 - trust) * share
            for name, share in compartments.items()
        }
    return Chances(trust * known.mitochondrial + (1 - trust) * chances.mitochondrial, compartments)


def _call(chances: Chances, rules: Rules) -> str:
    if chances.mitochondrial < rules.threshold and not rules.assume_mitochondrial:
        return NOT_MITOCHONDRIAL
    # A model with only signal or membrane heads makes no call.
    unplaced = "" if math.isnan(chances.mitochondrial) else UNPLACED
    return max(chances.compartments, key=chances.compartments.__getitem__, default=unplaced)


def _agrees(call: str, relative: Relative) -> bool:
    unplaced = UNPLACED in (call, *relative.location)
    return call in relative.location or (unplaced and relative.mitochondrial and call != NOT_MITOCHONDRIAL)


def _basis(call: str, sequence: str, scores: Scores, relatives: Sequence[Relative], rules: Rules) -> Basis:
    known = _known(relatives)
    if known and known.evidence in _TRUST_IN_KNOWN and call in known.location:
        return Basis.KNOWN
    if any(call in relative.location and closeness(relative) >= _CLOSE for relative in relatives):
        return Basis.RELATIVES
    changed = relatives and call != _call(_chances(sequence, scores, None, rules.calibration), rules)
    return Basis.RELATIVES if changed and any(_agrees(call, relative) for relative in relatives) else Basis.SEQUENCE


def _signal_is_missing(scores: Scores, relatives: Sequence[Relative]) -> bool:
    family = next((r for r in relatives if r.mitochondrial and closeness(r) >= _CLOSE), None)
    return bool(family and family.has_presequence) and scores.signals.get(Signal.PRESEQUENCE, 1) < POSSIBLE_PRESEQUENCE


def _with_signals(prediction: Prediction, scores: Scores) -> Prediction:
    regions = find_regions(scores)
    prediction = replace(prediction, regions=regions)
    if signal := likeliest_signal(scores):
        p_presequence = round(scores.signals[Signal.PRESEQUENCE], 4)
        site = scores.cleavage_sites.get(signal)
        prediction = replace(prediction, signal=signal, p_presequence=p_presequence, cleavage_site=site)
    if scores.segments is None:
        return prediction
    helices = sum(region.kind == Segment.HELIX for region in regions)
    return replace(prediction, membrane=membrane_kind(regions, len(prediction.sequence)), helices=helices)


def _with_relatives(prediction: Prediction, relatives: Sequence[Relative]) -> Prediction:
    if not relatives:
        return prediction
    closest, known = relatives[0], _known(relatives)
    return replace(
        prediction,
        known_location=known.location if known else (),
        relative=f"{closest.accession} {closest.name}".strip(),
        relative_identity=closest.identity,
        relative_location=closest.location,
        relatives=tuple(relatives),
    )
