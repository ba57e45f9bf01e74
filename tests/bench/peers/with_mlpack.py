"""mlpack's FFN in f32, compiled for this CPU, on samples that are scaled beforehand."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from cells import LEARNING_RATE, MOMENTUM, Cell


@cache
def library() -> ctypes.CDLL:
    source, prefix = Path(__file__).with_suffix(".cxx"), Path(sys.prefix)
    built = prefix / "with_mlpack.so"
    if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
        flags = ["-O3", "-march=native", "-ffast-math", "-fopenmp", "-fPIC", "-shared"]
        flags += ["-DARMA_DONT_USE_WRAPPER", "-DARMA_NO_DEBUG", "-w", f"-I{prefix}/include"]
        links = [f"-L{prefix}/lib", "-lblas", "-llapack"]
        subprocess.run([os.environ["CXX"], *flags, source, "-o", built, *links], check=True)
    return ctypes.CDLL(str(built))


def square_product(size: int, precision: str) -> Callable[[], object]:
    a = np.ones((size, size), np.float32)  # NumPy has the BLAS that mlpack is given
    return lambda: a @ a


def prepare(cell: Cell, precision: str) -> Callable[[], object]:
    images, labels = cell.data()
    arrays = np.array(cell.widths, np.uint64), images / np.float32(127.5) - 1, labels.astype("f")
    size, real = ctypes.c_size_t, ctypes.c_double
    epoch = library().epoch
    epoch.restype = real
    return lambda: epoch(
        arrays[0].ctypes,
        size(len(cell.widths) - 1),
        arrays[1].ctypes,
        arrays[2].ctypes,
        size(cell.rows),
        size(cell.batch),
        ["sgd", "momentum", "adam"].index(cell.optimizer),
        real(LEARNING_RATE),
        real(MOMENTUM),
    )
