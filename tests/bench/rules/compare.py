"""Times an epoch of each rule in altgrad and in PyTorch, turn by turn on the same cores.

Needs a Python with PyTorch. Both train on the same made-up images and leave out start-up and
evaluation; their accuracies are shown only to confirm that both learn.
"""

import argparse
import json
import os
import statistics
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch_rules import RULES

CLASSES = 10


@dataclass(frozen=True)
class Network:
    side: int  # of an image
    hidden: list[int]
    batch: int
    rows: int


NETWORKS = {"small": Network(8, [128, 128], 32, 6400), "large": Network(28, [512, 512], 128, 5120)}


@dataclass(frozen=True)
class Epoch:
    seconds: float
    accuracy: float


def make_images(network: Network, folder: Path) -> tuple[Tensor, Tensor]:
    """Noisy copies of a pattern for each class: as IDX files, and as inputs in [-1, 1]."""
    labels = torch.randint(CLASSES, (network.rows,))
    patterns = torch.rand(CLASSES, network.side**2)
    noise = torch.randn(network.rows, network.side**2) * network.side / 32
    pixels = (255 * (patterns[labels] + noise).clamp(0, 1)).byte()
    for part, rows in (("train", network.rows), ("t10k", 100)):
        header = struct.pack(">4I", 0x803, rows, network.side, network.side)
        (folder / f"{part}-images-idx3-ubyte").write_bytes(header + pixels[:rows].numpy().tobytes())
        header = struct.pack(">2I", 0x801, rows)
        (folder / f"{part}-labels-idx1-ubyte").write_bytes(header + bytes(labels[:rows].tolist()))
    return pixels / 127.5 - 1, labels


def altgrad_epoch(program: Path, rule: str, network: Network, folder: Path) -> Epoch:
    descent = f'epochs = 1\nbatch = {network.batch}\noptimizer = {{ kind = "adam", lr = 1e-3 }}'
    pipeline = folder / "pipeline.toml"
    pipeline.write_text(f"""
        data = {{ source = "mnist", dir = "." }}
        compute.threads = {torch.get_num_threads()}
        [model]
        hidden = {network.hidden}
        activation = "{"relu" if rule == "ff" else "tanh"}"
        init = "xavier"
        [[stage]]
        trainer = "{rule}"
        {"" if rule == "ridge" else descent}
        {"options.warmup = 0" if rule == "weight-mirror" else ""}
    """)
    out = folder / "run"
    command = [str(program), "run", str(pipeline), "--out", str(out), "--force", "--quiet"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    result = json.loads((out / "result.json").read_text())
    return Epoch(result["stages"][0]["train_seconds"], result["train"]["accuracy"])


def torch_epoch(rule: str, network: Network, x: Tensor, labels: Tensor) -> Epoch:
    trainer = RULES[rule]([x.shape[1], *network.hidden, CLASSES])
    start = time.perf_counter()
    trainer.epoch(x, labels, network.batch)
    seconds = time.perf_counter() - start
    return Epoch(seconds, (trainer.scores(x).argmax(1) == labels).float().mean().item())


def compare(program: Path, name: str, rules: list[str], rounds: int) -> list[float]:
    """Prints a row for each rule, and returns how many times faster altgrad is."""
    network = NETWORKS[name]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        x, labels = make_images(network, Path(folder))
        for rule in rules:
            torch_epoch(rule, network, x[: 2 * network.batch], labels[: 2 * network.batch])
            ours, theirs = [], []
            for _ in range(rounds):
                theirs.append(torch_epoch(rule, network, x, labels))
                time.sleep(0.2)  # until PyTorch's threads stop spinning
                ours.append(altgrad_epoch(program, rule, network, Path(folder)))
            mine, peer = (statistics.median(e.seconds for e in side) for side in (ours, theirs))
            ratios.append(peer / mine)
            print(
                f"{name:8}{rule:14}{1e3 * mine:11.1f}{1e3 * peer:11.1f}{ratios[-1]:8.2f}"
                f"{ours[-1].accuracy:11.1%}{theirs[-1].accuracy:8.1%}",
                flush=True,
            )
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[3] / "build" / "bin" / "altgrad"
    parser.add_argument("--program", type=Path, default=built)
    parser.add_argument("--rules", nargs="+", choices=RULES, default=list(RULES))
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--rounds", type=int, default=3, help="the median of these counts")
    options = parser.parse_args()

    torch.manual_seed(1)
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    torch.set_flush_denormal(True)
    print("network rule           altgrad ms PyTorch ms   ratio  accuracy of each")
    with torch.inference_mode():
        ratios = [
            ratio
            for name in options.networks
            for ratio in compare(options.program, name, options.rules, options.rounds)
        ]
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
