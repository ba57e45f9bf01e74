"""Loading a CSV of 50 columns beside pandas, and predicting: large_table.py ALTGRAD FOLDER ROWS."""

import os
import subprocess
import sys
import time
from pathlib import Path

PIPELINE = 'data.train = "t.csv"\nstage = [{ trainer = "bp", epochs = 1, batch = 1024 }]\n'

# In a process of its own: a child's peak memory counts what its parent held.
WRITE = """
import sys, numpy as np
x = np.random.default_rng(1).normal(size=(int(sys.argv[1]), 50))
names = ",".join([*(f"x{n}" for n in range(50)), "label"])
np.savetxt("t.csv", np.c_[x, x[:, 0] > 0], ["%.6f"] * 50 + ["%d"], ",", header=names, comments="")
"""

PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv("t.csv")
print(f"read_csv alone: {time.perf_counter() - start:.2f} s", file=sys.stderr)
"""


def measure(name: str, *command: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{name} failed")
    print(f"{name}: {time.perf_counter() - start:.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB")


def main(program: str, folder: str, rows: str) -> None:
    altgrad = str(Path(program).resolve())
    place = Path(folder, rows)
    place.mkdir(parents=True, exist_ok=True)
    os.chdir(place)
    if not Path("out/model.safetensors").exists():
        subprocess.run([sys.executable, "-c", WRITE, rows], check=True)
        Path("p.toml").write_text(PIPELINE)
        subprocess.run([altgrad, "run", "p.toml", "--out", "out", "--quiet"], check=True)
    measure("pandas", sys.executable, "-c", PANDAS)
    measure("altgrad loads", altgrad, "run", "p.toml", "--dry-run", "--quiet")
    measure("altgrad predicts", altgrad, "predict", "out", "t.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
