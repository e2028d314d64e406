"""Training the signal and membrane heads on the proteins whose labels have those targets."""

from collections.abc import Sequence
from functools import cache, partial

from submito_tools.graphs.ensemble import Ensemble
from submito_tools.methods.examples import Example, thin_families, weights
from submito_tools.methods.heads.corpus import Corpus
from submito_tools.methods.heads.membrane_network import MembraneExample, fit_membrane_network
from submito_tools.methods.heads.scoring import score_membrane, score_signal
from submito_tools.methods.heads.segments import residue_classes
from submito_tools.methods.heads.signal_network import SignalExample, fit_signal_network
from submito_tools.recipes.schema import Heads, ResidueNetwork
from submito_tools.records import Evidence, Region, Scores, Segment, Signal
from submito_tools.system import parallel_map

# With fewer proteins that have a signal or a segment, or fewer that have none, a member learns nothing.
LEAST_TARGETS = 10
# Most sites that UniProt inferred came from another predictor.
_INFERRED_SITE_WEIGHT = 0.3


class ResidueHeads:
    """The two ensembles for one set of proteins. Each is empty if too few of them have its targets."""

    def __init__(
        self, spec: Heads, corpus: Corpus, proteins: Sequence[int], length: int, seed: int, threads: int
    ) -> None:
        self._corpus = corpus
        proteins = corpus.with_decoys(proteins)
        self.signal_graphs: list[bytes] = []
        self.membrane_graphs: list[bytes] = []
        seeds = range(seed, seed + spec.members)
        if (signal := spec.signal) and all(
            sets := [self._signal_examples(signal, part) for part in corpus.for_members(proteins)]
        ):
            members = zip(sets, seeds, strict=True)
            self.signal_graphs = list(
                parallel_map(lambda m: fit_signal_network(signal, m[0], length, m[1]), members, threads)
            )
        # Solved membrane proteins are too few to leave any out, and the decision only counts helices.
        if spec.membrane and (examples := self._membrane_examples(spec.membrane, proteins)):
            self.membrane_graphs = list(
                parallel_map(partial(fit_membrane_network, spec.membrane, examples), seeds, threads)
            )
        self._signal = [Ensemble([graph]) for graph in self.signal_graphs]
        self._membrane = Ensemble(self.membrane_graphs)
        # Folds that share these heads ask for the same proteins.
        self.held_out_signal = cache(self._held_out_signal)
        self.segments = cache(self._segments)

    def _held_out_signal(self, index: int) -> Scores:
        """From the member that was trained without the protein."""
        corpus = self._corpus
        return (
            score_signal(self._signal[corpus.parts[index]], corpus.inputs[index].signal) if self._signal else Scores()
        )

    def _segments(self, index: int) -> tuple[Region, ...] | None:
        return score_membrane(self._membrane, self._corpus.inputs[index].membrane)

    def _weighted(self, spec: ResidueNetwork, targets: dict[int, int]) -> list[tuple[Example, float]]:
        """Nothing, unless there are enough proteins of class 0 and of the others."""
        with_feature = sum(map(bool, targets.values()))
        if min(with_feature, len(targets) - with_feature) < LEAST_TARGETS:
            return []
        corpus = self._corpus
        examples = [
            Example(index, corpus.inputs[index].signal, target, corpus.families[index], corpus.labels[index])
            for index, target in targets.items()
        ]
        examples = thin_families(examples, spec.weighting)
        return list(zip(examples, weights(examples, spec.weighting), strict=True))

    def _signal_examples(self, spec: ResidueNetwork, proteins: Sequence[int]) -> list[SignalExample]:
        signals = ((index, self._corpus.labels[index].signal) for index in proteins)
        found = []
        for example, weight in self._weighted(spec, {i: list(Signal).index(kind) for i, kind in signals if kind}):
            site = example.label.cleavage_site
            if not (example.target and site and site <= len(example.values)):
                found.append(SignalExample(example.values, example.target, weight))
                continue
            inferred = example.label.evidence("signal_evidence") in (Evidence.INFERRED, Evidence.GO)
            trust = _INFERRED_SITE_WEIGHT if inferred else 1
            found.append(SignalExample(example.values, example.target, weight, site - 1, trust))
        return found

    def _membrane_examples(self, spec: ResidueNetwork, proteins: Sequence[int]) -> list[MembraneExample]:
        corpus = self._corpus
        known = {index: found for index in proteins if (found := corpus.labels[index].segments) is not None}
        kinds = {index: {segment.kind for segment in found} for index, found in known.items()}
        # Soluble, helical or a barrel: the classes that the recipe's class_balance evens out.
        targets = {index: 2 if Segment.STRAND in kind else int(Segment.HELIX in kind) for index, kind in kinds.items()}
        found_examples = []
        for example, weight in self._weighted(spec, targets):
            states = corpus.inputs[example.protein].membrane
            found_examples.append(MembraneExample(states, residue_classes(known[example.protein], len(states)), weight))
        return found_examples
