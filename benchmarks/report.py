"""Measure a report on a proteome: how long it takes to write, its size, and how soon it is usable in a browser.

The predictions are invented, and as bulky as they can be: every protein has evidence, five relatives and five
neighbours. Run it from the checkout as `PYTHONPATH=tests python benchmarks/report.py proteome.fasta.gz`.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from browsers import BROWSERS, launched, wait_for

from submito_tools import records
from submito_tools.io.explanations import Explanation, Neighbour, explanation_writer
from submito_tools.io.fasta import Fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.headers import Header, parse_header
from submito_tools.io.predictions import write_tsv
from submito_tools.records import COMPARTMENTS, Prediction, Protein, Region, Relative

THRESHOLD = 0.3
LINKS = "#protein-table tbody a"


def invent(protein: Protein, others: Sequence[Header], random: np.random.Generator) -> tuple[Prediction, Explanation]:
    """A call with every column filled."""
    length, p_mitochondrial = len(protein.sequence), random.beta(0.1, 0.7)
    chances, accepted = random.dirichlet([0.2] * len(COMPARTMENTS)), p_mitochondrial >= THRESHOLD
    call = COMPARTMENTS[chances.argmax()] if accepted else records.NOT_MITOCHONDRIAL
    score = chances.max() if accepted else 1 - p_mitochondrial
    confidence = records.call_confidence(call, score, p_mitochondrial, False)
    site = min(int(random.integers(15, 60)), length) if accepted else None
    starts = range(80, length - 20, 45)[: random.poisson(1)]
    regions = [Region(records.Signal.PRESEQUENCE, 1, site, p_mitochondrial)] if site else []
    regions += [Region(records.Segment.HELIX, start, start + 20, random.random()) for start in starts]
    identities = sorted(random.uniform(0.25, 1, 5), reverse=True)
    similar = [others[index] for index in random.integers(len(others), size=5)]
    relatives = [
        Relative(other.accession, other.gene, other.organism, (call,), records.Evidence.GO, identity, random.random())
        for other, identity in zip(similar, identities, strict=True)
    ]
    prediction = Prediction(
        *(protein.id, length, call, score, p_mitochondrial, tuple(chances)),
        flags=(records.Flag.UNCERTAIN,) * int(confidence < 0.7),
        confidence=confidence,
        candidates=(call,),
        basis=list(records.Basis)[random.integers(len(records.Basis))],
        signal=records.Signal.PRESEQUENCE if site else records.Signal.NONE,
        p_presequence=p_mitochondrial * random.random(),
        cleavage_site=site,
        membrane=(records.Membrane.NONE, records.Membrane.SINGLE_PASS, records.Membrane.MULTI_PASS)[
            min(len(starts), 2)
        ],
        helices=len(starts),
        relative=f"{similar[0].accession} {similar[0].gene}",
        relative_identity=identities[0],
        relative_location=(call,),
        threshold=THRESHOLD,
    )
    neighbours = [Neighbour(other.accession, call, random.random()) for other in similar]
    return prediction, Explanation(
        protein, call, random.normal(0, 0.02, length), neighbours, (0, 0), regions, relatives
    )


def write_report(fasta: Path, folder: Path) -> Path:
    """Invent the inputs, and time mito-report on them."""
    table, explain, report = folder / "predictions.tsv", folder / "explain.npz", folder / "report.html"
    proteins, random = list(Fasta(fasta)), np.random.default_rng(0)
    headers = [parse_header(protein.id, protein.description) for protein in proteins]
    predictions = []
    with explanation_writer(explain, as_tsv=False) as write:
        for protein in proteins:
            prediction, explanation = invent(protein, headers, random)
            predictions.append(prediction)
            write(explanation)
    with text_output(table) as stream:
        write_tsv(stream, predictions)
    executable = Path(sys.executable).with_name("mito-report")
    subprocess.run([executable, table, "--fasta", fasta, "--explain", explain, "-o", report], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(proteins):,} proteins: {report.stat().st_size / 1e6:.1f} MB", end=", ")
    print(f"written in {usage.ru_utime + usage.ru_stime:.1f} s of CPU time and {usage.ru_maxrss / 1e3:.0f} MB")
    return report


def measure(report: Path, browser_name: str, repeats: int) -> None:
    """Print the wall time of each thing that a reader does."""
    seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[step].append(time.perf_counter() - start)

    with launched(browser_name) as browser:
        for _ in range(repeats):
            with browser.tab("about:blank") as page:
                with timed("usable"):
                    page.go(report.as_uri())
                    wait_for(lambda page=page: page.texts("#search"))
                with timed("sort"):
                    page.click("th button", "Protein")
                with timed("search"):
                    page.paste("#search", page.text(LINKS))
                with timed("open a protein"):
                    page.click(LINKS)
                    page.text("dialog [data-track]")
    print(f"{browser_name} {browser.version}, at a load of {os.getloadavg()[0]:.1f}")
    for step, times in seconds.items():
        print(f"  {step}\t{statistics.median(times):.2f} s\t(median of {len(times)}; slowest {max(times):.2f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", type=Path)
    parser.add_argument("--repeats", type=int, default=5, help="times to load the page (default: 5)")
    options = parser.parse_args()
    with scratch_folder() as folder:
        report = write_report(options.fasta, folder)
        for browser in BROWSERS:
            measure(report, browser, options.repeats)


if __name__ == "__main__":
    main()
