"""Training speed in each cell: altgrad beside its peers, in interleaved rounds."""

import json
import statistics
from dataclasses import asdict
from pathlib import Path
from typing import Any

import program
from cells import Cell
from peer import Peer


class Field:
    """All who are timed, and the machine's peak at each precision that it has products for."""

    def __init__(self, folder: Path) -> None:
        self.peers = {name: Peer(f"with_{name}") for name in ("torch", "jax", "mlpack")}
        self.on_one_core = {name: Peer(f"with_{name}", True) for name in self.peers}
        self.folder = folder
        self.products: dict[tuple[str, str], float] = {}
        for peer in [*self.peers.values(), *self.on_one_core.values()]:
            peer.peak_gflops("f32")  # waits for its imports, which would disturb the first timings
        self.measure_peak()

    @property
    def precisions(self) -> list[str]:
        return list(dict.fromkeys(precision for _, precision in self.products))

    def measure_peak(self) -> None:
        """Keeps the best rate so far of a large square product, by source and precision."""

        def keep(source: str, precision: str, gflops: float) -> None:
            self.products[source, precision] = max(
                gflops, self.products.get((source, precision), 0)
            )

        for entry in json.loads(program.launch(program.BUILD / "tests/peak").output):
            keep(**entry)
        for name, peer in self.peers.items():
            for precision in ["f32"] if name == "mlpack" else self.precisions:
                keep(name, precision, peer.peak_gflops(precision))

    def rate(self, name: str, cell: Cell, precision: str) -> float:
        """Samples a second. A peer gets the better of one core and all, where one might win."""
        if name == "altgrad":
            return program.samples_a_second(self.folder, cell, precision)
        is_small = cell.flops * cell.batch < 2e7
        peers = [self.peers[name], self.on_one_core[name]][: 2 if is_small else 1]
        return max(peer.samples_a_second(cell, precision) for peer in peers)

    def peak(self, precision: str) -> float:
        return max(rate for (_, kind), rate in self.products.items() if kind == precision)

    def measure(self, cell: Cell, rounds: int, with_mlpack: bool) -> dict[str, Any]:
        entrants = [(name, p) for name in ("altgrad", "torch", "jax") for p in self.precisions]
        if with_mlpack and cell.rule == "bp":
            entrants.append(("mlpack", "f32"))
        rates: dict[tuple[str, str], list[float]] = {entrant: [] for entrant in entrants}
        for _ in range(rounds):
            for name, precision in entrants:
                rates[name, precision].append(self.rate(name, cell, precision))
        medians = {entrant: statistics.median(values) for entrant, values in rates.items()}

        def standing(precision: str) -> dict[str, float]:
            ours = medians["altgrad", precision]
            rivals = [
                v for (n, p), v in medians.items() if n != "altgrad" and p in ("f32", precision)
            ]
            share = ours * cell.flops / 1e9 / self.peak(precision)
            return {"ratio": ours / max(rivals), "share_of_peak": share}

        return {
            **asdict(cell),
            "samples_a_second": {" ".join(entrant): values for entrant, values in rates.items()},
            **{precision: standing(precision) for precision in self.precisions},
        }


def compare(field: Field, cells: list[Cell], rounds: int, with_mlpack: bool) -> dict[str, Any]:
    """Prints a Markdown table as it goes: thousands of samples a second, and half their range."""
    names = [f"{name} {p}" for name in ("altgrad", "torch", "jax") for p in field.precisions]
    names += ["mlpack f32"] if with_mlpack else []
    judged = [f"{p} {what}" for p in field.precisions for what in ("ratio", "of peak")]
    header = ["network", "batch", "optimizer", "rule", *names, *judged]
    print_row(header)
    print_row(["---"] * len(header))
    rows = []
    for cell in cells:
        if cell.batch == 256:  # these are judged by the peak, which may have drifted
            field.measure_peak()
        rows.append(row := field.measure(cell, rounds, with_mlpack))
        texts = [cell.network, str(cell.batch), cell.optimizer, cell.rule]
        texts += [spread(row["samples_a_second"].get(name)) for name in names]
        for precision in field.precisions:
            texts += [f"{row[precision]['ratio']:.2f}x", f"{row[precision]['share_of_peak']:.0%}"]
        print_row(texts)
    summary: dict[str, Any] = {"cells": rows}
    for precision in field.precisions:
        ratios = [row[precision]["ratio"] for row in rows]
        mean = statistics.geometric_mean(ratios)
        summary[precision] = {"geometric_mean": mean, "least": min(ratios)}
        print(f"\n{precision} ratio: geometric mean {mean:.2f}x, least {min(ratios):.2f}x")
    return summary


def spread(rates: list[float] | None) -> str:
    if rates is None:
        return ""
    median = statistics.median(rates)
    return f"{median / 1000:.4g} ±{(max(rates) - min(rates)) / 2 / median:.0%}"


def print_row(texts: list[str]) -> None:
    print("|", " | ".join(texts), "|", flush=True)
