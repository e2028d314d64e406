"""encode.py ours|transformers|650M|matmul SEQUENCES WEIGHTS OUT: time an encoder, or matrix products, on one core.

It imports little, because `transformers` runs under another Python. OUT gets the wall and CPU seconds, the
operations done, and the states of the first protein.
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", HF_HUB_OFFLINE="1")

import numpy as np

LAYERS, WIDTH = 3, 320
TOKENS = "LAGVSERTIDPKQNFYMHWCXBUZO"


def ours(_: Path) -> Callable[[str], Any]:
    from submito_tools.features.esm_encoder import Encoder

    return Encoder([LAYERS]).encode


def transformers(weights: Path | None, layers: int = LAYERS, width: int = WIDTH) -> Callable[[str], Any]:
    """Without weights they are random, which takes the same time."""
    import torch  # type: ignore[import-not-found]
    from safetensors.torch import load_file
    from transformers import EsmConfig, EsmModel  # type: ignore[import-not-found]

    torch.set_num_threads(1)
    shape = {"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": 20, "vocab_size": 33}
    config = EsmConfig(
        **shape,
        **{"num_hidden_layers": layers, "position_embedding_type": "rotary", "layer_norm_eps": 1e-5},
        **{"token_dropout": True, "emb_layer_norm_before": False, "mask_token_id": 32, "pad_token_id": 1},
        attn_implementation="sdpa",
    )
    model = EsmModel(config, add_pooling_layer=False).eval()
    if weights:
        stored = {
            name.removeprefix("esm."): array for name, array in load_file(weights).items() if "contact" not in name
        }
        model.load_state_dict(stored, strict=False)
    # It belongs after the sixth layer.
    model.encoder.emb_layer_norm_after = torch.nn.Identity()

    def encode(sequence: str) -> Any:
        tokens = [0, *(4 + TOKENS.index(residue if residue in TOKENS else "X") for residue in sequence), 2]
        with torch.inference_mode():
            return model(torch.tensor([tokens])).last_hidden_state[0, 1:-1].numpy()

    return encode


def clock(action: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - wall, time.process_time() - cpu


def operations(sequences: Sequence[str], kind: str) -> int:
    """Those of the matrix products: a layer has 12 WIDTH² weights, and attention makes two products."""
    # Ours looks up the first layer's three projections, and gets no credit for work that it does not do.
    matrices = 12 * LAYERS - (3 if kind == "ours" else 0)
    return sum(2 * matrices * WIDTH**2 * n + 4 * LAYERS * WIDTH * n**2 for n in (len(s) + 2 for s in sequences))


def main(kind: str, sequences_file: str, weights: str, output: str) -> None:
    if kind == "matmul":
        square = np.random.default_rng(0).random((2048, 2048), np.float32)
        np.savez(output, seconds=min(clock(lambda: square @ square) for _ in range(10)), operations=2 * 2048**3)
        return
    sequences = Path(sequences_file).read_text().split()
    encode = {"ours": ours, "transformers": transformers, "650M": lambda _: transformers(None, 33, 1280)}[kind](
        Path(weights)
    )
    first = encode(sequences[0])
    seconds = clock(lambda: [len(encode(sequence)) for sequence in sequences])
    np.savez(output, seconds=seconds, operations=operations(sequences, kind), first=first)


if __name__ == "__main__":
    main(*sys.argv[1:])
