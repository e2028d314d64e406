"""From the words for a change to the protein that it makes."""

import pytest
from Bio.SeqUtils import seq3
from hypothesis import example, given
from hypothesis import strategies as st

from submito_tools.records import AMINO_ACIDS
from submito_tools.variants.notation import NotationError, parse_variant
from submito_tools.variants.products import apply_changes, find_mismatch

REFERENCE = "MLRKAMSTERW"


def product(text, reference=REFERENCE):
    changes = parse_variant(text)
    assert find_mismatch(reference, changes) is None
    return apply_changes(reference, changes)


@pytest.mark.parametrize(
    "text",
    [
        "R10P",
        "r10p",
        "p.R10P",
        "Arg10Pro",
        "ARG10PRO",
        "p.Arg10Pro",
        " p. (Arg10Pro) ",
        "NP_000275.1:p.(Arg10Pro)",
        "NM_000284.4(PDHA1):c.29G>C (p.Arg10Pro)",
        "p.[Arg10Pro;Leu2%3D]",
        "p.Arg10delinsPro",
    ],
)
def test_spellings_of_one_substitution(text):
    assert product(text) == ("MLRKAMSTEPW", ())


@pytest.mark.parametrize(
    ("texts", "sequence", "flags"),
    [
        (["R3del", "p.Arg3del", "R3delR"], "MLKAMSTERW", ()),
        (["L2_K4del", "p.(Leu2_Lys4del)", "2_4del", "2-4del", "Δ2–4", "del2-4", "L2-K4del"], "MAMSTERW", ()),  # noqa: RUF001
        (["R3_K4insGG", "p.Arg3_Lys4insGlyGly"], "MLRGGKAMSTERW", ()),
        (["R3_K4dup", "R3_K4dupRK"], "MLRKRKAMSTERW", ()),
        (["p.Arg3_Ala5delinsTrp"], "MLWMSTERW", ()),
        (["R3=", "p.(=)", "p.=", "R3R", "p.Ter12="], REFERENCE, ()),
        (["E9*", "E9X", "p.Glu9Ter", "Glu9stop", "T8_E9insTer", "E9* R10P"], "MLRKAMST", ("truncated",)),
        (["E9fs", "p.Glu9GlyfsTer5", "p.(Glu9Glyfs*?)", "E9GfsX5"], "MLRKAMST", ("frameshift",)),
        (["p.Met1?", "p.(Met1?)", "M1V", "M1del", "M1? R3*"], "MSTERW", ("start_lost",)),
        (["M1_A5del", "p.Leu2_Met6del"], "MSTERW", ()),
        (["M1? A5M"], "MMSTERW", ("start_lost",)),
        (["M1? M6T"], "", ("start_lost", "no_protein")),
        (["p.0", "p.?", "p.Met1ext-5", "p.Ter12GlnextTer17", "p.*12Qext*?", "*12Q"], "", ("unknown_sequence",)),
        (
            ["p.[Arg3del;Arg10Gly]", "p.[(Arg3del;Arg10Gly)]", "R10G/R3del", "R3del + R10G", "p.R3del, p.R10G"],
            "MLKAMSTEGW",
            (),
        ),
    ],
)
def test_kinds_of_change(texts, sequence, flags):
    assert {text: product(text) for text in texts} == dict.fromkeys(texts, (sequence, flags))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("K3P", "residue 3 is R, not K"),
        ("R3P E10K", "residue 10 is R, not E"),
        ("L2_A4del", "residue 4 is K, not A"),
        ("R3_K4delRR", "residue 4 is K, not R"),
        ("R99P", "the protein has only 11 residues"),
        ("2_12del", "the protein has only 11 residues"),
    ],
)
def test_a_wrong_reference_is_put_in_words(text, problem):
    assert find_mismatch(REFERENCE, parse_variant(text)) == problem


@pytest.mark.parametrize(
    "text",
    [
        *("", "R10", "10P", "R0P", "R10DEL", "Foo10Pro", "c.29G>C", "c.3del", "rs12345", "P07954-2", "K4_R3del"),
        *("R3_A5insG", "R3_K4ins5", "R3[4]", "p.[R3G];[R10G]", "p.R3G(;)R10G", "R3G R3P", "L2_K4del R3G"),
    ],
)
def test_what_is_not_one_allele_of_a_protein_is_refused(text):
    with pytest.raises(NotationError):
        product(text)


@given(st.text(AMINO_ACIDS, min_size=2, max_size=30), st.data())
def test_replacing_any_stretch_matches_slicing(rest, data):
    reference = "M" + rest
    start = data.draw(st.integers(2, len(reference) - 1))
    end = data.draw(st.integers(start + 1, len(reference)))
    new = data.draw(st.text(AMINO_ACIDS, max_size=5))
    spell = data.draw(st.sampled_from([str, seq3]))
    text = f"p.{spell(reference[start - 1])}{start}_{spell(reference[end - 1])}{end}del"
    text += f"ins{spell(new)}" if new else ""
    assert product(text, reference) == (reference[: start - 1] + new + reference[end:], ())


PIECES = [*"RM*?=_-0139;[](): ", "Arg", "Ter", "del", "ins", "dup", "fs", "ext", "p."]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example("R3_?del")
@example("R3insX:1")
def test_any_text_gives_a_protein_or_a_reason(text):
    try:
        changes = parse_variant(text)
        assert find_mismatch(REFERENCE, changes) or set(apply_changes(REFERENCE, changes).sequence) <= set(AMINO_ACIDS)
    except NotationError as error:
        assert str(error)
