"""A saved tanh network in NumPy, with samples as rows, and a small table to train it on."""

import numpy as np
from safetensors.numpy import load_file


def write_table(altgrad, name, rows, seed):
    """Six inputs and three noisy classes. Returns the inputs and the labels."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % 3
    inputs = (random.normal(size=(rows, 6)) + np.eye(3, 6)[labels]).round(3)
    lines = [",".join(map(str, [*row, label])) for row, label in zip(inputs, labels, strict=True)]
    altgrad.write(name, "\n".join(["a,b,c,d,e,f,label", *lines, ""]))
    return inputs, labels


class PlainNetwork:
    def __init__(self, file):
        self.tensors = {name: value.astype(float) for name, value in load_file(file).items()}
        count = sum(name.endswith(".weight") for name in self.tensors)
        self.weights = [self.tensors[f"layers.{k}.weight"] for k in range(count)]

    def activations(self, inputs):
        """The inputs, each hidden layer's outputs, and the softmax."""
        found = [inputs]
        for k, weights in enumerate(self.weights):
            z = found[-1] @ weights.T + self.tensors[f"layers.{k}.bias"]
            is_last = k + 1 == len(self.weights)
            found.append(np.exp(z) / np.exp(z).sum(1, keepdims=True) if is_last else np.tanh(z))
        return found


def cosine(first, second):
    return np.vdot(first, second) / np.linalg.norm(first) / np.linalg.norm(second)
