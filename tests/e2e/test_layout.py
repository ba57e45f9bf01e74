"""The source's dependencies point one way, and the package's are the environment's."""

import re

from conftest import ROOT

# The modules directly below each. One may include whatever lies below it.
BELOW = {
    "cli": ["report"],
    "report": ["run"],
    "run": ["config"],
    "config": ["data", "plugin"],
    "data": ["model"],
    "plugin": ["model", "altgrad"],  # altgrad/ is the SDK
    "model": ["compute"],
    "compute": ["base"],
    "base": [],
    "altgrad": [],
}


def in_reach(module):
    return {module}.union(*map(in_reach, BELOW[module]))


def includes(folder):
    sources = [path for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cpp", ".hpp")]
    assert sources
    for source in sources:
        for path in re.findall(r'^\s*#\s*include\s+["<](.+)[">]', source.read_text(), re.MULTILINE):
            yield source, path


def upward(folder, module):
    forbidden = set(BELOW) - in_reach(module) | {".."}
    return [
        f"{source.relative_to(ROOT)} includes {path}"
        for source, path in includes(folder)
        if path.split("/")[0] in forbidden or ".." in path
    ]


def test_a_module_includes_only_those_below_it():
    folders = [folder for folder in (ROOT / "core").iterdir() if folder.is_dir()]
    assert [line for folder in folders for line in upward(folder, folder.name)] == []


def test_the_sdk_and_the_plugins_see_nothing_of_the_host():
    assert upward(ROOT / "sdk", "altgrad") + upward(ROOT / "plugins", "altgrad") == []


def test_the_host_sees_only_the_sdks_c_header():
    used = {path for _, path in includes(ROOT / "core") if path.startswith("altgrad/")}
    assert used == {"altgrad/plugin.h"}


def test_the_conda_recipe_has_the_environments_libraries():
    recipe = (ROOT / "packaging" / "recipe.yaml").read_text()
    host = recipe[recipe.index("  host:") : recipe.index("  run:")]
    environment = (ROOT / "environment.yml").read_text()
    libraries = environment[environment.index("# Numerics") : environment.index("# Tests")]
    in_recipe = [line.replace(".*", "").split() for line in re.findall(r"- (.+)", host)]
    assert in_recipe == [line.split("=") for line in re.findall(r"- (.+)", libraries)]
