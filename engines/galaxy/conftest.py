"""The Galaxy that with-galaxy has started, with all test data in one history."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests
from bioblend.galaxy import GalaxyInstance
from galaxy.tool_util.verify.interactor import GalaxyInteractorApi

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
TOOLS = ROOT / "tool_xml"
# Far above need, so that a busy machine fails nothing.
PATIENCE = 1200


def planemo(*arguments):
    command = [Path(sys.executable).with_name("planemo"), *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stdout


def upload(galaxy, history, files):
    """Dataset ids for (path, datatype) pairs, from one job: each job costs Galaxy many seconds."""
    elements = [{"src": "files", "name": path.name, "ext": kind, "auto_decompress": False} for path, kind in files]
    targets = [{"destination": {"type": "hdas"}, "elements": elements}]
    with ExitStack() as stack:
        streams = {f"files_{n}|file_data": stack.enter_context(path.open("rb")) for n, (path, _) in enumerate(files)}
        response = requests.post(
            f"{galaxy.url}/tools/fetch",
            headers={"x-api-key": galaxy.key},
            data={"history_id": history, "targets": json.dumps(targets)},
            files=streams,
            timeout=PATIENCE,
        )
    assert response.ok, response.text
    galaxy.jobs.wait_for_job(response.json()["jobs"][0]["id"], maxwait=PATIENCE, interval=1)
    return {output["name"]: output["id"] for output in response.json()["outputs"]}


def register_user():
    """Galaxy's own client for tool tests, which registers the test user."""
    return GalaxyInteractorApi(galaxy_url=os.environ["SUBMITO_TEST_URL"], master_api_key="test-admin-key")


def connect(interactor):
    return GalaxyInstance(os.environ["SUBMITO_TEST_URL"], key=interactor.api_key)


@pytest.fixture(scope="session")
def interactor():
    return register_user()


@pytest.fixture(scope="session")
def galaxy(interactor):
    return connect(interactor)


@pytest.fixture(scope="session")
def history(galaxy):
    return galaxy.histories.create_history("submito-tools tests")["id"]


@pytest.fixture(scope="session")
def datasets(galaxy, history):
    """Dataset ids by file name."""
    kinds = {".tsv": "tabular", ".gz": "fasta.gz", ".pssm": "txt"}
    paths = [
        path for path in sorted((TOOLS / "test-data").iterdir()) if not path.match("blastdb*") and path.suffix != ".md"
    ]
    paths.append(ROOT / "examples" / "proteins.fasta")
    return upload(galaxy, history, [(path, kinds.get(path.suffix, path.suffix[1:])) for path in paths])
