"""Prediction: the one path that the executables and the Python API share."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from submito_tools.errors import UsageError
from submito_tools.features.extraction import Encoded, Extractor
from submito_tools.features.pooling import residue_contributions
from submito_tools.graphs.running import Device
from submito_tools.io.arrays import ArraySet
from submito_tools.io.explanations import NEIGHBOURS, Explanation, Neighbour
from submito_tools.models.model_file import Model, TrainingProtein, load_model
from submito_tools.models.scorer import MITOCHONDRIAL, FirstPassScorer, Scorer, make_call
from submito_tools.numeric import Array
from submito_tools.profiles.collection import Profiles
from submito_tools.recipes import LanguageModelFeatures
from submito_tools.records import Prediction, Protein
from submito_tools.system import parallel_map

# Proteins in memory at once.
_CHUNK = 512
Result = tuple[Prediction, Explanation | None]
Wanted = Callable[[str], bool]


@dataclass(frozen=True)
class _Scores:
    # None for a clear negative.
    probabilities: Array | None
    p_mitochondrial: float
    evidence: Array | None = None
    positions: Array | None = None
    neighbours: Sequence[Neighbour] = ()


class Predictor:
    def __init__(
        self,
        model: Model,
        threads: int,
        *,
        assume_mitochondrial: bool = False,
        threshold: float | None = None,
        first_pass: bool = True,
        explain: bool = False,
        device: Device = "cpu",
    ) -> None:
        self.card = card = model.card
        if explain and not (isinstance(card.recipe.features, LanguageModelFeatures) and model.compartment_graphs):
            raise UsageError(f"the model {card.recipe.name} cannot explain its calls; the default model can")
        if threshold is not None and card.screen == "none":
            raise UsageError(f"the model {card.recipe.name} has no screen, so no threshold applies")
        if assume_mitochondrial and not card.classes:
            raise UsageError(f"the model {card.recipe.name} is only a screen, so it cannot name a compartment")
        self._name, self._threads, self._assume, self._explain = model.name, threads, assume_mitochondrial, explain
        self._extractor = Extractor(card.recipe.features, device)
        self._compartments = Scorer(model.compartment_graphs, len(card.classes))
        self._screen = Scorer([model.screen_graph], 2) if model.screen_graph else None
        # A borrowed screen costs more than the model itself, so it does not run where it decides nothing.
        borrows = card.screen == "default" and not assume_mitochondrial
        self._lender = (
            Predictor(load_model("default"), threads, threshold=threshold, first_pass=first_pass, device=device)
            if borrows
            else None
        )
        screen = card.recipe.screen
        if threshold is None:
            threshold = self._lender.threshold if self._lender else screen.threshold if screen else 0
        self.threshold: float = threshold
        cutoff = screen.clear_negative_below(threshold) if screen and first_pass else 0
        self._first_pass = FirstPassScorer(model.first_pass_graph, cutoff)
        self._checksums: set[str] = {protein.checksum for protein in self._training}

    @cached_property
    def _training(self) -> list[TrainingProtein]:
        return list(self.card.training_proteins())

    def from_sequences(self, proteins: Iterable[Protein], profiles: Profiles | None = None) -> Iterator[Result]:
        """One result for each protein, in order, as they become ready."""
        remaining = iter(proteins)
        while chunk := list(itertools.islice(remaining, _CHUNK)):
            scores = self._score_sequences([protein.sequence for protein in chunk if protein.scorable], profiles)
            yield from self._results([profiles.flagged(protein) if profiles else protein for protein in chunk], scores)

    def from_features(self, features: ArraySet) -> Iterator[Result]:
        if self._explain:
            # Evidence needs the per-residue states, which a features file does not keep.
            yield from self.from_sequences(features.proteins)
            return
        for start in range(0, len(features.proteins), _CHUNK):
            chunk = features.proteins[start : start + _CHUNK]
            pairs = zip(chunk, features.values[start : start + _CHUNK], strict=True)
            stored = {protein.sequence: values for protein, values in pairs if protein.scorable}
            yield from self._results(chunk, self._score_stored(stored))

    def _score_stored(self, stored: dict[str, Array]) -> dict[str, _Scores]:
        def score(wanted: Wanted) -> Iterable[tuple[str, _Scores]]:
            sequences = list(filter(wanted, stored))
            scores = parallel_map(self._score, (Encoded(stored[sequence]) for sequence in sequences), self._threads)
            return zip(sequences, scores, strict=True)

        return self._after_first_pass(score)

    def _score_sequences(self, sequences: Sequence[str], profiles: Profiles | None) -> dict[str, _Scores]:
        return self._after_first_pass(partial(self._extractor.map, self._score, sequences, profiles, self._threads))

    def _after_first_pass(self, score: Callable[[Wanted], Iterable[tuple[str, _Scores]]]) -> dict[str, _Scores]:
        """`score` takes a test of which sequences it need bother with."""
        clear: dict[str, float] = {}

        def wanted(sequence: str) -> bool:
            if (chance := self._first_pass.clear_negative(sequence)) is not None:
                clear[sequence] = chance
            return chance is None or self._assume

        scores = dict(score(wanted))
        for sequence, chance in clear.items():
            scores[sequence] = replace(scores.get(sequence, _Scores(None, chance)), p_mitochondrial=chance)
        return scores

    def _score(self, encoded: Encoded) -> _Scores:
        p_mitochondrial = float(self._screen.probabilities(encoded.values)[MITOCHONDRIAL]) if self._screen else math.nan
        scores = _Scores(self._compartments.probabilities(encoded.values), p_mitochondrial)
        return self._with_evidence(scores, encoded) if self._explain else scores

    def _with_evidence(self, scores: _Scores, encoded: Encoded) -> _Scores:
        """For whichever machine made the call."""
        spec = self._extractor.spec
        assert isinstance(spec, LanguageModelFeatures) and encoded.states is not None
        assert scores.probabilities is not None
        scorer, call = self._compartments, int(scores.probabilities.argmax())
        if self._screen and scores.p_mitochondrial < self.threshold and not self._assume:
            scorer, call = self._screen, 1 - MITOCHONDRIAL
        gradient, typical, similarity, members = scorer.run(
            encoded.values, ["gradient", "typical", "similarity", "members"]
        )[0]
        # A protein with several compartments is a member several times.
        closest = {int(members[i]): float(similarity[0, i]) for i in np.argsort(-similarity[0])[: 4 * NEIGHBOURS]}
        known = [(self._training[index], value) for index, value in closest.items()][:NEIGHBOURS]
        return replace(
            scores,
            evidence=residue_contributions(encoded.states, spec.pools, gradient[call], typical),
            positions=encoded.positions,
            neighbours=[Neighbour(protein.id, protein.label, value) for protein, value in known],
        )

    def _results(self, proteins: Sequence[Protein], scores: dict[str, _Scores]) -> Iterator[Result]:
        screening = self._lender._score_sequences(list(scores), None) if self._lender else scores
        for protein in proteins:
            length = len(protein.sequence)
            if not protein.scorable:
                blank = Prediction(protein.id, length, flags=protein.flags, model=self._name, sequence=protein.sequence)
                yield blank, Explanation(protein, "", np.zeros(length)) if self._explain else None
                continue
            found = scores[protein.sequence]
            if any(protein.checksum in part._checksums for part in (self, self._lender) if part):
                protein = replace(protein, flags=(*protein.flags, "in_training"))
            probabilities: dict[str, float] = {}
            if found.probabilities is not None:
                probabilities.update(zip(self.card.classes, found.probabilities, strict=True))
            call = make_call(
                protein,
                probabilities,
                screening[protein.sequence].p_mitochondrial,
                self.threshold,
                self._assume,
                self.card.recipe.uncertain_below,
                self._name,
            )
            yield call, _explanation(protein, call, found) if self._explain else None


def _explanation(protein: Protein, call: Prediction, scores: _Scores) -> Explanation:
    evidence = np.zeros(len(protein.sequence), np.float16)
    if scores.positions is None:
        return Explanation(protein, call.compartment, evidence, unread=(0, len(evidence)))
    evidence[scores.positions] = scores.evidence
    gap = np.setdiff1d(np.arange(len(evidence)), scores.positions)
    unread = (int(gap[0]), int(gap[-1]) + 1) if len(gap) else (0, 0)
    return Explanation(protein, call.compartment, evidence, scores.neighbours, unread)
