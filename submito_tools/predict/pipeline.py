"""The one path from a protein to its call, for the executables, the Python API and cross-validation."""

import itertools
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from submito_tools.bundle.archive import Model, load_model
from submito_tools.bundle.card import TrainingProtein
from submito_tools.errors import UsageError
from submito_tools.graphs.running import Device
from submito_tools.homology.kmers import WordIndex
from submito_tools.homology.reference import looks_mitochondrial
from submito_tools.io.explanations import Explanation, Neighbour
from submito_tools.io.headers import parse_header
from submito_tools.methods import make_scorer
from submito_tools.methods.interface import Attribution, Part, Query
from submito_tools.numeric import Array
from submito_tools.predict.decide import Rules, decide, is_clear_negative, with_screen_of
from submito_tools.profiles.collection import Profiles
from submito_tools.records import Flag, Organism, Prediction, Protein, Relative, Scores
from submito_tools.system import parallel_map

# Proteins in memory at once.
_CHUNK = 1024
_SKIM_GROUP = 32


class Result(NamedTuple):
    """A record with its prediction and, if the options ask for one, its explanation."""

    protein: Protein
    prediction: Prediction
    explanation: Explanation | None


@dataclass(frozen=True)
class Options:
    """What a user can ask of a prediction."""

    assume_mitochondrial: bool = False
    threshold: float | None = None
    # Whether a clear negative is spared the costlier steps.
    first_pass: bool = True
    relatives: bool = True
    organism: Organism | None = None
    explain: bool = False
    device: Device = "cpu"
    # For callers that need only p_mitochondrial and the signal.
    screen_only: bool = False


