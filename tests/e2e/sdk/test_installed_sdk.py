"""A stranger's way to a trainer, with nothing but an installation that has been moved."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, blocks

SYSTEM_PATH = "/usr/bin:/bin"
STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Werror"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture
def shell(prefix, tmp_path):
    def run(commands, folder="", **variables):
        env = os.environ | {"XDG_DATA_HOME": str(tmp_path), "ALTGRAD_PLUGIN_PATH": ""}
        env |= {"CMAKE_GENERATOR": "Ninja", "CFLAGS": STRICT, "CXXFLAGS": STRICT} | variables
        env = {name: value for name, value in env.items() if value}
        env["PATH"] = f"{prefix / 'bin'}:{env['PATH']}"
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=tmp_path / folder,
            env=env,
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def accuracies(project):
    """Each trainer's mean on the test set, in the project's latest study."""
    summary = json.loads(max(project.glob("runs/*/summary.json")).read_text())
    return {row["trainers"]: row["test_accuracy"]["mean"] for row in summary["variants"]}


def follow_readme(shell, tmp_path, flags, **variables):
    shell(f"altgrad plugin new my-rule {flags}")
    project = tmp_path / "my-rule"
    [(_, commands)] = blocks(project / "README.md")
    assert "checks passed" in shell(commands.replace(" && ", "\n"), project, **variables)
    scores = accuracies(project)
    assert set(scores) == {"my-rule", "bp"}
    assert scores["my-rule"] >= 0.9
    return project


@pytest.mark.parametrize("level", ["step", "solver"])
def test_a_cpp_template_learns(shell, tmp_path, level):
    project = follow_readme(shell, tmp_path, f"--level {level}")
    assert str(ROOT / "sdk") not in (project / "build" / "build.ninja").read_text()


def test_the_signal_template_learns_when_the_systems_own_tools_build_it(shell, tmp_path):
    if not all(shutil.which(tool, path=SYSTEM_PATH) for tool in ("g++", "cmake", "make")):
        pytest.skip("the system has no g++, cmake and make of its own")
    follow_readme(shell, tmp_path, "", PATH=SYSTEM_PATH, CC="", CXX="", CMAKE_GENERATOR="")


def test_the_c_template_learns_and_links_no_cpp_runtime(shell, tmp_path):
    library = follow_readme(shell, tmp_path, "--lang c") / "build" / "my-rule.so"
    needed = shell(f"ldd '{library}'")
    assert "libc.so" in needed
    assert "libstdc++" not in needed


@pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
def test_the_rust_template_learns(shell, tmp_path):
    follow_readme(shell, tmp_path, "--lang rust", RUSTFLAGS="-Dwarnings", CARGO_TARGET_DIR="")


def test_pkg_config_is_enough_to_build_a_plugin(shell, prefix):
    shell(
        """
        altgrad plugin new mine --lang c
        eval "${CC:-cc} -std=c99 $CFLAGS -shared -fPIC mine/rule.c -o mine.so \
            $(pkg-config --cflags --libs altgrad)"
        altgrad plugin check mine.so
        """,
        PKG_CONFIG_PATH=str(prefix / "lib" / "pkgconfig"),
    )


def test_the_installation_runs_its_own_plugins_and_examples(shell, prefix):
    trainers = json.loads(shell("altgrad trainers --json"))["trainers"]
    assert {Path(trainer["library"]).parent for trainer in trainers} == {prefix / "lib/altgrad"}
    shell(f"altgrad run '{prefix}/share/altgrad/configs/quickstart.toml' --dry-run")


def test_the_installation_has_the_manual_and_the_licences(prefix):
    folder = prefix / "share/doc/altgrad"
    for file in ("README.md", "LICENSE", "docs/pipeline.md", "licences/d3/LICENSE"):
        assert (folder / file).is_file()


def test_the_readmes_plugin_learns(shell, tmp_path):
    [listing] = (text for language, text in blocks(ROOT / "README.md") if language == "cpp")
    shell("altgrad plugin new mine")
    project = tmp_path / "mine"
    (project / "rule.cpp").write_text(listing)
    shell(
        "cmake -B build\ncmake --build build\naltgrad run pipeline.toml --plugin-dir build", project
    )
    assert accuracies(project)["mine"] >= 0.9


def test_the_tutorial_works_as_written(shell, tmp_path):
    """Runs its commands, and saves each listing under the name that its first line gives."""
    script = ""
    for language, text in blocks(ROOT / "docs" / "plugin-tutorial.md"):
        if language == "sh" and not text.startswith("path/to/"):
            script += text.replace(" && ", "\n")
        elif language in ("cpp", "toml"):
            script += f"cat > {text.split()[1].rstrip(':')} <<'LISTING'\n{text}LISTING\n"
    assert "checks passed" in shell(script)
    scores = accuracies(tmp_path / "ternary")
    assert set(scores) == {"ternary", "dfa", "bp"}
    assert scores["ternary"] >= 0.9
