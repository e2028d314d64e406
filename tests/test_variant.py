"""mito-variant with a stand-in model, whose presequence is three arginines in the first twenty residues."""

from pathlib import Path

import pytest
from conftest import call, rows

from submito_tools import api
from submito_tools.errors import SubmitoError
from submito_tools.records import Prediction
from submito_tools.variants import effects

BODY = "GSTEQ" * 24
LONG = "MLRAARSLRSAA" + "M" + BODY
FASTA = f"""\
>sp|P11111|LONG_HUMAN Long form OS=Homo sapiens GN=FUM
{LONG}
>sp|P11111-2|LONG_HUMAN Short form OS=Homo sapiens GN=FUM
M{BODY}
>sp|P22222|CYTO_HUMAN Cytosolic OS=Homo sapiens GN=CYT
MAERAAR{BODY}
>0012
MKK{BODY}
"""


@pytest.fixture(autouse=True)
def scored(tmp_path, monkeypatch):
    """The sequences that the model was given."""
    sequences = []

    def predict(proteins):
        for protein in proteins:
            sequences.append(protein.sequence)
            p = min(1.0, 0.1 * protein.sequence[:20].count("R") ** 2)
            signal, site = ("presequence", 12) if p > 0.5 else ("none", None)
            yield Prediction(protein.id, None, p_mitochondrial=p, p_presequence=p, signal=signal, cleavage_site=site)

    monkeypatch.setattr("submito_tools.variants.model.sequence_predictor", lambda *_: predict)
    monkeypatch.setattr("submito_tools.api.sequence_predictor", lambda *_: predict)
    monkeypatch.chdir(tmp_path)
    Path("fasta").write_text(FASTA)
    return sequences


def table(options):
    call(f"variant fasta {options} -o out")
    return rows(Path("out"))


def judged(*variants):
    Path("variants").write_text("id\tvariant\n" + "".join(f"{name}\t{variant}\n" for name, variant in variants))
    return table("--variants variants")


VERDICTS = [
    ("P11111", "p.Arg3Pro", "lost", ""),
    ("sp|P11111|LONG_HUMAN", "G14E", "unchanged", ""),
    ("FUM", "A4R", "strengthened", ""),
    ("cyt", "E3R", "gained", ""),
    ("CYTO_HUMAN", "R4A", "weakened", ""),
    ("0012", "K2A", "unchanged", ""),
    ("P11111", "p.Met1?", "lost", "start_lost"),
    ("P11111", "P11111-2", "lost", ""),
    ("P11111", "G114*", "unchanged", "truncated"),
    ("P11111", "S10*", "", "truncated"),
    ("P11111", "G114fs", "unchanged", "frameshift"),
    ("P11111", "G34fs", "", "frameshift"),
    ("P11111", "K3P", "", "reference_mismatch"),
    ("P11111", "c.29G>C", "", "unreadable"),
    ("P11111", "p.0", "", "unknown_sequence"),
    ("P11111-3", "R3P", "", "unknown_protein"),
    ("FUM", "M1V", "", "ambiguous_protein"),
    ("P11111", "p.Arg3Pro", "lost", ""),
]


def test_each_variant_gets_its_row_in_order():
    found = judged(*(verdict[:2] for verdict in VERDICTS))
    assert [(row["id"], row["variant"], row["effect"], row["flags"]) for row in found] == VERDICTS
    assert (found[0]["p_presequence_reference"], found[0]["p_presequence_variant"]) == ("0.9000", "0.4000")
    assert {row["p_presequence_variant"] for row in found if not row["effect"]} == {""}


def test_only_the_named_proteins_are_scored_and_each_sequence_once(scored):
    judged(("P11111", "R3P"), ("FUM", "p.Arg3Pro"), ("CYT", "W2A"))
    assert scored == [LONG, "MLP" + LONG[3:]]


