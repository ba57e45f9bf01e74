"""Runs the built program as a user would, in a temporary folder with an empty home."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ALTGRAD_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "bin" / "altgrad"
PLUGINS = BUILD / "lib" / "altgrad"
QUICKSTART = ROOT / "configs" / "quickstart.toml"
SUPPORT = BUILD / "tests" / "support"  # built from support/

# A run of a few hundredths of a second.
SMALL = """\
[data]
source = "digits"

[model]
hidden = [24]

[[stage]]
trainer = "bp"
epochs = 2
"""


def blocks(markdown):
    """The language and the text of each of a page's listings."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", markdown.read_text(), re.MULTILINE | re.DOTALL)


class Altgrad:
    """altgrad("run", file) runs a command in `folder` and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.program = PROGRAM
        self.env = {"HOME": str(folder / "home"), "PATH": os.environ["PATH"]}

    def start(self, *words, env=None, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [self.program, *map(str, words)],
            cwd=self.folder,
            env=self.env | (env or {}),
            **(pipes | options),
        )

    def __call__(self, *words, status=0, input=None, **options):
        with self.start(*words, stdin=subprocess.PIPE, **options) as process:
            try:
                stdout, stderr = process.communicate(input, timeout=600)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}:\n{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, pipeline, *settings, out="out", flags=(), **options):
        """Runs a pipeline, given as a path or as its text, with each setting after a --set."""
        return self(*self.run_words(pipeline, *settings, out=out), *flags, **options)

    def run_words(self, pipeline, *settings, out="out"):
        if isinstance(pipeline, str):
            pipeline = self.write("pipeline.toml", pipeline)
        return ["run", pipeline, "--out", out, *(w for s in settings for w in ("--set", s))]

    def result(self, out="out"):
        return json.loads((self.folder / out / "result.json").read_text())

    def metrics(self, out="out"):
        lines = (self.folder / out / "metrics.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def model(self, out="out"):
        return self.folder / out / "model.safetensors"


@pytest.fixture
def altgrad(tmp_path):
    return Altgrad(tmp_path)


@pytest.fixture
def mnist():
    """The folder of the real MNIST files."""
    if "ALTGRAD_TEST_MNIST" not in os.environ:
        pytest.skip("set ALTGRAD_TEST_MNIST to a folder with the MNIST files")
    return Path(os.environ["ALTGRAD_TEST_MNIST"])
