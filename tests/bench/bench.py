"""altgrad beside PyTorch, JAX and mlpack on the same cores. Run nothing else meanwhile."""

import argparse
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import program
import rotation
import steps
import whole_runs
from cells import random_cells, standard_cells

SYNTHETIC = ["cells", "random"]
ON_MNIST = ["whole-run", "sharing", "bf16-accuracy", "rotation", "wide-rotation"]
SCRIPTS = ["rules", "large-table", "small-tables"]  # their imports stay out of this process


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(SYNTHETIC + ON_MNIST + SCRIPTS)} (all)"
    )
    parser.add_argument("--quick", action="store_true", help="the cells alone, in two minutes")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--mnist", type=Path, help="the folder of MNIST's four .gz files")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="of the shapes")
    parser.add_argument("--json", type=Path, default=program.BUILD / "bench.json")
    arguments = parser.parse_args()
    if arguments.quick:
        arguments.parts, arguments.rounds = arguments.parts or ["cells"], 2
    allowed = SYNTHETIC + (ON_MNIST if arguments.mnist else []) + SCRIPTS
    arguments.parts = arguments.parts or allowed
    for part in set(arguments.parts) - set(allowed):
        parser.error(f"{part} needs --mnist" if part in ON_MNIST else f"there is no part {part}")
    return arguments


def run_script(part: str) -> list[str]:
    """Shows what it prints, and returns those lines."""
    printed = program.launch(sys.executable, "-m", part.replace("-", "_")).output
    print(printed, end="")
    return printed.splitlines()


def measure(arguments: argparse.Namespace, folder: Path) -> dict[str, Any]:
    field = steps.Field(folder)
    data, rounds = Path(arguments.mnist or "").resolve(), arguments.rounds
    parts: dict[str, Callable[[], object]] = {
        "cells": lambda: steps.compare(field, standard_cells(), rounds, not arguments.quick),
        "random": lambda: steps.compare(field, random_cells(arguments.seed), rounds, False),
        "whole-run": lambda: whole_runs.against_pytorch(folder, data, min(rounds, 3)),
        "sharing": lambda: whole_runs.sharing_cores(folder, data, rounds),
        "bf16-accuracy": lambda: whole_runs.accuracy_in_bf16(folder, data),
        "rotation": lambda: rotation.against_literal(folder, data, (rounds + 1) // 2),
        "wide-rotation": lambda: rotation.against_peak(folder, data, field.peak("f32")),
    }
    parts |= {name: partial(run_script, name) for name in SCRIPTS}
    if "bf16" not in field.precisions:
        print("This CPU has no bf16 products, so nothing is measured in bf16.")
        del parts["bf16-accuracy"]
    results: dict[str, Any] = {"cores": len(os.sched_getaffinity(0)), "seed": arguments.seed}
    for name in (name for name in parts if name in arguments.parts):
        print(f"\n## {name}" + (f" (--seed {arguments.seed})\n" if name == "random" else "\n"))
        results[name] = parts[name]()
    results["peak_gflops"] = {" ".join(key): rate for key, rate in field.products.items()}
    print("\n## square products\n")
    for source, rate in results["peak_gflops"].items():
        print(f"{source}: {rate:.0f} GFLOP/s")
    return results


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        results = measure(arguments, Path(folder))
    arguments.json.write_text(json.dumps(results, indent=1))
    print(f"\nAll figures: {arguments.json}")


if __name__ == "__main__":
    main()
