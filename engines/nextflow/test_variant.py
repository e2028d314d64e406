import pytest

from engines.nextflow.pipeline import assert_same_table, pipeline, published
from tests.conftest import EXAMPLE, rows, run

VARIANT = ("--workflow", "variant", "--input", EXAMPLE)
EFFECTS = "results/proteins.effects.tsv"


@pytest.mark.parametrize(
    ("parser", "parameters", "options"),
    [
        ("v1", ("--variants", "my variants.tsv"), ("--variants", "my variants.tsv")),
        (
            "v2",
            ("--starts", "--protein", "sp|P04179|SODM_HUMAN,O75390", "--organism", "plant"),
            ("--starts", "--protein", "P04179", "--protein", "O75390", "--organism", "plant"),
        ),
    ],
)
def test_effects_equal_the_commands(tmp_path, parser, parameters, options):
    (tmp_path / "my variants.tsv").write_text("id\tvariant\nP04179\tp.Leu2_Gln24del\nO75390\tE200A\n")
    pipeline(tmp_path, *VARIANT, *parameters, parser=parser)
    assert published(tmp_path) == {"proteins.effects.tsv"}
    assert_same_table(tmp_path / EFFECTS, run("variant", EXAMPLE, *options, cwd=tmp_path).stdout)


def test_a_scan_gets_a_report(tmp_path):
    pipeline(tmp_path, *VARIANT, "--scan", "--protein", "TIM10_HUMAN")
    assert len([row for row in rows(tmp_path / EFFECTS) if row["variant"][1:-1] == "2"]) == 19
    assert "TIM10_HUMAN" in (tmp_path / "results/proteins.scan.report.html").read_text()
