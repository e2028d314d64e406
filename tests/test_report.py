"""The files and arguments that mito-report turns down."""

from dataclasses import replace

import pytest
from conftest import refusal
from report_cases import CASES, write_inputs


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
