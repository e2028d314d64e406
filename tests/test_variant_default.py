"""mito-variant with the shipped models."""

import statistics

import pytest
from conftest import EXAMPLE, refusal, rows, run


def test_deleting_a_presequence_loses_import_and_a_far_change_does_not():
    variants = "id\tvariant\nP04179\tp.Leu2_Gln24del\nO75390\t2_27del\nO75390\tE200A\nP04179\tp.(=)\n"
    table = rows(run("variant", EXAMPLE, "--variants", "-", input=variants).stdout)
    assert {row["effect"] for row in table[:2]} <= {"lost", "weakened"}
    assert [row["effect"] for row in table[2:]] == ["unchanged", "unchanged"]
    assert table[3]["p_presequence_reference"] == table[3]["p_presequence_variant"]


def test_in_a_scan_losing_arginine_and_gaining_acid_do_more_harm_than_the_rest():
    scan = rows(run("variant", EXAMPLE, "--scan", "--protein", "SODM_HUMAN").stdout)

    def mean(keep):
        return statistics.mean(float(row["p_presequence_variant"]) for row in scan if keep(row["variant"]))

    assert mean(lambda variant: variant[0] == "R") < mean(lambda variant: variant[0] != "R")
    assert mean(lambda variant: variant[-1] in "DE") < mean(lambda variant: variant[-1] not in "DE")


def test_a_later_start_skips_the_presequence():
    given, later = rows(run("variant", EXAMPLE, "--starts", "--protein", "P04179").stdout)
    assert (given["effect"], later["variant"], later["effect"]) == ("unchanged", "M1_I46del", "lost")


@pytest.mark.parametrize("model", ["deepmito", "pspcp"])
def test_a_model_without_signals_is_refused(model):
    assert "does not predict presequences" in refusal("variant", EXAMPLE, "--starts", "--model", model, status=2)
