"""Prediction: the one path that the executables and the Python API share."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from submito_tools.errors import UsageError
from submito_tools.features.extraction import Encoded, Extractor
from submito_tools.features.pooling import residue_contributions
from submito_tools.graphs import Array
from submito_tools.io.arrays import ArraySet
from submito_tools.io.explanations import NEIGHBOURS, Explanation, Neighbour
from submito_tools.io.fasta import Protein
from submito_tools.io.predictions import Prediction
from submito_tools.models.model_file import Model, TrainingProtein, load_model
from submito_tools.models.scorer import MITOCHONDRIAL, Scorer, make_call
from submito_tools.profiles.collection import Profiles
from submito_tools.recipes import LanguageModelFeatures
from submito_tools.system import parallel_map

# Proteins in memory at once.
_CHUNK = 512
Result = tuple[Prediction, Explanation | None]


@dataclass(frozen=True)
class _Scores:
    probabilities: Array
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
        explain: bool = False,
    ) -> None:
        self.card = card = model.card
        if explain and not (isinstance(card.recipe.features, LanguageModelFeatures) and model.compartment_graphs):
            raise UsageError(f"the model {card.recipe.name} cannot explain its calls; the default model can")
        if threshold is not None and card.screen == "none":
            raise UsageError(f"the model {card.recipe.name} has no screen, so no threshold applies")
        if assume_mitochondrial and not card.classes:
            raise UsageError(f"the model {card.recipe.name} is only a screen, so it cannot name a compartment")
        self._name, self._threads, self._assume, self._explain = (
            model.name,
            threads,
            assume_mitochondrial,
            explain,
        )
        self._extractor = Extractor(card.recipe.features)
        self._compartments = Scorer(model.compartment_graphs, len(card.classes))
        self._screen = Scorer([model.screen_graph], 2) if model.screen_graph else None
        # A borrowed screen costs more than the model itself, so it does not run where it decides nothing.
        borrows = card.screen == "default" and not assume_mitochondrial
        self._lender = Predictor(load_model("default"), threads) if borrows else None
        own_threshold = card.recipe.screen.threshold if card.recipe.screen else 0
        self.threshold: float = (
            (self._lender.threshold if self._lender else own_threshold) if threshold is None else threshold
        )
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
            encoded = {protein.sequence: Encoded(values) for protein, values in pairs if protein.scorable}
            scores = parallel_map(self._score, encoded.values(), self._threads)
            yield from self._results(chunk, dict(zip(encoded, scores, strict=True)))

    def _score_sequences(self, sequences: Sequence[str], profiles: Profiles | None) -> dict[str, _Scores]:
        return dict(self._extractor.map(self._score, sequences, profiles, self._threads))

    def _score(self, encoded: Encoded) -> _Scores:
        p_mitochondrial = float(self._screen.probabilities(encoded.values)[MITOCHONDRIAL]) if self._screen else math.nan
        scores = _Scores(self._compartments.probabilities(encoded.values), p_mitochondrial)
        return self._with_evidence(scores, encoded) if self._explain else scores

    def _with_evidence(self, scores: _Scores, encoded: Encoded) -> _Scores:
        """For whichever machine made the call."""
        spec = self._extractor.spec
        assert isinstance(spec, LanguageModelFeatures) and encoded.states is not None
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
            probabilities: dict[str, float] = dict(zip(self.card.classes, found.probabilities, strict=True))
            p_mitochondrial = screening[protein.sequence].p_mitochondrial
            call = make_call(protein, probabilities, p_mitochondrial, self.threshold, self._assume, self._name)
            yield call, _explanation(protein, call, found) if self._explain else None


def _explanation(protein: Protein, call: Prediction, scores: _Scores) -> Explanation:
    assert scores.positions is not None
    evidence = np.zeros(len(protein.sequence), np.float16)
    evidence[scores.positions] = scores.evidence
    gap = np.setdiff1d(np.arange(len(evidence)), scores.positions)
    unread = (int(gap[0]), int(gap[-1]) + 1) if len(gap) else (0, 0)
    return Explanation(protein, call.compartment, evidence, scores.neighbours, unread)
