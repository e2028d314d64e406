"""Measure a report: how long it takes to write, its size, and how soon it is usable in headless Chromium."""

import argparse
import itertools
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import sync_playwright

from submito_tools.io.explanations import explanation_writer, read_explanations
from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.predictions import read_predictions, write_tsv

Item = TypeVar("Item")
Inputs = tuple[Path, Path, Path]


def repeated(inputs: Inputs, count: int, folder: Path) -> Inputs:
    """The same proteins over and over, under new ids."""

    def numbered(items: Sequence[Item]) -> Iterator[tuple[int, Item]]:
        return enumerate(itertools.islice(itertools.cycle(items), count))

    table, fasta, explain = folder / "predictions.tsv", folder / "proteins.fasta", folder / "explain.npz"
    predictions, alike, choose = list(read_predictions(inputs[0])), defaultdict(list), random.Random(0).choice
    for prediction in predictions:
        alike[prediction.compartment].append(prediction)
    # With their own scores, copies would be ranked side by side and compress each other.
    copies = (
        replace(choose(alike[p.compartment]), id=f"{p.id}_{n}", length=p.length) for n, p in numbered(predictions)
    )
    with text_output(table) as stream:
        write_tsv(stream, copies)
    with text_output(fasta) as stream:
        write_fasta(stream, (replace(p, id=f"{p.id}_{n}") for n, p in numbered(list(Fasta(inputs[1])))))
    with explanation_writer(explain, as_tsv=False) as write:
        for n, item in numbered(read_explanations(inputs[2])):
            write(replace(item, protein=replace(item.protein, id=f"{item.protein.id}_{n}")))
    return table, fasta, explain


def measure(inputs: Inputs, report: Path, repeats: int) -> None:
    seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[step].append(time.perf_counter() - start)

    table, fasta, explain = inputs
    executable = Path(sys.executable).with_name("mito-report")
    with timed("write"):
        subprocess.run([executable, table, "--fasta", fasta, "--explain", explain, "-o", report], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(repeats):
            with browser.new_page() as page:
                first_protein = page.locator("#protein-table tbody button").first
                with timed("usable"):
                    page.goto(report.as_uri())
                    first_protein.wait_for()
                with timed("sort"):
                    page.click("th[data-key=id] button")
                with timed("search"):
                    page.fill("#search", first_protein.inner_text())
                with timed("open a protein"):
                    first_protein.click()
                    page.locator("dialog svg").wait_for()
    print(f"size\t{report.stat().st_size / 1e6:.1f} MB")
    for step, times in seconds.items():
        print(f"{step}\t{statistics.median(times):.2f} s\t(median of {len(times)}; slowest {max(times):.2f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("predictions", "fasta", "explain"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--proteins", type=int, help="repeat the input up to this many proteins")
    parser.add_argument("--repeats", type=int, default=5, help="times to load the page (default: 5)")
    options = parser.parse_args()
    inputs = options.predictions, options.fasta, options.explain
    with scratch_folder() as folder:
        if options.proteins:
            inputs = repeated(inputs, options.proteins, folder)
        measure(inputs, folder / "report.html", options.repeats)


if __name__ == "__main__":
    main()
