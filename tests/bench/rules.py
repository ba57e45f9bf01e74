"""Times an epoch of each rule in altgrad and in PyTorch, turn by turn on the same cores.

Both train on the same made-up images and leave out start-up and evaluation;
their accuracies are shown only to confirm that both learn.
"""

import os
import statistics
import struct
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import program
import torch
from peers.torch_rules import RULES
from torch import Tensor

CLASSES = 10


@dataclass(frozen=True)
class Network:
    side: int  # of an image
    hidden: list[int]
    batch: int
    rows: int
    rounds: int  # whose median counts


NETWORKS = {
    "small": Network(8, [128, 128], 32, 6400, rounds=5),
    "large": Network(28, [512, 512], 128, 5120, rounds=3),
}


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


def altgrad_epoch(rule: str, network: Network, folder: Path) -> Epoch:
    descent = f'epochs = 1\nbatch = {network.batch}\noptimizer = {{ kind = "adam", lr = 1e-3 }}'
    pipeline = f"""
        data = {{ source = "mnist", dir = "." }}
        [model]
        hidden = {network.hidden}
        activation = "{"relu" if rule == "ff" else "tanh"}"
        init = "xavier"
        [[stage]]
        trainer = "{rule}"
        {"" if rule == "ridge" else descent}
        {"options.warmup = 0" if rule == "weight-mirror" else ""}
    """
    result, _ = program.run_pipeline(folder, pipeline)
    return Epoch(result["stages"][0]["train_seconds"], result["train"]["accuracy"])


def torch_epoch(rule: str, network: Network, x: Tensor, labels: Tensor) -> Epoch:
    trainer = RULES[rule]([x.shape[1], *network.hidden, CLASSES])
    start = time.perf_counter()
    trainer.epoch(x, labels, network.batch)
    seconds = time.perf_counter() - start
    return Epoch(seconds, (trainer.scores(x).argmax(1) == labels).float().mean().item())


def compare(name: str) -> list[float]:
    """Prints a row for each rule, and returns how many times faster altgrad is."""
    network = NETWORKS[name]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        x, labels = make_images(network, Path(folder))
        for rule in RULES:
            torch_epoch(rule, network, x[: 2 * network.batch], labels[: 2 * network.batch])
            ours, theirs = [], []
            for _ in range(network.rounds):
                theirs.append(torch_epoch(rule, network, x, labels))
                time.sleep(0.2)  # until PyTorch's threads stop spinning
                ours.append(altgrad_epoch(rule, network, Path(folder)))
            mine, peer = (statistics.median(e.seconds for e in side) for side in (ours, theirs))
            ratios.append(peer / mine)
            print(
                f"{name:8}{rule:14}{1e3 * mine:11.1f}{1e3 * peer:11.1f}{ratios[-1]:8.2f}"
                f"{ours[-1].accuracy:11.1%}{theirs[-1].accuracy:8.1%}",
                flush=True,
            )
    return ratios


def main() -> None:
    torch.manual_seed(1)
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    torch.set_flush_denormal(True)
    print("network rule           altgrad ms PyTorch ms   ratio  accuracy of each")
    with torch.inference_mode():
        ratios = [ratio for name in NETWORKS for ratio in compare(name)]
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
