"""What is timed: networks, batches, optimizers and rules, and the data they all train on."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

LEARNING_RATE = 1e-3
MOMENTUM = 0.9


@dataclass(frozen=True)
class Cell:
    """A tanh network with biases and a softmax output. The optimizer: sgd, momentum or adam."""

    widths: tuple[int, ...]
    batch: int
    optimizer: str
    rule: str

    @property
    def network(self) -> str:
        return "-".join(map(str, self.widths))

    @property
    def flops(self) -> int:
        """For one sample: the products that the rule needs, and nothing else."""
        layers = list(pairwise(self.widths))
        forward = sum(inputs * outputs for inputs, outputs in layers)
        direct = self.rule == "dfa"
        back = sum(width * (self.widths[-1] if direct else after) for width, after in layers[1:])
        return 2 * (2 * forward + back)

    @property
    def rows(self) -> int:
        """Whole batches that take a few tenths of a second, weights' passes included."""
        steps = 3e10 / (self.flops * (self.batch + 16) + 3e6)
        return self.batch * max(8, min(round(steps), 60_000 // self.batch))

    def data(self) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """Random images and labels: the time of a step does not depend on their values."""
        generator = np.random.default_rng(0)
        images = generator.integers(0, 256, (self.rows, self.widths[0]), dtype=np.uint8)
        return images, generator.permutation(self.rows) % self.widths[-1]


def standard_cells() -> list[Cell]:
    table = [
        ((64, 128, 10), [32], "adam", ["bp"]),
        ((784, 500, 10), [32, 128], "adam", ["bp", "dfa"]),
        ((784, 768, 256, 128, 10), [64], "sgd", ["bp", "fa", "fa-sign", "dfa"]),
        ((3072, 768, 256, 128, 10), [64, 256], "sgd", ["bp", "dfa"]),
        ((784, 10000, 10), [128], "momentum", ["bp"]),
    ]
    return [
        Cell(widths, batch, optimizer, rule)
        for widths, batches, optimizer, rules in table
        for batch in batches
        for rule in rules
    ]


def random_cells(seed: int) -> list[Cell]:
    """Ten shapes with odd widths, 1 to 8 hidden layers and batches of 1 to 1,024."""
    draw = random.Random(seed)

    def odd(least: int, most: int) -> int:
        return round(least * math.pow(most / least, draw.random())) | 1

    return [
        Cell(
            (odd(16, 2048), *(odd(16, 1024) for _ in range(draw.randint(1, 8))), odd(2, 100)),
            round(1024 ** draw.random()),
            draw.choice(["sgd", "momentum", "adam"]),
            draw.choice(["bp", "fa", "fa-sign", "dfa"]),
        )
        for _ in range(10)
    ]
