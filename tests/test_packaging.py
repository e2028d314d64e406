import ast
import os
import shutil
import subprocess
import sys

from conftest import EXAMPLE, ROOT, run

# Each may import only those after it.
LAYERS = [
    {"cli", "api"},
    {"report", "annotate", "variants"},
    {"evaluation"},
    {"predict"},
    {"bundle"},
    {"methods"},
    {"datasets", "features"},
    {"homology", "profiles", "recipes", "graphs"},
    {"io"},
]


def test_imports_point_one_way():
    depth = {name: level for level, names in enumerate(LAYERS) for name in names}
    crossings = set()
    for path in (ROOT / "submito_tools").rglob("*.py"):
        own = path.relative_to(ROOT / "submito_tools").with_suffix("").parts[0]
        modules = [node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        crossings |= {(own, name.split(".")[1]) for name in modules if name.startswith("submito_tools.")}
    assert ("cli", "io") in crossings
    assert not [(a, b) for a, b in crossings if a != b and b in depth and depth.get(a, len(LAYERS)) >= depth[b]]


def test_a_built_wheel_predicts_outside_the_checkout(tmp_path):
    shutil.copytree(ROOT / "submito_tools", tmp_path / "source" / "submito_tools")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site", "./source"]
    subprocess.run(install, cwd=tmp_path, check=True)
    assert sum(path.stat().st_size for path in (tmp_path / "site").rglob("*.zip")) < 50e6

    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": "site"}, "capture_output": True, "text": True}
    where = subprocess.run([sys.executable, "-c", "import submito_tools; print(submito_tools.__file__)"], **options)
    assert where.stdout.startswith(str(tmp_path / "site"))
    assert subprocess.run(["site/bin/mito-predict", EXAMPLE], **options).stdout == run("predict", EXAMPLE).stdout
    assert (
        subprocess.run(
            ["site/bin/mito-report", "-", "-o", "report"], input=run("predict", EXAMPLE).stdout, **options
        ).returncode
        == 0
    )
