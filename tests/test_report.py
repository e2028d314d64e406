"""What mito-report says of a call, and the files and arguments that it turns down."""

import re
from dataclasses import replace

import numpy as np
import pytest
from conftest import call, refusal, run
from hypothesis import given
from hypothesis import strategies as st
from report_cases import CASES, MATRIX, SYNTHASES, case, negative, write_inputs, write_scan

from submito_tools.io.explanations import Explanation, Neighbour
from submito_tools.io.metrics import Metric
from submito_tools.io.variant_effects import VariantEffect, read_variant_effects, write_variant_effects
from submito_tools.records import Basis, Evidence, Flag, Membrane
from submito_tools.report import vocabulary
from submito_tools.report.entries import Entry
from submito_tools.report.measures import Measure
from submito_tools.report.performance import Comparison
from submito_tools.report.reasons import known_sentence, sentences


def changed_histone(**changes):
    prediction, protein = CASES[0]
    return [(prediction, replace(protein, **changes)), *CASES[1:]]


@pytest.mark.parametrize(
    ("option", "cases", "reason"),
    [
        ("--fasta", CASES[1:], "it lacks 'histone'"),
        ("--explain", [*CASES[:3], *CASES[4:]], "it lacks 'twin'"),
        ("--fasta", changed_histone(sequence="MKW"), "another length for 'histone'"),
        ("--explain", changed_histone(sequence="W" * 21), "another sequence for 'histone'"),
        ("--fasta", [*CASES, changed_histone(sequence="W" * 21)[0]], "several records that could be 'histone'"),
        ("--explain", [(replace(CASES[0][0], compartment="matrix"), CASES[0][1]), *CASES[1:]], "another call for"),
    ],
)
def test_files_that_do_not_belong_together(tmp_path, option, cases, reason):
    (tmp_path / "other").mkdir()
    arguments, others = write_inputs(tmp_path, CASES), write_inputs(tmp_path / "other", cases)
    position = arguments.index(option) + 1
    arguments[position] = others[position]
    message = refusal("report", *arguments, "-o", tmp_path / "report.html")
    assert f"{others[position]} does not belong with" in message
    assert reason in message
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        ("", 2, "give a table of predictions"),
        ("--metrics empty.tsv --fasta proteins.fasta", 2, "need the table of predictions"),
        ("--scan empty.tsv --regions regions.tsv", 2, "need the table of predictions"),
        ("--metrics empty.tsv --names a b", 2, "one name for each metrics file"),
        ("--metrics empty.tsv", 1, "empty.tsv: has a header but no metrics"),
        ("--metrics predictions.tsv", 1, "predictions.tsv: found no header row"),
        ("predictions.tsv --explain proteins.fasta", 1, "is not the explanations file"),
    ],
)
def test_bad_arguments(tmp_path, arguments, status, reason):
    write_inputs(tmp_path, CASES)
    (tmp_path / "empty.tsv").write_text("group\tmetric\tclass\tvalue\tci_low\tci_high\tn\n")
    assert reason in refusal("report", *arguments.split(), "-o", "report.html", status=status, cwd=tmp_path)
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("regions.tsv", "sp|P39952|OXA1_YEAST", "other", "it lacks 'sp|P39952|OXA1_YEAST'"),
        ("regions.tsv", "201\t219", "201\t401", "a region beyond the end of"),
        ("scan.tsv", "R3A", "R3del", "is not a substitution such as R10P"),
        ("scan.tsv", "R3A", "R3N", "appears twice"),
        ("scan.tsv", "R3V", "K3V", "another reference residue"),
        ("scan.tsv", "\tR3", "\tK3", "is a scan of another sequence"),
        ("scan.tsv", "0.9700", "97", "line 2: a probability lies outside 0 to 1"),
        ("scan.tsv", "lost", "gone", "'gone' is not one of lost, weakened"),
    ],
)
def test_bad_regions_and_scans(tmp_path, monkeypatch, file, old, new, reason):
    monkeypatch.chdir(tmp_path)
    write_inputs(tmp_path, CASES)
    write_scan(tmp_path / "scan.tsv", [CASES[1][1]], positions=4)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    inputs = "predictions.tsv --fasta proteins.fasta --regions regions.tsv --scan scan.tsv"
    assert reason in call(f"report {inputs} -o report.html", status=1)
    assert not (tmp_path / "report.html").exists()


def test_variant_effects_come_back(tmp_path):
    effects = [VariantEffect("=a", "p.(Arg10Pro)", 0.5, 0.25, 1.0, 0.0, "weakened", ("one", "two"))]
    with (tmp_path / "effects").open("w") as stream:
        write_variant_effects(stream, effects)
    assert list(read_variant_effects(tmp_path / "effects")) == effects


