"""The two forms of --explain."""

import math

import numpy as np
import pytest
from conftest import DATA, rows

from submito_tools.io.explanations import Explanation, Neighbour, explanation_writer, read_explanations
from submito_tools.records import Evidence, Protein, Region, Relative, Segment, Signal

RELATIVE = Relative("O75390", "CS", "=Homo é", ("matrix", "nucleus"), Evidence.EXPERIMENTAL, 0.5, 0.75, True)
FULL = Explanation(
    Protein("a", "MLR"),
    "matrix",
    np.array([0.5, 0, -1]),
    [Neighbour("n", "matrix", 0.25)],
    (1, 2),
    (Region(Signal.PRESEQUENCE, 1, np.int64(2), np.float32(0.5)), Region(Segment.HELIX, 3, 3)),
    (RELATIVE,),
)
BARE = Explanation(Protein("b", ""), "", np.zeros(0))


def write(path, items, as_tsv=False):
    with explanation_writer(path, as_tsv) as add:
        for item in items:
            add(item)
    return path


def test_regions_and_relatives_come_back_from_the_npz(tmp_path):
    *bare, full = read_explanations(write(tmp_path / "why", [*[BARE] * 300, FULL]))
    assert {(item.regions, item.relatives) for item in bare} == {((), ())}
    assert (full.relatives, full.neighbours, full.unread) == ((RELATIVE,), FULL.neighbours, (1, 2))
    assert full.regions[0] == ("presequence", 1, 2, 0.5)
    assert math.isnan(full.regions[1].score)


def test_the_tsv_has_a_kind_for_each(tmp_path):
    table = rows(write(tmp_path / "why", [FULL, BARE], as_tsv=True))
    assert [list(row.values())[2:] for row in table] == [
        ["relative", "1", "O75390 CS", "matrix;nucleus", "0.5000", "", "'=Homo é"],
        ["neighbour", "1", "n", "matrix", "0.2500", "", ""],
        ["region", "1", "presequence", "", "0.5000", "2", ""],
        ["region", "3", "helix", "", "", "3", ""],
        ["residue", "1", "M", "", "0.5000", "", ""],
        ["residue", "2", "L", "", "", "", ""],
        ["residue", "3", "R", "", "-1.0000", "", ""],
    ]


@pytest.mark.parametrize("as_tsv", [False, True])
def test_a_failed_run_leaves_no_file(tmp_path, as_tsv):
    with pytest.raises(KeyboardInterrupt), explanation_writer(tmp_path / "why", as_tsv) as add:
        add(FULL)
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_older_files_have_neither():
    found = read_explanations(DATA / "format-1" / "explanations.npz")
    assert [(item.regions, item.relatives) for item in found] == [((), ())] * 3
