import json

import pytest
import yaml

from engines.nextflow.pipeline import PARSERS, nextflow, pipeline
from submito_tools import __version__
from tests.conftest import DATA, EXAMPLE, ROOT

LABELLED = ("--input", DATA / "training.fasta", "--labels", DATA / "training.tsv")


@pytest.mark.parametrize("parser", PARSERS)
def test_help_lists_every_parameter(tmp_path, parser):
    printed = pipeline(tmp_path, "--help", parser=parser)
    groups = json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values()
    assert [name for group in groups for name in group["properties"] if f"--{name} " not in printed] == []
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("parser", PARSERS)
def test_all_wrong_parameters_are_named_at_once(tmp_path, parser):
    wrong = {
        "--inptu": ("x", "is not a parameter"),
        "--workflow": ("fit", "must be one of predict, variant, train, benchmark"),
        "--mito_threshold": ("1.5", "must be a number from 0 to 1"),
        "--seed": ("$(touch INJECTED)", "must be a whole number"),
        "--by": ("a;b", "must be column names"),
        "--explain": ("maybe", "must be true or false"),
    }
    arguments = [word for option, (value, _) in wrong.items() for word in (option, value)]
    printed = pipeline(tmp_path, *arguments, "--model", parser=parser, status=1)
    for option, (_, message) in wrong.items():
        assert f"{option} {message}" in printed
    assert "--model must be given a value" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Give --input"),
        (("--input", "absent.fasta"), "absent.fasta does not exist"),
        (("--input", "*/same.fa"), "several inputs are named same"),
        (("--input", "$HOME.fa"), "Nextflow cannot stage"),
        (("--input", "sheet.tsv"), "the sample name '$(id)' may hold only"),
        (("--input", EXAMPLE, "--scan"), "--workflow variant takes one of"),
        (("--input", "{a/same.fa,other.fa}", "--annotate", "sheet.tsv"), "--annotate goes with one proteome"),
        (("--workflow", "train", "--input", EXAMPLE), "either --uniprot, or --input and --labels"),
    ],
)
def test_unusable_inputs_stop_the_run_before_any_task(tmp_path, arguments, message):
    for name in ("a/same.fa", "b/same.fa", "other.fa", "$HOME.fa"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(EXAMPLE.read_text())
    (tmp_path / "sheet.tsv").write_text("sample\tfasta\n$(id)\ta/same.fa\n")
    assert message in pipeline(tmp_path, *arguments, status=1)
    assert not list(tmp_path.rglob(".command.sh"))


def test_a_recipe_with_profiles_asks_for_a_database(tmp_path):
    printed = pipeline(tmp_path, "--workflow", "train", *LABELLED, "--recipe", "deepmito", status=1)
    assert "The recipe deepmito uses profiles, so it needs --db" in printed


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (("--explain", "--regions", "--mature", "--annotate", DATA / "training.tsv"), "training.report.html"),
        (("--workflow", "variant", "--scan"), "training.scan.report.html"),
        (("--workflow", "train", "--regions", "--save_hits"), "default.model.zip"),
        (("--workflow", "benchmark"), "benchmark.report.html"),
    ],
)
def test_stubs_in_the_test_profile(tmp_path, arguments, output):
    pipeline(tmp_path, "-profile", "test", "-stub-run", "--outdir", "my results", *arguments)
    assert (tmp_path / "my results" / output).exists()
    assert (tmp_path / "my results/pipeline_info/trace.tsv").exists()


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("profiles", "settings"),
    [
        ("conda,kubernetes", ["conda.enabled = true", "process.executor = 'k8s'"]),
        ("docker,awsbatch", ["docker.enabled = true", f"submito-tools:{__version__}", f"-full:{__version__}"]),
        ("apptainer,slurm", ["apptainer.enabled = true", "/submito-tools.sif", "/submito-tools-full.sif"]),
    ],
)
def test_profiles_parse(tmp_path, parser, profiles, settings):
    printed = nextflow(tmp_path, "config", ROOT, "-flat", "-profile", profiles, parser=parser)
    assert [setting for setting in settings if setting not in printed] == []


@pytest.mark.parametrize("module", sorted((ROOT / "modules").iterdir()), ids=lambda path: path.name)
def test_meta_describes_the_outputs(module):
    meta, source = yaml.safe_load((module / "meta.yml").read_text()), (module / "main.nf").read_text()
    assert f"process {meta['name'].upper()} " in source
    emitted = [line.partition("emit: ")[2].split(",")[0] for line in source.splitlines() if "topic:" not in line]
    assert list(meta["output"]) == list(filter(None, emitted))