def test_a_filtered_and_sorted_table_from_a_pipe_always_gives_the_same_page(tmp_path):
    table, *others = write_inputs(tmp_path, CASES)
    header, histone, citrate, *_ = table.read_text(encoding="utf-8").splitlines(keepends=True)
    first, second = (run("report", "-", *others, input=header + citrate + histone).stdout for _ in range(2))
    assert first == second
    assert "1 of 2 proteins" in first


def test_every_shared_name_has_its_words():
    assert all(vocabulary.describe_flag(flag).meaning for flag in Flag)
    assert (*vocabulary.BASES, *vocabulary.MEMBRANE_LABELS, *vocabulary.EVIDENCE_LABELS) == (
        *Basis,
        *Membrane,
        *Evidence,
    )


@given(st.integers(0, 10_000), st.integers(-120, 120))
def test_the_stated_numbers_bear_out_the_comparison_with_the_threshold(limit, gap):
    threshold, probability = limit / 10_000, min(max(limit + gap, 0), 10_000) / 10_000
    name = "matrix" if probability >= threshold else "not_mitochondrial"
    sentence = sentences(Entry(case("a", "MK", name, probability, MATRIX, threshold=threshold)[0]))[1]
    shown, side, stated = re.search(r", ([\d.]+), (.*) the threshold of ([\d.]+)\.$", sentence).groups()
    assert side == ("is below" if float(shown) < float(stated) else "reaches")
    assert (side == "reaches") == (name == "matrix")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"signal": "plastid_transit", "cleavage_site": 15}, "cut after residue 15 (which leads to plastids)"),
        ({"flags": ("signal_missing",)}, "it has no presequence (although its relatives do)"),
        ({"relatives": SYNTHASES[1:]}, "74% identity to CIT2 (known location: peroxisome, not mitochondria)"),
        (
            {"basis": "known", "relatives": [SYNTHASES[0]._replace(same_sequence=True)]},
            "rests on what is known of this very protein; it has no presequence.",
        ),
        ({"membrane": "multi_pass", "helices": 6}, "no presequence and 6 membrane helices"),
        ({"threshold": 0.005}, "0.01, reaches the threshold of 0.00, but other evidence overrules that"),
        ({"threshold": float("nan")}, "0.01, is below the model's threshold"),
    ],
)
def test_reasons_for_a_rejection(fields, words):
    assert words in " ".join(sentences(Entry(*negative("a", "A", "", **fields))))


@pytest.mark.parametrize(
    ("name", "known", "disagrees"),
    [
        ("matrix", ("inner_membrane", "matrix"), False),
        ("matrix", ("mitochondrion", "nucleus"), False),
        ("mitochondrion", ("matrix",), False),
        ("not_mitochondrial", ("not_mitochondrial", "cytoplasm"), False),
        ("", ("matrix",), False),
        ("matrix", ("inner_membrane",), True),
        ("matrix", ("not_mitochondrial",), True),
        ("not_mitochondrial", ("mitochondrion", "cytoplasm"), True),
    ],
)
def test_disagreement_with_the_known_location(name, known, disagrees):
    assert ("disagrees" in known_sentence(Entry(*case("a", "MK", name, known_location=known)))) == disagrees


def test_a_training_protein_of_an_older_model_finds_its_label_among_its_neighbours():
    prediction, protein = case("sp|P38910|CH10_YEAST", "MK", "not_mitochondrial", 0.1, flags=("in_training",))
    neighbours = [Neighbour("P00001", "outer_membrane", 1), Neighbour("P38910", "matrix", 1)]
    entry = Entry(prediction, protein, Explanation(protein, prediction.compartment, np.zeros(2), neighbours))
    assert known_sentence(entry) == "Known location: matrix. The call disagrees with it."


@pytest.mark.parametrize(
    ("low", "high", "n", "lower_is_better", "verdict"),
    [
        (1, 1, 29, False, "Too few to say"),
        (0.01, 0.2, 30, False, "Better"),
        (0.01, 0.2, 30, True, "Worse"),
        (-0.2, -0.01, 30, True, "Better"),
        (0, 0.2, 30, False, "No clear difference"),
        (float("nan"), float("nan"), 30, False, "No clear difference"),
    ],
)
def test_a_winner_needs_enough_proteins_and_a_clear_difference(low, high, n, lower_is_better, verdict):
    metric = Metric("all", "gcc", "", 0.1, low, high, n)
    assert Comparison(Measure("gcc", "", "", "", lower_is_better), metric, metric, metric).verdict == verdict
