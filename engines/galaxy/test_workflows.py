"""Each workflow is imported and run as its -tests.yml file says."""

import json

import pytest
import yaml
from conftest import PATIENCE, TOOLS, planemo

pytestmark = pytest.mark.parametrize("name", ["predict", "train"])


def test_workflow_opens_without_warnings(galaxy, name):
    """The editor warns of a parameter without a value, and of a tool in another version."""
    workflow = yaml.safe_load((TOOLS / "workflows" / f"{name}.gxwf.yml").read_text())
    imported = galaxy.workflows.import_workflow_dict(workflow)["id"]
    opened = galaxy.make_get_request(f"{galaxy.url}/workflows/{imported}/download?style=editor").json()
    assert not opened["upgrade_messages"]
    assert not any(step["errors"] for step in opened["steps"].values())


def test_workflow(galaxy, interactor, tmp_path, name):
    results = tmp_path / "results.json"
    planemo(
        "test",
        "--engine=external_galaxy",
        "--no_shed_install",
        f"--galaxy_url={galaxy.base_url}",
        f"--galaxy_user_key={galaxy.key}",
        f"--galaxy_admin_key={interactor.master_api_key}",
        f"--test_timeout={2 * PATIENCE}",
        f"--test_output={tmp_path / 'results.html'}",
        f"--test_output_json={results}",
        TOOLS / "workflows" / f"{name}.gxwf.yml",
    )
    assert [test["data"]["status"] for test in json.loads(results.read_text())["tests"]] == ["success"]
