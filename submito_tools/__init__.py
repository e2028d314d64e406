"""Predict mitochondrial proteins and their compartment from sequence alone."""

import os

__version__ = "0.3.0"

# ONNX Runtime reads this on import; otherwise it stores a device id and reports its usage.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
