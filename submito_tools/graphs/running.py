"""Running ONNX graphs, on a CPU or a GPU."""

import io
import re
from contextlib import redirect_stdout
from typing import Literal

import onnxruntime

from submito_tools.errors import SubmitoError

Device = Literal["cpu", "cuda"]
_CUDA = "CUDAExecutionProvider"


def open_session(graph: bytes, device: Device = "cpu", *, keeps_memory: bool = True) -> onnxruntime.InferenceSession:
    """A session that, on a CPU, computes on the calling thread.

    Callers run it from several threads at once. That scales better than splitting each operator,
    and keeps results independent of the number of threads.
    With `keeps_memory`, it holds on to what its largest input took.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Patterns are kept for each input shape, and every protein length is a new shape.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = keeps_memory
    if device == "cuda":
        return _open_on_gpu(graph, options)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _open_on_gpu(graph: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    if _CUDA not in onnxruntime.get_available_providers():
        raise SubmitoError("the device cuda needs onnxruntime-gpu in place of onnxruntime; see the extra [cuda]")
    onnxruntime.set_default_logger_severity(4)
    problem = "no usable NVIDIA GPU, driver or CUDA libraries"
    try:
        # The runtime prints its complaints to standard output, where the predictions go.
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
            # TF32 keeps only three digits, and the results must be the CPU's.
            session = onnxruntime.InferenceSession(graph, options, [(_CUDA, {"use_tf32": 0})], enable_fallback=False)
        # Without its libraries, the runtime silently computes on the CPU.
        if _CUDA in session.get_providers():
            # Otherwise a failed run is repeated on the CPU; ONNX Runtime 1.21 ignores enable_fallback above.
            session.disable_fallback()
            return session
    # The runtime's errors share no base class.
    except Exception as error:
        found = re.search(r"CUDA failure \d+: [^;\n]+", str(error))
        problem = found[0].strip() if found else problem
    raise SubmitoError(f"cannot compute on the device cuda: {problem}")