def test_the_summary_says_what_the_reference_has(caplog):
    from submito_tools.cli.variant import main

    Path("variants").write_text("Gene,HGVSp\nFUM,p.Arg3Pro\nCYT,p.Arg3Pro\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("signal.signal", lambda *_: None)
        patch.setattr("os.environ", {})
        assert main(["fasta", "--variants", "variants", "-o", "out"]) == 0
    assert caplog.messages == [
        "2 variants: 1 lost, 1 without a verdict",
        "1 reference_mismatch, such as 'CYT p.Arg3Pro': residue 3 is E, not R",
    ]


def test_a_scan_covers_the_presequence_and_ten_more_residues():
    scan = table("--scan --protein P11111 --protein CYT")
    variants = [row["variant"] for row in scan if "LONG" in row["id"]]
    assert len(set(variants)) == len(variants) == 19 * 21
    assert (variants[0], variants[-1], len(scan)) == ("L2A", "E22V", 19 * (21 + 39))
    assert {row["variant"][:2] for row in scan if row["effect"] == "lost"} == {"R3", "R6", "R9"}


def test_starts_can_be_given_back_as_variants():
    starts = table("--starts")
    assert [(row["variant"], row["effect"]) for row in starts[:2]] == [("M1=", "unchanged"), ("M1_A12del", "lost")]
    assert len(starts) == 5
    again = judged(*((row["id"], row["variant"]) for row in starts))
    assert [row["p_presequence_variant"] for row in again] == [row["p_presequence_variant"] for row in starts]


def test_records_that_are_no_proteins_get_no_verdict():
    Path("fasta").write_text(FASTA + ">nothing\n>dna\nATGGCCATTGTAATGGGCCGC\n")
    for task in ("--starts", "--scan"):
        found = table(f"{task} --protein nothing --protein dna")
        assert [(row["id"], row["effect"], row["flags"]) for row in found] == [
            ("nothing", "", "empty"),
            ("dna", "", "nucleotide"),
        ]


@pytest.mark.parametrize(
    ("presequence", "mitochondrial", "effect"),
    [
        ((0.9, 0.9), (0.9, 0.2), "unchanged"),
        ((0.6, 0.4), (0.9, 0.9), "weakened"),
        ((0.0, 0.0), (0.9, 0.2), "lost"),
        ((0.1, 0.4), (0.1, 0.1), "strengthened"),
    ],
)
def test_a_presequence_decides_if_there_is_one(presequence, mitochondrial, effect):
    pair = (
        Prediction("", 1, p_presequence=p, p_mitochondrial=m) for p, m in zip(presequence, mitochondrial, strict=True)
    )
    assert effects.judge(*pair) == effect


@pytest.mark.parametrize(
    ("options", "text", "status", "cause"),
    [
        ("--variants variants", "id\tvariant\nNONE\tR3P\n", 1, "no protein has the id, accession or gene 'NONE'"),
        ("--variants variants", "id\tvariant\n", 1, "no variants"),
        ("--variants variants", "FUM\tR3P\n", 1, "columns id, variant"),
        ("--variants variants --protein FUM", "", 2, "--protein goes with"),
        ("--scan --protein NONE", "", 1, "'NONE'"),
        ("--scan --starts", "", 2, "not allowed with"),
        ("", "", 2, "is required"),
    ],
)
def test_refusals(options, text, status, cause):
    Path("variants").write_text(text)
    assert cause in call(f"variant fasta {options} -o out", status=status)
    assert not Path("out").exists()


def test_a_scan_of_a_proteome_is_refused_before_any_work(scored):
    Path("fasta").write_text("".join(f">{number}\n{LONG}\n" for number in range(101)))
    assert "at most 100 proteins" in call("variant fasta --scan", status=2)
    assert scored == []


def test_the_api_gives_the_same_tables():
    pairs = [verdict[:2] for verdict in VERDICTS]
    frame = api.variants("fasta", pairs)
    assert list(frame.columns) == list(judged(*pairs)[0])
    assert list(frame.effect) == [verdict[2] for verdict in VERDICTS]
    assert api.variants("fasta", "variants").equals(frame)
    assert api.variants("fasta", frame[["variant", "id"]]).equals(frame)
    assert list(api.starts({"mine": LONG}).effect) == ["unchanged", "lost"]
    assert len(api.scan("fasta", names=["P11111"])) == 19 * 21
    with pytest.raises(SubmitoError, match="id and variant"):
        api.variants("fasta", frame[["id"]])
