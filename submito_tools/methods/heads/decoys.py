"""Altered copies of training proteins, which teach that a family alone does not make a protein mitochondrial."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from submito_tools.io.labels import Label
from submito_tools.recipes.schema import Decoys
from submito_tools.records import MIN_RESIDUES, NOT_MITOCHONDRIAL, Signal

# A fragment lacks this many of its first residues, and keeps at least as many as the first number.
_FRAGMENT_LOSS = (50, 110)


class Decoy(NamedTuple):
    """A copy; it is trained on only where its original is."""

    sequence: str
    label: Label
    is_fragment: bool = False


def make_decoys(spec: Decoys, sequence: str, label: Label, seed: int) -> Iterator[Decoy]:
    """The copies of one protein. Which are made depends on no other protein, so no hidden label can have a say."""
    draw = random.Random(f"{seed} {sequence}")
    shuffle, cut, break_off = (draw.random() for _ in range(3))
    if shuffle < spec.shuffled:
        yield Decoy(sequence[0] + "".join(draw.sample(sequence[1:], len(sequence) - 1)), Label((NOT_MITOCHONDRIAL,)))
    mature = sequence[label.cleavage_site :] if label.signal == Signal.PRESEQUENCE and label.cleavage_site else ""
    if cut < spec.without_presequence and len(mature) >= MIN_RESIDUES:
        columns = {"signal_evidence": label.evidence("signal_evidence")}
        yield Decoy("M" + mature, Label((NOT_MITOCHONDRIAL,), columns, Signal.NONE))
    fragment = sequence[draw.randint(*_FRAGMENT_LOSS) :].lstrip("M")
    if break_off < spec.fragments and label.located and len(fragment) >= _FRAGMENT_LOSS[0]:
        yield Decoy(fragment, Label(label.compartments, label.columns), is_fragment=True)
