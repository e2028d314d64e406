"""The encoder on one core, beside the same layers in `transformers` and this CPU's limit for matrix products."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from bench import Bench, Row, against
from timing import Cost

# The most residues that the default model reads at once.
LONGEST = 400


def encoder(bench: Bench, sizes: Sequence[int]) -> Iterator[Row]:
    (weights,) = bench.weights().glob("*.safetensors")

    def run(python: object, kind: str, size: int, sequences: object) -> tuple[Cost, float, Any]:
        output = bench.folder / f"{size}.{kind}.npz"
        script = Path(__file__).resolve().with_name("encode.py")
        process = bench.timed(f"encode {kind} {size}", python, script, kind, sequences, weights, output)
        with np.load(output) as result:
            wall, cpu = result["seconds"]
            return Cost(wall, cpu, process.peak_megabytes), result["operations"] / wall / 1e9, result.get("first")

    product, limit, _ = run(sys.executable, "matmul", 0, "")
    yield Row("The limit: NumPy's float32 matrix product, one core", None, product, f"{limit:.0f} GFLOP/s")
    for size in sizes:
        sequences = [protein.sequence[:LONGEST] for protein in bench.proteins(size)]
        path = bench.table(f"{size}.sequences.txt", ([sequence] for sequence in sequences))

        def rates(cost: Cost, rate: float, residues: int = sum(map(len, sequences))) -> str:
            return (
                f"{residues / cost.wall_seconds:,.0f} residues/s; {rate:.0f} GFLOP/s, {rate / limit:.0%} of the limit"
            )

        cost, rate, states = run(sys.executable, "ours", size, path)
        row = Row("The encoder, three layers, one core", size, cost, rates(cost, rate))
        if not bench.options.transformers_python:
            yield row
            continue
        peer, peer_rate, wanted = run(bench.options.transformers_python, "transformers", size, path)
        yield row._replace(note=f"{row.note}; {against(peer, cost, '`transformers`')}")
        gap = np.linalg.norm(states - wanted) / np.linalg.norm(wanted)
        note = f"{rates(peer, peer_rate)}; states differ by {gap:.0e} of their norm"
        yield Row("Peer: the same layers in `transformers`", size, peer, note)