class Predictor:
    """A model, ready to predict with these options."""

    def __init__(self, model: Model, threads: int, options: Options) -> None:
        self.card, self._threads, self._options = model.card, threads, options
        card = model.card
        self._scorer = make_scorer(card.recipe, list(card.classes), model.parts, options.device)
        self._check_options()
        self.has_signals = Part.SIGNAL in model.parts
        self._reference = model.reference if options.relatives else None
        # A borrowed screen costs more than the model itself, so it does not run where it decides nothing.
        self._lender = None
        lender = load_model("default") if card.screen == "default" and not options.assume_mitochondrial else None
        if lender:
            self._lender = Predictor(lender, threads, replace(options, explain=False, screen_only=True))
        own_threshold = (
            self._lender.threshold if self._lender else card.recipe.screen.threshold if card.recipe.screen else 0
        )
        self.threshold: float = own_threshold if options.threshold is None else options.threshold
        self._rules = Rules(
            self.threshold,
            card.recipe.uncertain_below,
            card.calibration,
            options.assume_mitochondrial,
            options.organism,
        )
        self._cutoff = self._scorer.clear_negative_below(self.threshold) if options.first_pass else 0
        self.name = model.name_with(lender) + _option_suffix(options)

    def predict(
        self, proteins: Iterable[Protein], profiles: Profiles | None = None, stored: Mapping[str, Array] | None = None
    ) -> Iterator[Prediction]:
        """One prediction for each protein, in order. `stored` has the features of each sequence, from a file."""
        return (result.prediction for result in self.results(proteins, profiles, stored))

    def results(
        self, proteins: Iterable[Protein], profiles: Profiles | None = None, stored: Mapping[str, Array] | None = None
    ) -> Iterator[Result]:
        """The same, with the records and explanations."""
        # Evidence needs the per-residue states, which a features file does not keep.
        values = {} if self._options.explain else stored or {}
        remaining = iter(proteins)
        while chunk := list(itertools.islice(remaining, _CHUNK)):
            yield from self._chunk_results(chunk, profiles, values)

    def _chunk_results(
        self, chunk: Sequence[Protein], profiles: Profiles | None, values: Mapping[str, Array]
    ) -> Iterator[Result]:
        sequences = dict.fromkeys(protein.sequence for protein in chunk if protein.scorable)
        queries = [
            Query(text, profiles.by_sequence[text] if profiles else None, values.get(text)) for text in sequences
        ]
        index = self._reference.index(sequences) if self._reference else None
        borrowed = {call.sequence: call.p_mitochondrial for call in self._lender.predict(chunk)} if self._lender else {}
        steps = partial(self._steps, index, borrowed, self._skim(list(sequences)))
        calls = parallel_map(steps, queries, self._threads)
        done = dict(zip(sequences, calls, strict=True))
        for protein in chunk:
            found = done[protein.sequence] if protein.scorable else (Prediction("", len(protein.sequence)), None)
            yield self._for_record(profiles.flagged(protein) if profiles else protein, *found)

    def _skim(self, sequences: Sequence[str]) -> dict[str, Scores]:
        groups = [sequences[start : start + _SKIM_GROUP] for start in range(0, len(sequences), _SKIM_GROUP)]
        return dict(ChainMap(*parallel_map(self._scorer.skim, groups, self._threads))) if self._cutoff else {}

    def _steps(
        self, index: WordIndex | None, borrowed: Mapping[str, float], skims: Mapping[str, Scores], query: Query
    ) -> tuple[Prediction, Attribution | None]:
        """Everything that happens to one sequence."""
        sequence = query.sequence
        find_relatives = self._relative_finder(sequence, index)
        skim = skims.get(sequence)
        rejection = self._reject(sequence, skim, find_relatives(skim)) if skim else None
        if rejection and not self._options.assume_mitochondrial:
            return rejection, None
        reading = self._scorer.glance(query)
        relatives = find_relatives(reading.scores)
        if self._is_worth_examining(sequence, reading.scores, relatives):
            reading = self._scorer.examine(query, reading)
        scores = replace(reading.scores, p_mitochondrial=borrowed[sequence]) if borrowed else reading.scores
        prediction = decide(sequence, scores, relatives, self._rules)
        if rejection:
            prediction = with_screen_of(prediction, rejection)
        explains = self._options.explain and reading.attribute
        return prediction, explains(prediction.compartment) if explains else None

    def _relative_finder(self, sequence: str, index: WordIndex | None) -> Callable[[Scores], Sequence[Relative] | None]:
        """From the scores so far, which say how hard to look, to the relatives. No search is made twice."""
        if not (self._reference and index):
            return lambda _: None
        search = cache(partial(self._reference.search, sequence, index))
        return lambda scores: search(thorough=looks_mitochondrial(scores))

    def _reject(self, sequence: str, skim: Scores, relatives: Sequence[Relative] | None) -> Prediction | None:
        """The prediction, if the skim shows a clear negative that has no mitochondrial relative."""
        if any(relative.mitochondrial for relative in relatives or ()):
            return None
        is_clear = is_clear_negative(sequence, skim, relatives, self._rules, self._cutoff)
        return decide(sequence, skim, relatives, self._rules) if is_clear else None

    def _is_worth_examining(self, sequence: str, glance: Scores, relatives: Sequence[Relative] | None) -> bool:
        if self._options.screen_only:
            return False
        is_clear = is_clear_negative(sequence, glance, relatives, self._rules, self._cutoff)
        return self._options.assume_mitochondrial or not is_clear

    def _for_record(self, protein: Protein, prediction: Prediction, attribution: Attribution | None) -> Result:
        """What was found for a sequence, under the id and flags of one record that has it."""
        trained_on = protein.scorable and any(protein.checksum in p._checksums for p in (self, self._lender) if p)
        prediction = replace(
            prediction,
            id=protein.id,
            gene=parse_header(protein.id, protein.description).gene,
            flags=(*protein.flags, *([Flag.IN_TRAINING] if trained_on else ()), *prediction.flags),
            model=self.name,
            sequence=protein.sequence,
        )
        explanation = self._explanation(protein, prediction, attribution) if self._options.explain else None
        return Result(protein, prediction, explanation)

    def _explanation(self, protein: Protein, call: Prediction, attribution: Attribution | None) -> Explanation:
        evidence, read = np.zeros(len(protein.sequence), np.float16), np.zeros(len(protein.sequence), bool)
        neighbours = []
        if attribution:
            evidence[attribution.positions], read[attribution.positions] = attribution.evidence, True
            known = ((self._training[line], similarity) for line, similarity in attribution.neighbours)
            neighbours = [Neighbour(other.id, other.label, similarity) for other, similarity in known]
        gap = np.flatnonzero(~read)
        unread = (int(gap[0]), int(gap[-1]) + 1) if len(gap) and protein.scorable else (0, 0)
        return Explanation(protein, call.compartment, evidence, neighbours, unread, call.regions, call.relatives)

    @cached_property
    def _training(self) -> list[TrainingProtein]:
        return list(self.card.training_proteins())

    @cached_property
    def _checksums(self) -> set[str]:
        return self.card.training_checksums()

    def require_regions(self, what: str) -> None:
        """Refuse an output that needs the signal or membrane head, if the model has neither."""
        if Part.SIGNAL not in self.card.parts and Part.MEMBRANE not in self.card.parts:
            raise UsageError(
                f"the model {self.card.recipe.name} finds no signals or segments for {what}; the default does"
            )

    def _check_options(self) -> None:
        card, options = self.card, self._options
        if options.explain and not self._scorer.explains:
            raise UsageError(f"the model {card.recipe.name} cannot explain its calls; the default model can")
        if options.threshold is not None and card.screen == "none":
            raise UsageError(f"the model {card.recipe.name} has no screen, so no threshold applies")
        if options.assume_mitochondrial and not card.classes:
            raise UsageError(f"the model {card.recipe.name} is only a screen, so it cannot name a compartment")


def _option_suffix(options: Options) -> str:
    """The options that change a table, for its `model` column. The threshold has a column of its own."""
    used = {
        "assume-mitochondrial": options.assume_mitochondrial,
        "no-first-pass": not options.first_pass,
        "no-relatives": not options.relatives,
        f"{options.organism}": options.organism,
    }
    return "".join(f"+{name}" for name, applies in used.items() if applies)
