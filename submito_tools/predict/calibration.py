"""Fitting the decision's weights to training proteins that its heads and reference had not seen."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from submito_tools.bundle.card import Calibration, Weights
from submito_tools.methods.interface import HeldOut
from submito_tools.numeric import Array, softmax
from submito_tools.predict.decide import candidates, weigh
from submito_tools.predict.terms import HEAD, Terms, compartment_terms, screen_terms

CANDIDATE_COVERAGE = 0.9
_CANDIDATE_MASSES = np.arange(0.5, 0.905, 0.01)
# As much as this many proteins would, it pulls the weights towards trusting the head alone.
_PRIOR_STRENGTH = 0.5
# A protein that is also found outside mitochondria mostly lacks their signals, and would blunt every call.
_DUAL_WEIGHT = 0.2
# Published sets are mostly inner membrane. Evened out this far, the shares are near those of human and yeast.
_CLASS_BALANCE = 0.5


def calibrate(cases: Sequence[HeldOut], prevalence: float) -> Calibration:
    """Weights with and without relatives, and the probability that `candidates` must add up to."""
    with_relatives = _fit_weights(cases, prevalence)
    alone = _fit_weights([case._replace(relatives=()) for case in cases], prevalence)
    mass = _candidate_mass([case for case in cases if _is_placed(case)], with_relatives)
    return Calibration(with_relatives=with_relatives, sequence_alone=alone, candidate_mass=mass)


def _is_placed(case: HeldOut) -> bool:
    return case.label.single in case.scores.compartments


def _fit_weights(cases: Sequence[HeldOut], prevalence: float) -> Weights:
    screened = [case for case in cases if not math.isnan(case.scores.p_mitochondrial)]
    placed = list(filter(_is_placed, cases))
    return Weights(
        screen=_fit_screen(screened, prevalence) if screened else {},
        compartments=_fit_compartments(placed) if placed else {},
    )


def _fit_screen(cases: Sequence[HeldOut], prevalence: float) -> dict[str, float]:
    sides = np.array([case.label.mitochondrial for case in cases], int)
    counts = _case_weights(cases)
    counts *= (np.array([1 - prevalence, prevalence]) / np.bincount(sides, counts, 2))[sides]
    choices = [[{}, screen_terms(case.sequence, case.scores, case.relatives)] for case in cases]
    return _logistic_regression(choices, sides, counts)


def _fit_compartments(cases: Sequence[HeldOut]) -> dict[str, float]:
    classes = list(cases[0].scores.compartments)
    choices = [[compartment_terms(name, case.scores, case.relatives) for name in classes] for case in cases]
    truth = np.array([classes.index(case.label.compartments[0]) for case in cases])
    counts = _case_weights(cases)
    counts /= np.bincount(truth, counts)[truth] ** _CLASS_BALANCE
    return _logistic_regression(choices, truth, counts)


def _case_weights(cases: Sequence[HeldOut]) -> Array:
    """The orthologues of a much-studied protein are not as many separate trials."""
    sizes = Counter((case.family, case.label.compartments) for case in cases)
    dual = np.array([case.label.mitochondrial and bool(case.label.columns.get("elsewhere")) for case in cases])
    return np.where(dual, _DUAL_WEIGHT, 1) / np.sqrt([sizes[case.family, case.label.compartments] for case in cases])


def _logistic_regression(choices: Sequence[Sequence[Terms]], truth: Array, counts: Array) -> dict[str, float]:
    """The weights under which each case's true choice is likeliest."""
    names = sorted({name for options in choices for terms in options for name in terms})
    values = np.array([[[terms.get(name, 0) for name in names] for terms in options] for options in choices])
    counts = counts / counts.mean()
    start = np.array([name == HEAD for name in names], float)
    right = np.eye(values.shape[1])[truth]

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        chances, change = softmax(values @ weights), weights - start
        loss = -counts @ np.log(np.sum(chances * right, axis=1) + 1e-300) + _PRIOR_STRENGTH * change @ change / 2
        gradient = np.tensordot(counts[:, None] * (chances - right), values, 2) + _PRIOR_STRENGTH * change
        return float(loss), gradient

    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(4).tolist(), strict=True))


def _candidate_mass(cases: Sequence[HeldOut], weights: Weights) -> float:
    """The least that holds the truth often enough. Only mitochondrial proteins count: the others would make it easy."""
    chances = [weigh(case.sequence, case.scores, case.relatives, weights) for case in cases]
    counts = _case_weights(cases)
    for mass in _CANDIDATE_MASSES if cases else ():
        held = [case.label.single in candidates("", c, mass, False) for case, c in zip(cases, chances, strict=True)]
        if np.average(held, weights=counts) >= CANDIDATE_COVERAGE:
            return round(float(mass), 2)
    return CANDIDATE_COVERAGE
