"""ONNX graphs: writing them, and running them."""
