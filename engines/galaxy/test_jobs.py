"""What a tool's <test> element cannot check: chained jobs, dataset names and agreement with the command line."""

import html
import subprocess

import bioblend
import pytest
from conftest import PATIENCE, ROOT, TOOLS


def dataset(identifier):
    return {"src": "hda", "id": identifier}


@pytest.fixture(scope="module")
def run_tool(galaxy, history):
    def run(tool, inputs):
        """The dataset id of each output."""
        started = galaxy.tools.run_tool(history, tool, inputs)
        galaxy.jobs.wait_for_job(started["jobs"][0]["id"], maxwait=PATIENCE, interval=1)
        return {output["output_name"]: output["id"] for output in started["outputs"]}

    return run


@pytest.fixture(scope="module")
def read(galaxy):
    return lambda identifier: galaxy.make_get_request(f"{galaxy.url}/datasets/{identifier}/display").content.decode()


@pytest.fixture(scope="module")
def predictions(run_tool, datasets):
    return run_tool("submito_predict", {"proteins|file": dataset(datasets["proteins.fasta"])})["predictions"]


@pytest.fixture
def awkward_name(tmp_path):
    """A shell that ran any part of it would leave a file behind."""
    touch = f"touch {tmp_path}/ran"
    yield f"""Zoë's "set" $({touch}) ' `{touch}` '; {touch} #"""
    assert not list(tmp_path.iterdir())


@pytest.fixture
def awkwardly_named(galaxy, history, datasets, awkward_name):
    def wrap(file_name):
        """In a collection, because Galaxy hands an element's name to a tool unsanitized."""
        element = {"name": awkward_name, "src": "hda", "id": datasets[file_name]}
        description = {"name": awkward_name, "collection_type": "list", "element_identifiers": [element]}
        return {"src": "hdca", "id": galaxy.histories.create_dataset_collection(history, description)["id"]}

    return wrap


def test_predictions_equal_the_command_line(read, predictions):
    command = ["mito-predict", "--threads", "1", ROOT / "examples" / "proteins.fasta"]
    assert read(predictions) == subprocess.check_output(command, text=True)


@pytest.mark.parametrize("model", ["deepmito", "pspcp"])
def test_a_published_method_equals_the_command_line(run_tool, read, datasets, model):
    inputs = {
        "proteins|file": dataset(datasets["queries.fasta"]),
        "model|source": model,
        "model|profiles|source": "history",
        "model|profiles|database": dataset(datasets["database.fasta"]),
    }
    queries, database = (TOOLS / "test-data" / name for name in ("queries.fasta", "database.fasta"))
    expected = subprocess.check_output(["mito-predict", queries, "--model", model, "--db", database], text=True)
    assert f"\t{model}:" in expected and "no_profile" not in expected
    assert read(run_tool("submito_predict", inputs)["predictions"]) == expected


def test_predictions_are_refused_as_labels(run_tool, predictions):
    with pytest.raises(bioblend.ConnectionError, match="These are predictions"):
        run_tool("submito_eval", {"scored|predictions": dataset(predictions), "labels": dataset(predictions)})


def test_labels_must_be_chosen(run_tool, predictions):
    with pytest.raises(bioblend.ConnectionError, match="at least 1 datasets are required"):
        run_tool("submito_eval", {"scored|predictions": dataset(predictions)})


def data_inputs(inputs):
    """In every case of every conditional."""
    for field in inputs:
        if field["type"] == "data":
            yield field
        for group in (field, *field.get("cases", ())):
            yield from data_inputs(group.get("inputs", ()))


@pytest.mark.usefixtures("predictions")
def test_forms_preselect_only_sequences_models_and_recipes(galaxy, history):
    kinds = set()
    for tool in galaxy.tools.get_tools():
        if tool["id"].startswith("submito_"):
            for field in data_inputs(galaxy.tools.build(tool["id"], history_id=history)["inputs"]):
                for chosen in (field["value"] or {}).get("values", ()):
                    kinds.add((field["label"], galaxy.datasets.show_dataset(chosen["id"])["extension"]))
    assert kinds == {
        ("Protein sequences", "fasta"),
        ("Reference proteins", "fasta"),
        ("Model file", "zip"),
        ("Recipe file", "yaml"),
    }


def test_a_scan_and_regions_reach_the_report(run_tool, read, datasets):
    proteins = dataset(datasets["queries.fasta"])
    scan = run_tool("submito_variant", {"fasta": proteins, "task|kind": "scan", "task|names": "TIM10_HUMAN"})["effects"]
    assert "TIM10_HUMAN" in read(run_tool("submito_report", {"scan": dataset(scan), "fasta": proteins})["report"])
    tables = {name: dataset(datasets[f"{name}.tsv"]) for name in ("predictions", "regions")}
    command = ["mito-report", TOOLS / "test-data/predictions.tsv", "--regions", TOOLS / "test-data/regions.tsv"]
    assert read(run_tool("submito_report", tables)["report"]) == subprocess.check_output(command, text=True)


def test_blast_database_from_the_history(galaxy, run_tool, datasets):
    database = run_tool("makeblastdb", {"fasta": dataset(datasets["database.fasta"])})["database"]
    inputs = {
        "fasta": dataset(datasets["queries.fasta"]),
        "profiles|source": "history",
        "profiles|database": dataset(database),
        "profiles|settings|search": "exact",
    }
    profiles = run_tool("submito_pssm", inputs)["output"]
    assert "3 records: 0 without hits" in galaxy.datasets.show_dataset(profiles)["misc_info"]


def test_dataset_name_stays_text_in_a_file_name(run_tool, read, awkwardly_named):
    inputs = {"uniprot": awkwardly_named("uniprot.tsv"), "evidence": "any", "max_identity": 1}
    first_row = read(run_tool("submito_dataset", inputs)["labels"]).splitlines()[1]
    assert "\tZo__s__set____touch" in first_row


def test_dataset_name_and_title_stay_text_in_the_report(run_tool, read, awkwardly_named, awkward_name):
    metrics = {"batch": True, "values": [awkwardly_named("metrics.tsv")]}
    outputs = run_tool("submito_report", {"evaluations_0|metrics": metrics, "title": f"Title {awkward_name}"})
    page = html.unescape(read(outputs["report"]))
    assert f"Title {awkward_name}" in page
    assert awkward_name in page.replace(f"Title {awkward_name}", "")
