"""The memory that vetting works out is never less than what a graph's values take when it runs."""

import zipfile

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import ROOT

from submito_tools.bundle.sizes import most_bytes
from submito_tools.bundle.vetting import check_graphs
from submito_tools.graphs.building import Graph


def per_residue_network():
    graph = Graph()
    states = graph.op("LayerNormalization", graph.input("features", ["residues", 320]), np.ones(320))
    first = graph.op("Slice", states, np.array([0]), np.array([200]))
    positions = graph.op("Slice", np.ones((200, 64)), np.array([0]), graph.op("Shape", first, end=1))
    hidden = graph.op("Add", graph.op("Erf", graph.op("Gemm", first, np.ones((64, 320)), transB=1)), positions)
    channels = graph.op("Unsqueeze", graph.op("Transpose", hidden), np.array([0]))
    convolved = graph.op("Relu", graph.op("Conv", channels, np.ones((32, 64, 9)), pads=[4, 4]))
    return graph.serialize({"sites": graph.op("Softmax", graph.op("Reshape", convolved, np.array([32, -1])))})


def graphs():
    yield pytest.param(per_residue_network(), id="per residue")
    for path in sorted((ROOT / "submito_tools" / "data" / "models").glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            name = next(name for name in archive.namelist() if name.endswith(".onnx"))
            yield pytest.param(archive.read(name), id=path.stem)


@pytest.mark.parametrize("residues", [30, 300])
@pytest.mark.parametrize("graph", list(graphs()))
def test_the_bound_holds_and_is_close(graph, residues):
    check_graphs([graph])
    model = onnx.load_from_string(graph)
    bound = most_bytes(model.graph, residues)
    given = {
        value.name: np.ones([size.dim_value or residues for size in value.type.tensor_type.shape.dim], np.float32)
        for value in model.graph.input
    }
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for node in model.graph.node for name in node.output)
    computed = onnxruntime.InferenceSession(model.SerializeToString()).run(None, given)
    held = [*given.values(), *computed, *map(onnx.numpy_helper.to_array, model.graph.initializer)]
    assert 1 <= bound / (4 * sum(value.size for value in held)) < 2
