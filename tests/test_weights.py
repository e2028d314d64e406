"""Getting the weights from a mirror, and keeping to the GPU once it is chosen."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import onnxruntime
import pytest
from conftest import ROOT, refusal, run

from submito_tools.features.esm_weights import fetch_weights
from submito_tools.graphs.running import open_session


@pytest.fixture
def mirror(tmp_path):
    """A private mirror on this machine. Gives its address and the weights."""
    fetch_weights(tmp_path / "original")
    weights = next((tmp_path / "original").iterdir()).read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = self.headers["Authorization"] == "Bearer secret"
            self.send_response(200 if allowed else 401)
            self.send_header("X-Repo-Commit", self.path.split("/")[-2])
            self.send_header("ETag", hashlib.sha256(weights).hexdigest())
            self.send_header("Content-Length", str(len(weights) * allowed))
            self.end_headers()
            if allowed and self.command == "GET":
                self.wfile.write(weights)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", weights
        server.shutdown()


def environment(home, host, **more):
    return {"HOME": str(home), "PYTHONPATH": str(ROOT), "HF_ENDPOINT": f"http://{host}", **more}


def test_a_private_mirror(mirror, tmp_path):
    host, weights = mirror
    fetch = ("predict", "--fetch-weights", tmp_path / "fetched")
    assert f"{host} (HTTP status 401; check HF_TOKEN)" in refusal(*fetch, env=environment(tmp_path, host))
    run(*fetch, env=environment(tmp_path, host, HF_TOKEN="secret"))
    assert next((tmp_path / "fetched").iterdir()).read_bytes() == weights
    # Without the token, only the cache can answer.
    run(*fetch, env=environment(tmp_path, host))


def test_no_connection_is_reported_at_once_with_host_and_cause(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{not_listening.getsockname()[1]}"
        # The client's own retries wait for 23 s.
        options = {"env": environment(tmp_path, f"me:password@{host}"), "timeout": 20}
        message = refusal("predict", "--fetch-weights", tmp_path / "fetched", **options)
    assert f"from {host} (" in message and "refused" in message and "password" not in message


def test_a_gpu_session_never_falls_back_to_the_cpu():
    session = mock.create_autospec(onnxruntime.InferenceSession)
    session.return_value.get_providers.return_value = cuda = ["CUDAExecutionProvider"]
    stand_ins = {"InferenceSession": session, "get_available_providers": lambda: cuda, "preload_dlls": mock.Mock()}
    with mock.patch.multiple(onnxruntime, **stand_ins):
        open_session(b"", "cuda").disable_fallback.assert_called_once()
