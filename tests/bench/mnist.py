"""Real MNIST, for the peers and for altgrad."""

import gzip
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def read(folder: Path, part: str) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The images, a row each, and the labels of "train" or "t10k"."""

    def payload(name: str, header: int) -> NDArray[np.uint8]:
        data = gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header)

    return payload("images-idx3", 16).reshape(-1, 784), payload("labels-idx1", 8)


def data_table(folder: Path) -> str:
    return f'data = {{ source = "mnist", dir = {json.dumps(str(folder))} }}\n'
