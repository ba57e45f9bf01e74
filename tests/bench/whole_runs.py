"""Five epochs of MNIST at 784-500-10, from launch to exit."""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import mnist
import program


def run(folder: Path, data: Path, rule: str = "bp", settings: str = "") -> tuple[float, float]:
    """Returns the seconds and the test accuracy."""
    result, finished = program.run_pipeline(
        folder,
        f"""{mnist.data_table(data)}{settings}
        model.hidden = [500]
        stage = [{{ trainer = "{rule}", epochs = 5 }}]
        """,
    )
    return finished.seconds, result["test"]["accuracy"]


def against_pytorch(folder: Path, data: Path, rounds: int) -> dict[str, Any]:
    script = [sys.executable, "-m", "peers.torch_script", str(data), str(folder / "model.pt")]
    pairs = [(run(folder, data)[0], program.launch(*script).seconds) for _ in range(rounds)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"altgrad {ours:.2f} s, PyTorch {theirs:.2f} s: {theirs / ours:.2f}x")
    return {"seconds": pairs, "ratio": theirs / ours}


def sharing_cores(folder: Path, data: Path, rounds: int) -> dict[str, float]:
    def two_at_once() -> float:
        with ThreadPoolExecutor() as pool:
            return max(pool.map(lambda name: run(folder / name, data)[0], "ab"))

    pairs = [(run(folder, data)[0], two_at_once()) for _ in range(rounds)]
    alone, together = map(statistics.median, zip(*pairs, strict=True))
    print(f"one run {alone:.2f} s, two at once {together:.2f} s: {together / alone:.2f}x slower")
    return {"alone": alone, "together": together}


def accuracy_in_bf16(folder: Path, data: Path) -> dict[str, float]:
    means = {}
    for rule in ("bp", "dfa"):
        for precision in ("f32", "bf16"):
            settings = [f'seed = {seed}\ncompute.precision = "{precision}"' for seed in range(1, 6)]
            mean = statistics.mean(run(folder, data, rule, each)[1] for each in settings)
            print(f"{rule} in {precision}: {mean:.2%} over five seeds")
            means[f"{rule} {precision}"] = mean
    return means
