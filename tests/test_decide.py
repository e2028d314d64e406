"""The decision, as a pure function of made-up scores and relatives."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.bundle.card import Calibration, Weights
from submito_tools.io.labels import Label
from submito_tools.methods.heads.segments import RESIDUE_CLASSES, find_segments, residue_classes
from submito_tools.methods.interface import HeldOut
from submito_tools.predict.calibration import calibrate
from submito_tools.predict.decide import Rules, decide
from submito_tools.records import COMPARTMENTS, Organism, Region, Relative, Scores, Signal

WEIGHTS = Weights(screen={"head": 1, "inside": 8, "outside": -8}, compartments={"head": 1, "relative": 6})
ALONE = Weights(screen={"head": 1}, compartments={"head": 1})
RULES = Rules(0.3, 0.8, Calibration(with_relatives=WEIGHTS, sequence_alone=ALONE, candidate_mass=0.9))
PROTEIN = "M" + "A" * 199


def scores(p_mitochondrial=0.1, compartments=(0.1, 0.5, 0.1, 0.3), signals=(0.999, 0.001, 0, 0), segments=()):
    sites = dict.fromkeys(list(Signal)[1:], 25)
    return Scores(
        p_mitochondrial,
        dict(zip(COMPARTMENTS, compartments, strict=True)),
        dict(zip(Signal, signals, strict=True)),
        sites,
        tuple(Region(*segment) for segment in segments),
    )


def relative(*location, identity=0.7, evidence="experimental", **known):
    return Relative("P1", "GENE", "", location, evidence, identity, 1, **known)


def shares(count):
    return st.lists(st.floats(1e-6, 1), min_size=count, max_size=count).map(lambda x: [v / sum(x) for v in x])


RELATIVES = st.lists(
    st.builds(
        relative,
        st.sampled_from([*COMPARTMENTS, "mitochondrion", "not_mitochondrial"]),
        identity=st.floats(0.2, 1),
        evidence=st.sampled_from(["experimental", "inferred", "go"]),
        has_presequence=st.booleans(),
        same_sequence=st.booleans(),
    ),
    max_size=3,
)


@given(st.builds(scores, st.floats(0, 1), shares(4), shares(4)), st.none() | RELATIVES)
def test_the_columns_of_a_row_agree(found, relatives):
    row = decide(PROTEIN, found, relatives, RULES)
    chances = dict(zip(COMPARTMENTS, np.multiply(row.probabilities, row.p_mitochondrial), strict=True))
    chances["not_mitochondrial"] = 1 - row.p_mitochondrial
    assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
    assert row.confidence == pytest.approx(chances[row.compartment], abs=2e-4)
    assert ("uncertain" in row.flags) == (row.confidence < 0.8)
    assert row.candidates[0] == row.compartment
    held = np.cumsum([0, *(chances[name] for name in row.candidates)])
    assert held[-2] < 0.901 and held[-1] > 0.899
    assert (row.cleavage_site is None) == (row.signal == "none")
    assert bool(row.relative) == bool(relatives)


def test_a_relative_can_overturn_the_sequence():
    alone, helped = (decide(PROTEIN, scores(), relatives, RULES) for relatives in (None, [relative("matrix")]))
    assert (alone.compartment, alone.basis) == ("not_mitochondrial", "sequence")
    assert (helped.compartment, helped.basis, helped.relative) == ("matrix", "relatives", "P1 GENE")


def test_relatives_never_override_a_missing_signal():
    family = [relative("matrix", identity=0.99, has_presequence=True)]
    isoform, fragment = (decide(sequence, scores(), family, RULES) for sequence in (PROTEIN, PROTEIN[1:]))
    assert isoform.compartment == "not_mitochondrial" and "signal_missing" in isoform.flags
    assert fragment.compartment == "matrix" and "signal_missing" in fragment.flags
    complete = decide(PROTEIN, scores(signals=(0.4, 0.6, 0, 0)), family, RULES)
    assert complete.compartment == "matrix" and "signal_missing" not in complete.flags


def test_a_curated_location_wins_and_a_weak_one_may_be_contradicted():
    def known(evidence):
        itself = relative("outer_membrane", "nucleus", identity=1, evidence=evidence, same_sequence=True)
        return decide(PROTEIN, scores(1e-4), [itself], RULES)

    curated, weak = known("experimental"), known("go")
    assert (curated.compartment, curated.basis, curated.flags) == ("outer_membrane", "known", ())
    assert curated.known_location == weak.known_location == ("outer_membrane", "nucleus")
    assert weak.compartment == "not_mitochondrial" and "contradicts_known" in weak.flags


def test_assuming_makes_confidence_that_of_the_compartment():
    row = decide(PROTEIN, scores(), None, Rules(0.3, 0.8, RULES.calibration, assume_mitochondrial=True))
    assert (row.confidence, row.flags) == (0.5, ("below_threshold", "uncertain"))
    assert "not_mitochondrial" not in row.candidates


@pytest.mark.parametrize(("organism", "signal"), [(None, "plastid_transit"), (Organism.NON_PLANT, "presequence")])
def test_without_plastids_there_is_no_transit_peptide(organism, signal):
    assert decide(PROTEIN, scores(signals=(0.1, 0.3, 0.6, 0)), None, Rules(0.3, organism=organism)).signal == signal


@pytest.mark.parametrize(
    ("signals", "segments", "membrane", "helices"),
    [
        ((1, 0, 0, 0), [], "none", 0),
        ((1, 0, 0, 0), [("helix", 6, 24)], "signal_anchor", 1),
        ((1, 0, 0, 0), [("helix", 175, 195)], "tail_anchor", 1),
        ((1, 0, 0, 0), [("helix", 90, 110)], "single_pass", 1),
        ((0, 1, 0, 0), [("helix", 28, 46)], "single_pass", 1),
        ((0, 0, 0, 1), [("helix", 6, 24)], "none", 0),
        ((1, 0, 0, 0), [("helix", 6, 24), ("helix", 90, 110)], "multi_pass", 2),
        ((1, 0, 0, 0), [("strand", 30, 38), ("strand", 45, 52)], "beta_barrel", 0),
    ],
)
def test_kinds_of_membrane_protein(signals, segments, membrane, helices):
    row = decide(PROTEIN, scores(signals=signals, segments=segments), None, Rules(0.3))
    assert (row.membrane, row.helices) == (membrane, helices)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(15, 32)), min_size=1, max_size=6))
def test_helices_survive_the_trip_through_residue_classes(loops_and_lengths):
    helices, end = [], 0
    for loop, length in loops_and_lengths:
        helices.append(Region("helix", end + loop + 1, end := end + loop + length))
    found = find_segments(np.eye(RESIDUE_CLASSES)[residue_classes(helices, end + 3)])
    assert len(found) == len(helices)
    assert all(abs(a.start - b.start) <= 1 and abs(a.end - b.end) <= 1 for a, b in zip(found, helices, strict=True))


def test_calibration_tames_an_overconfident_screen():
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 2, 4000)
    truth = random.random(4000) < 1 / (1 + np.exp(-log_odds))
    labels = [Label(("mitochondrion" if inside else "not_mitochondrial",)) for inside in truth]
    cases = [
        HeldOut(PROTEIN, Scores(1 / (1 + math.exp(-1.5 * value))), (), label, family)
        for family, (value, label) in enumerate(zip(log_odds, labels, strict=True))
    ]
    weights = calibrate(cases, 0.1).sequence_alone.screen
    assert weights["head"] == pytest.approx(1 / 1.5, abs=0.05)
    assert weights["bias"] == pytest.approx(math.log(0.1 / 0.9), abs=0.15)
