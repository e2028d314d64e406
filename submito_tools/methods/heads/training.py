"""Training the default model: its heads, its reference, and the held-out cases that calibrate its decision."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from submito_tools.graphs.ensemble import Ensemble
from submito_tools.homology.reference import looks_mitochondrial
from submito_tools.methods.examples import compartment_examples, screen_examples, thin_families
from submito_tools.methods.heads.corpus import Corpus
from submito_tools.methods.heads.held_out_relatives import TrainingReference
from submito_tools.methods.heads.reader import Reader
from submito_tools.methods.heads.residue_heads import ResidueHeads
from submito_tools.methods.heads.scoring import score_screen
from submito_tools.methods.heads.screen_network import fit_screen_network
from submito_tools.methods.interface import Fit, HeldOut, Part, Split, TrainingSet
from submito_tools.methods.keras_backend import limit_threads
from submito_tools.methods.svm.machine import fit_svm
from submito_tools.recipes.schema import Recipe
from submito_tools.records import Evidence, Signal

# Inferred labels were mostly copied from relatives, so they would make relatives look infallible.
_TRUSTED = (Evidence.EXPERIMENTAL, Evidence.LISTED)
_LEAST_TRUSTED = 200
_MOST_NEGATIVES_TO_CALIBRATE = 4000
# For each protein with a compartment, the probability of each class.
Chances = dict[int, dict[str, float]]


class Trainer:
    """See methods.interface.Trainer."""

    libraries = ("scikit-learn", "keras")

    def __init__(self, recipe: Recipe, data: TrainingSet) -> None:
        assert recipe.model.kind == "heads" and recipe.features.kind == "states"
        self._spec, self._data, self._length = recipe.model, data, recipe.features.first_residues
        self._has_screen = data.supports_screen(recipe)
        limit_threads(data.threads)
        self._corpus = corpus = Corpus(self._spec, Reader(recipe.features), data)
        located = (text for text, label in zip(corpus.sequences, corpus.labels, strict=True) if label.located)
        self._reference = TrainingReference(data, located)
        self._shared: dict[tuple[int, ...], ResidueHeads] = {}
        self._lock = threading.Lock()

    def fit(self, split: Split) -> Fit:
        """Every head that the labels allow."""
        residue_heads = self._residue_heads(split)
        screen = self._fit_screen(split.training) if self._has_screen else []
        compartments, chances = self._fit_compartments(split.training) if self._data.classes[1:] else ([], {})
        reference = self._reference.of(
            split.training, lambda index: residue_heads.held_out_signal(index).signals.get(Signal.PRESEQUENCE, 0) > 0.5
        )
        parts = {
            Part.SIGNAL: residue_heads.signal_graphs,
            Part.MEMBRANE: residue_heads.membrane_graphs,
            Part.SCREEN: screen,
            Part.COMPARTMENTS: compartments,
            Part.REFERENCE: [reference.to_bytes()] if screen or compartments else [],
        }
        held_out = self._held_out(split.training, residue_heads, screen, chances) if screen or compartments else []
        return Fit({part: files for part, files in parts.items() if files}, held_out=held_out)

    def fit_final(self, everyone: Sequence[int], fold_fits: Sequence[Fit]) -> Fit:
        """One fit to all proteins."""
        return self.fit(Split(everyone, shared=tuple(everyone)))

    def _residue_heads(self, split: Split) -> ResidueHeads:
        fit = partial(ResidueHeads, self._spec, self._corpus, length=self._length, seed=self._data.seed)
        if split.shared is None:
            return fit(split.training, threads=1)
        # The other folds wait for these, so they may use every thread.
        with self._lock:
            if split.shared not in self._shared:
                self._shared[split.shared] = fit(split.shared, threads=self._data.threads)
            return self._shared[split.shared]

    def _fit_screen(self, proteins: Sequence[int]) -> list[bytes]:
        corpus, spec = self._corpus, self._spec.screen
        graphs = []
        for seed, part in enumerate(corpus.for_members(corpus.with_decoys(proteins)), self._data.seed):
            sides = screen_examples(corpus.labels, part, corpus.families, lambda index: corpus.inputs[index].screen)
            graphs.append(fit_screen_network(spec, thin_families(sides, spec.weighting), seed))
        return graphs

    def _fit_compartments(self, proteins: Sequence[int]) -> tuple[list[bytes], Chances]:
        corpus, spec, classes = self._corpus, self._spec.compartments, self._data.classes
        examples = [
            replace(example, values=corpus.inputs[example.protein].compartments.astype(np.float32))
            for example in thin_families(compartment_examples(self._data, proteins, corpus.families), spec.weighting)
        ]
        parts = np.array([corpus.parts[example.protein] for example in examples])
        graph, held_out = fit_svm(spec, examples, len(classes), self._data.seed, folds=parts)
        assert held_out is not None
        rows = zip(examples, held_out.tolist(), strict=True)
        return [graph], {example.protein: dict(zip(classes, row, strict=True)) for example, row in rows}

    def _held_out(
        self, proteins: Sequence[int], residue_heads: ResidueHeads, screen: Sequence[bytes], chances: Chances
    ) -> list[HeldOut]:
        """Training proteins as each is seen by the members, and in a reference, that lack its part."""
        corpus, originals = self._corpus, len(self._data.proteins)
        screens = [Ensemble(screen[part : part + 1]) for part in range(self._spec.members)]
        findable = np.zeros(originals, bool)
        findable[[index for index in proteins if corpus.labels[index].located]] = True
        others = [findable & (np.array(corpus.parts[:originals]) != part) for part in range(self._spec.members)]
        cases = []
        for index in self._to_calibrate(proteins):
            part, sequence = corpus.parts[index], corpus.sequences[index]
            scores = replace(
                residue_heads.held_out_signal(index),
                p_mitochondrial=score_screen(screens[part], corpus.inputs[index].screen),
                compartments=chances.get(index, {}),
                segments=residue_heads.segments(index) if index in chances else None,
            )
            relatives = self._reference.search(sequence, others[part], thorough=looks_mitochondrial(scores))
            cases.append(HeldOut(sequence, scores, relatives, corpus.labels[index], corpus.families[index]))
        return cases

    def _to_calibrate(self, proteins: Sequence[int]) -> list[int]:
        """On each side, the well-annotated proteins if there are enough; and the fragments."""
        corpus = self._corpus
        chosen = [index for index in corpus.with_decoys(proteins) if index in corpus.fragments]
        for mitochondrial in (True, False):
            side = [i for i in proteins if corpus.labels[i].located and corpus.labels[i].mitochondrial == mitochondrial]
            trusted = [index for index in side if corpus.labels[index].evidence() in _TRUSTED]
            side = trusted if len(trusted) >= _LEAST_TRUSTED else side
            # By sequence, so that different folds take mostly the same proteins and can reuse their alignments.
            side.sort(key=lambda index: self._data.proteins[index].checksum)
            chosen += side if mitochondrial else side[:_MOST_NEGATIVES_TO_CALIBRATE]
        return chosen
