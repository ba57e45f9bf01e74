"""The angles in metrics.jsonl, against NumPy, and what measuring them must leave alone."""

import shutil

import numpy as np
import pytest
from conftest import BUILD, PLUGINS, PROGRAM, SMALL
from plain_network import PlainNetwork, cosine, write_table

# So few rows that the fixed batch is all of them.
TABLE = """\
[data]
train = "train.csv"
test = "train.csv"
label = "label"
scale = "none"

[model]
hidden = [17, 9]

[[stage]]
trainer = "bp"
epochs = 3
batch = 7
"""


def train(altgrad, *settings):
    """Returns the network, its activations and output error, and the last epoch's angles."""
    inputs, labels = write_table(altgrad, "train.csv", rows=30, seed=1)
    altgrad.run(TABLE, *settings)
    network = PlainNetwork(altgrad.model())
    outputs = network.activations(inputs)
    return network, outputs, outputs[-1] - np.eye(3)[labels], altgrad.metrics()[-1]["alignment"]


def signals(outputs, error, send):
    """Each layer's D. send(layer, the next layer's D) is the error at a layer's output."""
    found = [error]
    for layer in reversed(range(len(outputs) - 2)):
        found.insert(0, send(layer, found[0]) * (1 - outputs[layer + 1] ** 2))
    return found


def exact_signals(network, outputs, error):
    return signals(outputs, error, lambda layer, above: above @ network.weights[layer + 1])


def degrees(own, exact):
    angles = [np.degrees(np.arccos(cosine(*pair))) for pair in zip(own, exact, strict=True)]
    # f32 leaves the cosine good to about 1e-6, which is 1e-3 degrees at angles of 3 and more.
    return pytest.approx({str(layer): angle for layer, angle in enumerate(angles)}, abs=2e-3)


@pytest.mark.parametrize("trainer", ["fa", "dfa"])
def test_a_signals_angle_is_numpys_and_ignores_dropout(altgrad, trainer):
    network, outputs, error, found = train(
        altgrad, f"stage.1.trainer={trainer}", "stage.1.dropout=0.2"
    )

    def send(layer, above):
        return (above if trainer == "fa" else error) @ network.tensors[f"trainer.feedback.{layer}"]

    exact = exact_signals(network, outputs, error)
    assert found == degrees(signals(outputs, error, send)[:-1], exact[:-1])


def test_a_step_level_rules_angle_is_that_of_its_gradients(altgrad):
    network, outputs, error, found = train(
        altgrad, "stage.1.trainer=pepita", "stage.1.options={dropout=0, gain=1}"
    )
    nudged = network.activations(outputs[0] + error @ network.tensors["trainer.projection"])
    differences = [outputs[1] - nudged[1], outputs[2] - nudged[2], nudged[3] - outputs[3] + error]
    exact = exact_signals(network, outputs, error)
    assert found == degrees(
        [differences[k].T @ nudged[k] for k in range(3)],
        [exact[k].T @ outputs[k] for k in range(3)],
    )


def test_the_batch_is_the_same_in_every_epoch(altgrad):
    altgrad.run(SMALL, "stage.1.trainer=dfa", "stage.1.optimizer={kind='sgd', lr=1e-20}")
    first, second = (line["alignment"] for line in altgrad.metrics())
    assert first == pytest.approx(second, abs=1e-6)


@pytest.mark.parametrize("trainer", ["bp", "shallow", "ridge"])
def test_bp_frozen_layers_and_solvers_have_no_angles(altgrad, trainer):
    altgrad.run(SMALL, f"stage.1.trainer={trainer}")
    assert not any("alignment" in line for line in altgrad.metrics())


def test_a_trainer_that_fails_on_the_fixed_batch_trains_on_with_one_warning(altgrad):
    flags = ["--plugin-dir", BUILD / "tests" / "support" / "plugins"]
    done = altgrad.run(SMALL, "stage.1.trainer=idle", flags=flags, env={"AWKWARD": "picky"})
    assert done.stderr.count("alignment can't be measured") == 1
    assert len(altgrad.metrics()) == 2


def test_without_the_bp_plugin_nothing_is_measured_and_the_models_are_the_same(altgrad):
    bare = altgrad.folder / "bare"
    shutil.copytree(PLUGINS, bare / "lib" / "altgrad", ignore=shutil.ignore_patterns("bp.so"))
    (bare / "bin").mkdir()
    programs = {"measured": PROGRAM, "plain": shutil.copy(PROGRAM, bare / "bin")}
    for trainer in ["kp", "weight-mirror", "dkp", "brsf", "pepita", "dtp"]:
        for out, altgrad.program in programs.items():
            altgrad.run(SMALL, f"stage.1.trainer={trainer}", out=out, flags=["--force"])
        assert all("alignment" in line for line in altgrad.metrics("measured"))
        assert not any("alignment" in line for line in altgrad.metrics("plain"))
        assert altgrad.model("measured").read_bytes() == altgrad.model("plain").read_bytes()
