"""Loading a CSV of 50 columns beside pandas, and predicting for it."""

import contextlib
import sys
import tempfile
from pathlib import Path

import program

PIPELINE = 'data.train = "t.csv"\nstage = [{ trainer = "bp", epochs = 1, batch = 1024 }]\n'

# In a process of its own: a child's peak memory counts what its parent held.
WRITE = """
import sys, numpy as np
x = np.random.default_rng(1).normal(size=(int(sys.argv[1]), 50))
names = ",".join([*(f"x{n}" for n in range(50)), "label"])
np.savetxt("t.csv", np.c_[x, x[:, 0] > 0], ["%.6f"] * 50 + ["%d"], ",", header=names, comments="")
"""

PANDAS = """
import time, pandas
start = time.perf_counter()
pandas.read_csv("t.csv")
print(f"  read_csv alone: {time.perf_counter() - start:.2f} s")
"""


def show(name: str, *command: str | Path) -> str:
    finished = program.launch(*command)
    print(f"  {name}: {finished.seconds:.2f} s, {finished.peak_bytes / 1e6:.0f} MB")
    return finished.output


def main() -> None:
    for rows in (100_000, 1_000_000):
        print(f"{rows:,} rows")
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            program.launch(sys.executable, "-c", WRITE, str(rows))
            program.run_pipeline(Path(folder), PIPELINE)
            print(show("pandas", sys.executable, "-c", PANDAS), end="")
            show("altgrad loads", program.PROGRAM, "run", "pipeline.toml", "--dry-run", "--quiet")
            show("altgrad predicts", program.PROGRAM, "predict", "run", "t.csv")


if __name__ == "__main__":
    main()
