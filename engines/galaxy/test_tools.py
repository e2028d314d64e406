"""The <test> elements of each tool, run by Galaxy's own test runner."""

from xml.etree import ElementTree

import pytest
from conftest import PATIENCE, TOOLS
from galaxy.tool_util.verify.interactor import verify_tool

ROOTS = [ElementTree.parse(path).getroot() for path in sorted(TOOLS.glob("mito_*.xml"))]
CASES = [(root.get("id"), index) for root in ROOTS for index in range(len(root.findall("tests/test")))]


@pytest.fixture
def reuse_uploads(interactor, galaxy, datasets, monkeypatch):
    """The runner would upload every input anew, which takes most of a test's time."""

    def describe(test_data, **_):
        dataset = datasets[test_data["fname"]]
        assert galaxy.datasets.show_dataset(dataset)["extension"] == test_data["ftype"]
        return {"class": "File", "galaxy_id": dataset}

    monkeypatch.setattr(interactor, "remote_to_input", describe)


@pytest.mark.usefixtures("reuse_uploads")
@pytest.mark.parametrize(("tool", "index"), CASES)
def test_tool(interactor, history, tool, index):
    results = []
    verify_tool(
        tool, interactor, test_index=index, test_history=history, maxseconds=PATIENCE, register_job_data=results.append
    )
    assert [result["status"] for result in results] == ["success"]
