"""A peer library in a process of its own, which stays warm between rounds.

The process reads a request a line and answers each with a number. Run as a script, this is that
process; its argument names a module of peers/ with `prepare` and `square_product`.
"""

import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from types import ModuleType

from cells import Cell


class Peer:
    def __init__(self, module: str, one_core: bool = False) -> None:
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
        self.process = subprocess.Popen(
            [*pinned, sys.executable, __file__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, request: dict[str, object]) -> float:
        assert self.process.stdin is not None and self.process.stdout is not None
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = float(self.process.stdout.readline())
        time.sleep(0.05)  # for its threads to fall asleep
        return answer

    def samples_a_second(self, cell: Cell, precision: str) -> float:
        return self.ask({"cell": asdict(cell), "precision": precision})

    def peak_gflops(self, precision: str) -> float:
        return self.ask({"precision": precision})


def seconds_of(work: Callable[[], object]) -> float:
    """The time that `work` takes, or the time that it returns, if it has set-up to leave out."""
    start = time.perf_counter()
    own = work()
    return own if isinstance(own, float) else time.perf_counter() - start


def serve(library: ModuleType) -> None:
    @cache
    def warm_epoch(cell: Cell, precision: str) -> Callable[[], object]:
        epoch: Callable[[], object] = library.prepare(cell, precision)
        epoch()
        return epoch

    for request in map(json.loads, sys.stdin):
        precision = request["precision"]
        if fields := request.get("cell"):
            cell = Cell(**(fields | {"widths": tuple(fields["widths"])}))
            print(cell.rows / seconds_of(warm_epoch(cell, precision)), flush=True)
        else:
            products = {size: library.square_product(size, precision) for size in (1536, 2304)}
            rates = [2 * size**3 / seconds_of(work) for size, work in [*products.items()] * 5]
            print(max(rates) / 1e9, flush=True)


if __name__ == "__main__":
    serve(importlib.import_module(f"peers.{sys.argv[1]}"))
