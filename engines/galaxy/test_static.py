"""What can be checked without running a job."""

import configparser
import subprocess

from conftest import ROOT, TOOLS, planemo

STRICT = ("--report_level", "warn", "--fail_level", "warn")


def test_tools_lint():
    planemo("lint", *STRICT, TOOLS)


def test_workflows_lint():
    planemo("workflow_lint", *STRICT, *sorted(TOOLS.glob("workflows/*.gxwf.yml")))


def test_each_executable_has_a_tool_of_its_version(galaxy):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    executables = [line.split()[0] for line in setup["options.entry_points"]["console_scripts"].strip().splitlines()]
    version = subprocess.check_output(["mito-predict", "--version"], text=True).split()[-1]
    loaded = {tool["id"]: tool["version"].partition("+")[0] for tool in galaxy.tools.get_tools()}
    expected = {f"sub{name}".replace("-", "_"): version for name in executables}
    assert {name: found for name, found in loaded.items() if name.startswith("submito_")} == expected
