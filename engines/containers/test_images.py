"""The images that `make test-containers` has just built, run with no network."""

import shutil
import subprocess

import pytest

from engines.nextflow.pipeline import assert_same_table
from submito_tools import __version__
from submito_tools.system import run_program
from tests.conftest import DATA, EXAMPLE, rows, run


def container_of(image):
    name = run_program("buildah", "from", "--pull-never", f"{image}:{__version__}").strip()
    yield name
    run_program("buildah", "rm", name)


@pytest.fixture(scope="module")
def small():
    yield from container_of("submito-tools")


@pytest.fixture(scope="module")
def full():
    yield from container_of("submito-tools-full")


@pytest.fixture
def folder(tmp_path):
    data = shutil.copytree(DATA, tmp_path / "data")
    shutil.copy(EXAMPLE, data)
    data.chmod(0o777)
    return data


def shell(container, folder, script, *options):
    buildah = ["buildah", "run", "--volume", f"{folder}:/data", *options, container, "--", "bash", "-ec", script]
    done = subprocess.run(["unshare", "--net", *buildah], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("image", ["small", "full"])
def test_runs_as_a_plain_user_without_a_network(request, folder, image):
    # Nextflow needs ps.
    printed = shell(request.getfixturevalue(image), folder, "ps >/dev/null; id -u; tail -n +2 /proc/net/route")
    assert printed == "1000\n"


# Docker under Nextflow, and Apptainer, run as the caller, who has no home in the image.
@pytest.mark.parametrize("options", [(), ("--user", "12345:12345", "--env", "HOME=/nonexistent")])
def test_small_image_predicts(small, folder, options):
    script = (
        "mito-predict proteins.fasta -o out.tsv; mito-report out.tsv -o report.html;"
        r"printf 'id\tvariant\nP04179\tp.Leu2_Gln24del\n' | mito-variant proteins.fasta --variants - -o effects.tsv;"
        # The task that hands the weights to Nextflow's other tasks.
        "mito-predict --fetch-weights weights"
    )
    shell(small, folder, script, *options)
    assert_same_table(folder / "out.tsv", run("predict", EXAMPLE).stdout)
    assert rows(folder / "out.tsv")[0]["id"] in (folder / "report.html").read_text()
    assert [row["variant"] for row in rows(folder / "effects.tsv")] == ["p.Leu2_Gln24del"]
    assert list(folder.glob("weights/*.safetensors"))


def test_full_image_searches_and_trains_a_network_for_the_small_one(full, small, folder):
    (folder / "tiny.yaml").write_text(
        "extends: deepmito\nmodel: {filters: 4, hidden_units: 4, max_epochs: 1, ensemble: 2}\n"
    )
    script = """
        mito-pssm training.fasta --db database.fasta --search exact --iterations 2 -o profiles.npz
        mito-features training.fasta --recipe tiny.yaml --pssm profiles.npz -o features.npz
        mito-train features.npz --labels training.tsv -o model.zip
    """
    shell(full, folder, script)
    table = rows(shell(small, folder, "mito-predict features.npz --model model.zip --assume-mitochondrial"))
    assert [row["id"] for row in table] == [row["id"] for row in rows(DATA / "training.tsv")]
    assert all(row["compartment"] for row in table)
