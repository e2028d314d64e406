"""The proteins of a training run with their decoys, each read by the encoder once for all folds."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from submito_tools.console import progress
from submito_tools.errors import SubmitoError
from submito_tools.methods.heads.decoys import make_decoys
from submito_tools.methods.heads.reader import Reader, last_layer
from submito_tools.methods.interface import TrainingSet
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Heads
from submito_tools.system import parallel_map

# The states of each take about 100 kB, and 300 kB more with a compartment or membrane segments.
MAX_PROTEINS = 100_000


class Inputs(NamedTuple):
    """What the heads are given of one protein, in half precision. What no head will ask for is empty."""

    screen: Array
    signal: Array
    compartments: Array
    membrane: Array


class Corpus:
    """The TrainingSet's proteins, in their own positions, followed by their decoys."""

    def __init__(self, spec: Heads, reader: Reader, data: TrainingSet) -> None:
        if len(data.proteins) > MAX_PROTEINS:
            raise SubmitoError(f"the heads train on at most {MAX_PROTEINS:,} proteins; thin the set with mito-dataset")
        self._spec, self._reader = spec, reader
        self.sequences, self.labels = [protein.sequence for protein in data.proteins], list(data.labels)
        self.families = list(data.families)
        self.parts = _parts(self.families, spec.members, data.seed)
        self.fragments: set[int] = set()
        self._decoys_of: dict[int, list[int]] = defaultdict(list)
        for original, (protein, label) in enumerate(zip(data.proteins, data.labels, strict=True)):
            for decoy in make_decoys(spec.decoys, protein.sequence, label, data.seed):
                self._decoys_of[original].append(len(self.sequences))
                self.fragments.update([len(self.sequences)] if decoy.is_fragment else ())
                self.sequences.append(decoy.sequence)
                self.labels.append(decoy.label)
                self.families.append(self.families[original])
                self.parts.append(self.parts[original])
        self._classes = set(data.classes)
        self.inputs: list[Inputs] = []
        with progress("encoding", len(self.sequences)) as bar:
            for inputs in parallel_map(self._read, range(len(self.sequences)), data.threads):
                self.inputs.append(inputs)
                bar.update()

    def with_decoys(self, proteins: Sequence[int]) -> list[int]:
        """These proteins, and the decoys that were made from them."""
        return [*proteins, *(decoy for index in proteins for decoy in self._decoys_of.get(index, ()))]

    def for_members(self, proteins: Iterable[int]) -> list[list[int]]:
        """What each member of an ensemble trains on: all but its own part, and no fragments."""
        whole = [index for index in proteins if index not in self.fragments]
        return [[index for index in whole if self.parts[index] != part] for part in range(self._spec.members)]

    def _read(self, index: int) -> Inputs:
        sequence, label, reader = self.sequences[index], self.labels[index], self._reader
        screen = signal = compartments = membrane = np.zeros(0)
        ends = None
        if label.located or (self._spec.signal and label.signal):
            ends = reader.ends(sequence)
            screen, signal = ends.values, reader.n_terminus(ends)
        placed = index not in self.fragments and not self._classes.isdisjoint(label.compartments)
        if placed or (self._spec.membrane and label.segments is not None):
            whole = reader.whole(sequence, ends)
            compartments, membrane = whole.values, last_layer(whole)
        return Inputs(*(values.astype(np.float16) for values in (screen, signal, compartments, membrane)))


def _parts(families: Sequence[int], count: int, seed: int) -> list[int]:
    """The part that each protein is held out in.

    Users bring both new families and relatives of known proteins, and the decision must be calibrated for both.
    So every other family stays whole, and the rest are dealt out protein by protein.
    """
    members = defaultdict(list)
    for index, family in enumerate(families):
        members[family].append(index)
    draw = random.Random(seed)
    groups = sorted(draw.sample(list(members.values()), len(members)), key=len, reverse=True)
    dealt = ([index] for family in groups[::2] for index in draw.sample(family, len(family)))
    parts, sizes = [0] * len(families), [0] * count
    for group in (*groups[1::2], *dealt):
        smallest = sizes.index(min(sizes))
        sizes[smallest] += len(group)
        for index in group:
            parts[index] = smallest
    return parts
