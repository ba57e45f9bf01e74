"""model.safetensors as other programs read it, and `init.from` on what they write."""

import json
import struct

import numpy as np
import pytest
from conftest import QUICKSTART, SMALL
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

# At a rate of zero the model that is saved is the one that was loaded.
UNCHANGED = ['model.init={from="start.safetensors"}', "stage.1.optimizer.lr=0"]
SHAPES = {
    "layers.0.weight": (24, 64),
    "layers.0.bias": (24,),
    "layers.1.weight": (10, 24),
    "layers.1.bias": (10,),
}


def metadata(path):
    with safe_open(path, "numpy") as file:
        return file.metadata()


def weights(dtype=np.float32):
    generator = np.random.default_rng(1)
    return {name: generator.normal(0, 0.1, shape).astype(dtype) for name, shape in SHAPES.items()}


@pytest.fixture
def start(altgrad):
    return altgrad.folder / "start.safetensors"


def test_a_model_holds_its_layers_and_the_last_trainers_state(altgrad):
    settings = ["model.hidden=[24]", "stage.1.trainer=fa", "stage.2.trainer=dfa"]
    altgrad.run(QUICKSTART, *settings, "stage.1.epochs=1", "stage.2.epochs=1")
    shapes = {name: tensor.shape for name, tensor in load_file(altgrad.model()).items()}
    assert shapes == SHAPES | {"trainer.feedback.0": (10, 24)}
    about = metadata(altgrad.model())
    assert about["altgrad_format"] == "1"
    assert json.loads(about["architecture"])["widths"] == [64, 24, 10]
    assert json.loads(about["trainer"]) == {"id": "dfa", "needed": False, "options": {"gain": 1}}


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_run_starts_from_any_file_with_those_names(altgrad, start, dtype):
    save_file(weights(dtype) | {"unrelated": np.arange(3, dtype=np.int8)}, start)
    altgrad.run(SMALL, *UNCHANGED)
    for name, tensor in load_file(altgrad.model()).items():
        np.testing.assert_array_equal(tensor, weights(dtype)[name].astype(np.float32))


def test_bfloat16_weights_are_read(altgrad, start):
    halves = {name: (w.view(np.uint32) >> 16).astype(np.uint16) for name, w in weights().items()}
    save_file(halves, start)  # NumPy has no such type, so the header is changed afterwards
    saved = start.read_bytes()
    end = 8 + struct.unpack_from("<Q", saved)[0]
    header = saved[8:end].replace(b'"U16"', b'"BF16"')
    start.write_bytes(struct.pack("<Q", len(header)) + header + saved[end:])
    altgrad.run(SMALL, *UNCHANGED)
    for name, tensor in load_file(altgrad.model()).items():
        np.testing.assert_array_equal(tensor.view(np.uint32) >> 16, halves[name])


def test_a_model_of_altgrads_brings_its_scaling(altgrad, start):
    altgrad.run(SMALL, "data.scale=unit", out="first")
    # Rewritten by another program, it is still whole.
    save_file(load_file(altgrad.model("first")), start, metadata(altgrad.model("first")))
    altgrad.run(SMALL, *UNCHANGED)
    assert altgrad.result()["test"] == altgrad.result("first")["test"]
    changed = altgrad.run(SMALL, *UNCHANGED, "model.activation=relu", flags=["--dry-run"], out="x")
    assert 'trained with activation = "tanh"' in changed.stderr


def test_a_changed_initial_model_is_another_run(altgrad, start):
    save_file(weights(), start)
    altgrad.run(SMALL, *UNCHANGED)
    save_file(weights(np.float16), start)
    assert "the initial model has changed" in altgrad.run(SMALL, *UNCHANGED, status=2).stderr


@pytest.mark.parametrize(
    ("changed", "setting", "message"),
    [
        ({}, "model.hidden=[25]", "write model.hidden = [24]"),
        ({}, "model.bias=false", "has biases"),
        ({"layers.0.weight": np.zeros((24, 60))}, "seed=1", "60 inputs and 10 outputs"),
        ({"layers.0.weight": np.zeros((64, 24))}, "seed=1", "weights are [outputs, inputs]"),
        ({"layers.3.weight": np.zeros((10, 10))}, "seed=1", "with no gaps"),
        (
            {"layers.1.bias": np.full(10, np.nan)},
            "seed=1",
            "layers.1.bias holds a value that is not",
        ),
        ({"layers.1.bias": np.zeros(10, np.int32)}, "seed=1", "is of type I32"),
    ],
)
def test_weights_that_do_not_fit_are_refused(altgrad, start, changed, setting, message):
    save_file(weights() | changed, start)
    refusal = altgrad.run(SMALL, *UNCHANGED, setting, status=2).stderr
    assert "start.safetensors" in refusal and message in refusal


def test_a_damaged_or_newer_model_is_refused_by_name(altgrad, start):
    altgrad.run(SMALL, out="first")
    saved = altgrad.model("first").read_bytes()
    for changed, message in [
        (saved[:-1] + bytes([saved[-1] ^ 1]), "it is damaged"),
        (saved.replace(b"tanh", b"relu"), "it is damaged"),
        (saved[:-100], "it ends before"),
        (saved.replace(b'"altgrad_format":"1"', b'"altgrad_format":"2"'), "it is in format 2"),
        (b"PK\x03\x04 a pickle from torch.save", "it is not a safetensors file"),
    ]:
        start.write_bytes(changed)
        assert f"start.safetensors: {message}" in altgrad.run(SMALL, *UNCHANGED, status=2).stderr
