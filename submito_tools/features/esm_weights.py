"""The pretrained ESM-2 weights (Lin et al. 2023, MIT licence): where they are, and that they are intact."""

import hashlib
import logging
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import safetensors.numpy

from submito_tools.errors import SubmitoError
from submito_tools.io.files import binary_output
from submito_tools.numeric import Array

ENCODER = "esm2_t6_8M_UR50D"
_ON_THE_HUB = (f"facebook/{ENCODER}", "model.safetensors")
_REVISION = "c731040fcd8d73dceaa04b0a8e6329b345b0f5df"
_SHA256 = "24c5fa474c48f3b754b86efe752d5f189d2bcd88190fa2270fc92b2ef3034189"
_FILE_NAME = f"{ENCODER}.safetensors"


def load_weights() -> dict[str, Array]:
    """The encoder's arrays by name, from SUBMITO_WEIGHTS, the hub's cache or, the first time, the network."""
    return safetensors.numpy.load(_checked_bytes())


def fetch_weights(folder: Path) -> None:
    """Fill a folder for SUBMITO_WEIGHTS, which may be that very folder."""
    content = _checked_bytes(may_download=True)
    with binary_output(folder / _FILE_NAME) as stream:
        stream.write(content)


def _checked_bytes(may_download: bool = False) -> bytes:
    folder = os.environ.get("SUBMITO_WEIGHTS")
    if folder and (Path(folder) / _FILE_NAME).is_file():
        path = Path(folder) / _FILE_NAME
    elif folder and not may_download:
        raise SubmitoError(f"SUBMITO_WEIGHTS has no {_FILE_NAME}; fill it with: mito-predict --fetch-weights {folder}")
    else:
        path = _download()
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != _SHA256:
        raise SubmitoError(
            f"the ESM-2 weights in {path.resolve()} fail their checksum; delete the file and fetch again"
        )
    return content


def _download() -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if isinstance(cached := try_to_load_from_cache(*_ON_THE_HUB, revision=_REVISION), str):
        return Path(cached)
    # A stored login is for huggingface.co, and must not go to a mirror unasked.
    token = os.environ.get("HF_TOKEN", "").strip() or False
    try:
        # The download retries for a long time when there is no network; this request fails at once.
        url = hf_hub_url(*_ON_THE_HUB, revision=_REVISION)
        get_hf_file_metadata(url, token=token, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hf_hub_download(*_ON_THE_HUB, revision=_REVISION, token=token))
    # The client passes on its HTTP library's errors, which are no OSErrors.
    except Exception as error:
        host = urlsplit(constants.ENDPOINT).netloc.rpartition("@")[2]
        raise SubmitoError(
            f"cannot get the ESM-2 weights from {host} ({_cause(error)}); run "
            "'mito-predict --fetch-weights DIR' on a connected machine and set SUBMITO_WEIGHTS=DIR here"
        ) from None


def _cause(error: Exception) -> str:
    """Why a download failed, in a few words."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"HTTP status {status}" + ("; check HF_TOKEN" if status in (401, 403) else "")
    # An address may hold a password.
    return re.sub(r"https?://\S+", "it", str(error).partition("\n")[0])[:200] or type(error).__name__
