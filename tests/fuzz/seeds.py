"""Writes a few valid files for each fuzzer to start from: seeds.py FOLDER ALTGRAD."""

import gzip
import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import save

ROWS = "".join(f"{n * n % 7}.5,{'pq'[n % 2]}é,{n % 3},{n % 2}\n" for n in range(12))
TABLE = "a,b,c,y\n" + ROWS


def written(write, *arrays, **named):
    buffer = io.BytesIO()
    write(buffer, *arrays, **named)
    return buffer.getvalue()


def tables():
    european = TABLE.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    quoted = TABLE.replace("pé", '"p,""\n"').replace("0.5", "NA")
    indexed = ",a,b,c,y\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.split()))
    texts = [TABLE, ROWS, european, quoted, indexed, "\ufeffTitle\n\n" + TABLE.replace(",", "\t")]
    return [(text + "\n" * blanks).encode() for text in texts for blanks in range(4)]


def arrays():
    x = np.arange(24).reshape(12, 2) % 2
    labels = [x[:, 0] + np.arange(12) % 2, np.array(["p", "é"] * 6), np.eye(2)[[0, 1] * 6]]
    kinds = [np.arange(36).reshape(12, 3) % 2, np.asfortranarray(np.arange(48.0).reshape(12, 2, 2))]
    return [
        *(written(np.save, kind.astype(dtype)) for kind in kinds for dtype in (">f4", "u1", "i8")),
        *(written(np.savez, X=kinds[0] / 2, y=y) for y in labels),
        written(np.savez_compressed, x_train=x, y_train=labels[0], x_test=x, y_test=labels[0]),
        bytes([0, 0, 8, 2, 0, 0, 0, 6, 0, 0, 0, 3] + [0, 1] * 9),
    ]


def sources():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for size in (3073, 3074):
            entry = tarfile.TarInfo(f"set/{size}.bin")
            entry.size = size
            archive.addfile(entry, io.BytesIO(bytes([1] * size)))
    plain = [buffer.getvalue(), arrays()[-1]]
    return plain + [gzip.compress(file) for file in plain] + [gzip.compress(b"\0") * 2]


def models(altgrad):
    files = [save({"layers.0.weight": np.ones((2, 3), dtype)}) for dtype in ("f2", "f4", "f8")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "t.csv").write_text(TABLE)
        for task in ("classification", "regression"):
            (folder / "p.toml").write_text(
                f'data = {{ train = "t.csv", task = "{task}" }}\nmodel.hidden = [2]\n'
                'stage = [{ trainer = "dfa", epochs = 1 }]\n'
            )
            command = [altgrad, "run", "p.toml", "--out", task]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            files.append((folder / task / "model.safetensors").read_bytes())
    return files


def pipelines():
    files = [path.read_bytes() for path in (Path(__file__).parents[2] / "configs").glob("*.toml")]
    overrides = [
        b"stage.1.trainer=dfa",
        b"stage.1.optimizer={kind=sgd,lr=.5}",
        b"data.train=~/a b.csv",
        b'study.vary."model.init"=[he,{normal=1}]',
        b"study.tune.stage.1.batch=[1, 2]",
    ]
    return files + [b"\0".join([file, *overrides]) for file in files]


def main(folder, altgrad):
    seeds = {
        "table": tables(),
        "arrays": arrays(),
        "sources": sources(),
        "model": models(altgrad),
        "pipeline": pipelines(),
    }
    for target, files in seeds.items():
        Path(folder, target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(files):
            Path(folder, target, f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
