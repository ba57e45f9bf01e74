"""What `altgrad plugin new` writes and refuses. sdk/ builds its projects."""

import pytest


def test_it_writes_a_project_and_prints_the_commands_of_its_readme(altgrad):
    done = altgrad("plugin", "new", "my rules/my-rule/")
    files = {
        path.name: path.read_text() for path in (altgrad.folder / "my rules/my-rule").iterdir()
    }
    assert set(files) == {".gitignore", "CMakeLists.txt", "README.md", "pipeline.toml", "rule.cpp"}
    assert not any("@" in text for text in files.values())
    commands = done.stdout.split("cd 'my rules/my-rule'\n")[1]
    assert commands.count("\n") == 3
    assert commands in files["README.md"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["My Rule"], "can't be a trainer's id"),
        (["."], "can't be a trainer's id"),
        (["dfa"], "try my-dfa"),
        (["all"], "CMake keeps the name"),
        (["mine", "--lang", "go"], "cpp|c|rust"),
        (["mine", "--lang", "c", "--level", "step"], "only in C++"),
    ],
)
def test_it_refuses_what_would_not_build_or_load(altgrad, words, reason):
    assert reason in altgrad("plugin", "new", *words, status=2).stderr
    assert list(altgrad.folder.iterdir()) == []


def test_it_overwrites_nothing(altgrad):
    source = altgrad.write("mine/rule.cpp", "a day's work")
    assert "exists already" in altgrad("plugin", "new", "mine", status=2).stderr
    assert source.read_text() == "a day's work"
