"""altgrad as users call it: through its command line."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from cells import LEARNING_RATE, MOMENTUM, Cell

BUILD = Path(__file__).parents[2] / "build"
PROGRAM = BUILD / "bin" / "altgrad"


@dataclass(frozen=True)
class Finished:
    seconds: float  # from launch to exit
    peak_bytes: int
    output: str


def launch(*command: str | Path) -> Finished:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return Finished(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def run_pipeline(folder: Path, text: str) -> tuple[dict[str, Any], Finished]:
    """Runs a pipeline in `folder`, and returns its result.json too."""
    folder.mkdir(exist_ok=True)
    file, out = folder / "pipeline.toml", folder / "run"
    file.write_text(text)
    finished = launch(PROGRAM, "run", file, "--out", out, "--force", "--quiet")
    return json.loads((out / "result.json").read_text()), finished


def write_arrays(folder: Path, cell: Cell) -> str:
    """Saves a cell's data, and returns the [data] table that reads it."""
    images, labels = cell.data()
    folder.mkdir(exist_ok=True)
    for prefix, rows in (("", cell.rows), ("t", 8)):
        np.save(folder / f"{prefix}x.npy", images[:rows])
        np.save(folder / f"{prefix}y.npy", labels[:rows])
    return """[data]
        train = "x.npy"
        test = "tx.npy"
        label = ["y.npy", "ty.npy"]
        task = "classification"
        scale = "symmetric"
        """


def samples_a_second(folder: Path, cell: Cell, precision: str) -> float:
    optimizer = {
        "sgd": 'kind = "sgd"',
        "momentum": f'kind = "sgd", momentum = {MOMENTUM}',
        "adam": 'kind = "adam"',
    }[cell.optimizer]
    result, _ = run_pipeline(
        folder,
        f"""{write_arrays(folder, cell)}
        [model]
        hidden = {list(cell.widths[1:-1])}
        init = "xavier"
        [compute]
        precision = "{precision}"
        [[stage]]
        trainer = "{cell.rule}"
        epochs = 2
        batch = {cell.batch}
        optimizer = {{ {optimizer}, lr = {LEARNING_RATE} }}
        """,
    )
    # The second epoch, since the peers are warmed up too.
    last = json.loads((folder / "run/metrics.jsonl").read_text().splitlines()[-1])
    assert result["stages"][0]["samples"] == 2 * cell.rows
    return cell.rows / float(last["train_seconds"])
