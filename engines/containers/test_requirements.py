"""Conda cannot read setup.cfg, so its two files repeat it and must not drift."""

from configparser import ConfigParser

import yaml
from packaging.requirements import Requirement

from submito_tools import __version__
from tests.conftest import ROOT

RECIPE = yaml.safe_load((ROOT / "containers/recipe.yaml").read_text())


def setting(section, name):
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    return setup[section][name].strip().splitlines()


def specifications(lines):
    return {line.replace(" ", "").replace("_", "-") for line in lines if not line.startswith(("python", "pip"))}


def test_conda_files_list_the_packages_requirements():
    platform = {"platform_machine": "x86_64", "sys_platform": "linux"}
    required = map(Requirement, setting("options", "install_requires") + setting("options.extras_require", "train"))
    expected = {f"{r.name}{r.specifier}" for r in required if not r.marker or r.marker.evaluate(platform)}
    *from_conda, from_pip = yaml.safe_load((ROOT / "containers/environment.yml").read_text())["dependencies"]
    assert specifications(from_conda + from_pip["pip"]) == expected
    assert specifications(RECIPE["requirements"]["run"] + from_pip["pip"]) == expected | {"archspec0.2.*"}


def test_recipe_bundles_what_conda_forge_lacks():
    from_pip = yaml.safe_load((ROOT / "containers/environment.yml").read_text())["dependencies"][-1]["pip"]
    bundled = dict(word.split("==") for word in " ".join(RECIPE["build"]["script"]).split() if "==" in word)
    assert all(bundled[needed.name] in needed.specifier for needed in map(Requirement, from_pip))


def test_recipe_has_the_packages_version_and_commands():
    assert RECIPE["package"]["version"] == __version__
    assert RECIPE["build"]["python"]["entry_points"] == setting("options.entry_points", "console_scripts")
