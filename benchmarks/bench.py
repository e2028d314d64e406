"""The folder of a run: its seeded inputs, and each finished measurement, so that a rerun resumes."""

import hashlib
import json
import random
import statistics
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from timing import Cost, measure

import submito_tools
from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import text_output
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, Protein
from submito_tools.resources import available_cpus


class Row(NamedTuple):
    what: str
    proteins: int | None
    cost: Cost
    note: str = ""


def _code_checksum() -> str:
    """A measurement is reused only while the package, its models and these scripts stay the same."""
    digest = hashlib.sha256()
    for folder in (Path(submito_tools.__file__).parent, Path(__file__).parent):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()


class Bench:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.folder: Path = options.folder
        self.cores = available_cpus()
        settings = {"db": str(options.db), "seed": options.seed, "cores": self.cores}
        self._file = self.folder / "measurements.json"
        stored = json.loads(self._file.read_text()) if self._file.exists() else {"settings": settings, "costs": {}}
        if stored["settings"] != settings:
            raise SystemExit(f"{self.folder} holds a run with {stored['settings']}; delete it or use another --folder")
        self._code = _code_checksum()
        if stored.get("code") != self._code:
            stored["costs"] = {}
        self._settings = settings
        self.costs = {key: Cost(*cost) for key, cost in stored["costs"].items()}
        self.folder.mkdir(parents=True, exist_ok=True)

    def save(self, key: str, cost: Cost) -> None:
        self.costs[key] = cost
        with text_output(self._file) as stream:
            json.dump({"settings": self._settings, "code": self._code, "costs": self.costs}, stream, indent=1)

    def once(self, key: str, action: Callable[[], Cost]) -> Cost:
        if key not in self.costs:
            self.save(key, action())
        return self.costs[key]

    def timed(self, key: str, *command: object, repeats: int = 1) -> Cost:
        """The median cost of a command, which runs in the folder."""

        def median() -> Cost:
            runs = [measure(*command, cwd=self.folder) for _ in range(repeats)]
            return Cost(*map(statistics.median, zip(*runs, strict=True)))

        return self.once(key, median)

    @cached_property
    def _shuffled(self) -> list[Protein]:
        proteins = [protein for protein in Fasta(self.options.db) if protein.scorable]
        random.Random(self.options.seed).shuffle(proteins)
        return proteins

    def fasta(self, size: int) -> Path:
        """A random sample of the database. Each is the start of any larger one."""
        path = self.folder / f"{size}.fasta"
        if not path.exists():
            if size > len(self._shuffled):
                raise SystemExit(f"{self.options.db} has fewer than {size} proteins; see --sizes")
            with text_output(path) as stream:
                write_fasta(stream, self._shuffled[:size])
        return path

    def proteins(self, size: int) -> list[Protein]:
        return list(Fasta(self.fasta(size)))

    def compartments(self, size: int) -> list[str]:
        """Made up, which is the slowest case for an SVM. A third are mitochondrial."""
        names = [*COMPARTMENTS, *[NOT_MITOCHONDRIAL] * 8]
        return [names[index % len(names)] for index in range(size)]

    def labels(self, size: int) -> Path:
        rows = zip((protein.id for protein in self.proteins(size)), self.compartments(size), strict=True)
        return self.table(f"{size}.labels.tsv", [("id", "compartment"), *rows])

    def table(self, name: str, rows: Iterable[Sequence[str]]) -> Path:
        with text_output(self.folder / name) as stream:
            stream.writelines("\t".join(row) + "\n" for row in rows)
        return self.folder / name

    def weights(self) -> Path:
        """Fetching them first keeps a download out of the timings."""
        self.timed("weights", "mito-predict", "--fetch-weights", "weights")
        return self.folder / "weights"


def against(peer: Cost, ours: Cost, name: str) -> str:
    ratio = peer.wall_seconds / ours.wall_seconds
    return f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}x {name}"
