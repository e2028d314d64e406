"""Nextflow and Galaxy keep up with the executables. These tests read the wrappers; engines/ runs them."""

import importlib
import json
import re
from configparser import ConfigParser
from unittest import mock
from xml.etree import ElementTree

import pytest
from conftest import ROOT, run

from submito_tools.annotate.enrichment import Enrichment
from submito_tools.cli.command import Command
from submito_tools.datasets.members import LABEL_COLUMNS
from submito_tools.io import explanations, metrics, predictions, regions
from submito_tools.io.variant_effects import VariantEffect
from submito_tools.recipes.loading import shipped_recipes
from submito_tools.records import Flag

_SETUP = ConfigParser()
_SETUP.read(ROOT / "setup.cfg")
MODULES = dict(re.findall(r"(\S+) = (\S+):main", _SETUP["options.entry_points"]["console_scripts"]))

NEVER_PASSED = {"--help", "--quiet", "--version"}
SEARCH = "--db --search --iterations --evalue --max-hits --memory --cache"
# For each wrapper and executable, the options that it does not pass, and why.
LEFT_OUT = {
    "nextflow": {
        "mito-dataset": {"--only-negatives": "such a set cannot be trained on"},
        "mito-eval": {"--model --subset": "it scores complete out-of-fold predictions"},
        "mito-features": {"--device": "no task asks for a GPU; ext.args can"},
        "mito-predict": {
            "--device": "no task asks for a GPU; ext.args can",
            "--format --regions-format --explain-format": "mito-merge converts the joined parts",
            SEARCH: "mito-pssm searches",
        },
        "mito-pssm": {"--import --allow-missing": "importing is one quick command"},
        "mito-train": {"--recipe": "the features name it", "--other-depths": "a run searches one database"},
    },
    "galaxy": {
        "mito-features": {"--device": "no tool asks for a GPU"},
        "mito-predict": {
            "--device": "no tool asks for a GPU",
            "--fetch-weights": "for the administrator",
            "--memory": "GALAXY_MEMORY_MB is read",
        },
        "mito-pssm": {"--index-only --list-files": "for the administrator", "--memory": "GALAXY_MEMORY_MB is read"},
        "mito-split": {"--needs-of-recipe --needs-of-model --list-folds": "for planning Nextflow's tasks"},
        "mito-train": {"--fold": "one job runs all folds"},
    },
}


def options_of(executable):
    with mock.patch.object(Command, "execute", lambda parser, *_: parser):
        return [
            action for action in importlib.import_module(MODULES[executable]).main()._actions if action.option_strings
        ]


def nextflow_commands(executable):
    """The scripts that run it, and the options that conf/modules.config gives their processes."""
    scripts = {}
    for module in ROOT.glob("modules/*/main.nf"):
        script = module.read_text().partition("script:")[2].partition("stub:")[0]
        if re.search(rf"^ *{executable} ", script, re.MULTILINE):
            scripts[module.parent.name.upper()] = script
    workflows = "".join(path.read_text() for path in ROOT.glob("*workflows/*.nf"))
    names = {*scripts, *(alias for name, alias in re.findall(r"(\w+) as (\w+)", workflows) if name in scripts)}
    blocks = re.findall(r"withName: (\w+) \{(.*?)\n    \}", (ROOT / "conf/modules.config").read_text(), re.DOTALL)
    return re.sub(r"//.*", "", " ".join([*scripts.values(), *(block for name, block in blocks if name in names)]))


def galaxy_elements(executable):
    """The tool's elements, and those of the macros that it uses."""
    tool = ElementTree.parse(ROOT / "tool_xml" / f"{executable.replace('-', '_')}.xml").getroot()
    shared = {macro.get("name"): macro for macro in ElementTree.parse(ROOT / "tool_xml/macros.xml").getroot()}
    elements = list(tool.iter())
    # The list grows while it is read, which takes in the macros of macros.
    for element in elements:
        for name in (element.get("macro"), *re.findall(r"@\w+@", f"{element.text} {element.attrib}")):
            if name in shared:
                elements += shared.pop(name).iter()
    return elements


def galaxy_commands(executable):
    """The command, its tokens, and the flags of the switches that it names."""
    elements = galaxy_elements(executable)
    command = " ".join(item.text for item in elements if item.tag in ("command", "token") and item.text)
    switches = [item for item in elements if item.get("truevalue")]
    used = [item for item in switches if re.search(rf"[$.]{item.get('argument')[2:].replace('-', '_')}\b", command)]
    return " ".join([command, *(item.get("truevalue") for item in used)])


@pytest.mark.parametrize("executable", MODULES)
@pytest.mark.parametrize(("engine", "commands"), [("nextflow", nextflow_commands), ("galaxy", galaxy_commands)])
def test_each_option_is_passed_or_listed_as_left_out(engine, commands, executable):
    words = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", commands(executable)))
    absent = {option.option_strings[-1] for option in options_of(executable) if words.isdisjoint(option.option_strings)}
    assert absent - NEVER_PASSED == set(" ".join(LEFT_OUT[engine].get(executable, ())).split())


@pytest.mark.parametrize("executable", MODULES)
def test_wrappers_offer_every_choice(executable):
    offered = {item.get("value") for item in galaxy_elements(executable) if item.tag == "option"}
    for option in options_of(executable):
        name = option.option_strings[-1]
        if option.choices and name not in " ".join(LEFT_OUT["galaxy"].get(executable, ())).split():
            assert set(option.choices) <= offered, name
        if option.choices and (
            rule := nextflow_parameters().get({"method": "fold_method"}.get(option.dest, option.dest))
        ):
            assert set(rule["enum"]) == set(option.choices), name


def nextflow_parameters():
    groups = json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values()
    return {name: rule for group in groups for name, rule in group["properties"].items()}


def test_galaxy_offers_every_recipe():
    assert set(shipped_recipes()) <= {item.get("value") for item in galaxy_elements("mito-features")}


@pytest.mark.parametrize(
    ("executable", "columns"),
    [
        ("mito-predict", predictions.COLUMNS),
        ("mito-predict", regions.COLUMNS),
        ("mito-predict", explanations.TSV_COLUMNS),
        ("mito-dataset", LABEL_COLUMNS),
        ("mito-eval", metrics.COLUMNS),
        ("mito-variant", VariantEffect._fields),
        ("mito-annotate", Enrichment._fields),
    ],
)
def test_galaxy_names_the_columns_that_are_written(executable, columns):
    assert ",".join(columns) in {item.get("columns", item.text) for item in galaxy_elements(executable)}


def test_galaxys_help_explains_every_column_and_flag():
    (text,) = (item.text for item in galaxy_elements("mito-predict") if item.tag == "help")
    assert {*predictions.COLUMNS, *Flag} - set(re.findall(r"\w+", text)) == set()


def test_split_tells_a_workflow_its_folds_and_needs(tiny):
    assert run("split", "--list-folds", tiny / "folds").stdout == "0\n1\n"
    assert run("split", "--needs-of-recipe", "default").stdout == "weights\nencoding_in_training\n"
    assert run("split", "--needs-of-recipe", "svm").stdout == "weights\n"
