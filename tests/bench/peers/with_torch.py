"""PyTorch at its fastest: no autograd, in-place element-wise work and fused optimizers."""

from collections.abc import Callable
from itertools import pairwise

import torch
from cells import LEARNING_RATE, MOMENTUM, Cell

torch.set_flush_denormal(True)
torch.set_grad_enabled(False)


def square_product(size: int, precision: str) -> Callable[[], object]:
    a = torch.rand(size, size, dtype=torch.bfloat16 if precision == "bf16" else torch.float32)
    return lambda: a @ a


def xavier(rows: int, cols: int) -> torch.Tensor:
    return torch.nn.init.xavier_uniform_(torch.empty(rows, cols))


def make_optimizer(cell: Cell, parameters: list[torch.Tensor]) -> torch.optim.Optimizer:
    for parameter in parameters:
        parameter.grad = torch.zeros_like(parameter)
    if cell.optimizer == "adam":
        return torch.optim.Adam(parameters, LEARNING_RATE, fused=True)
    momentum = MOMENTUM if cell.optimizer == "momentum" else 0
    return torch.optim.SGD(parameters, LEARNING_RATE, momentum, fused=True)


def prepare(cell: Cell, precision: str) -> Callable[[], object]:
    images, labels = map(torch.from_numpy, cell.data())
    classes = cell.widths[-1]
    targets = torch.eye(classes)[labels]
    weights = [xavier(inputs, outputs) for inputs, outputs in pairwise(cell.widths)]
    biases = [torch.zeros(width) for width in cell.widths[1:]]
    feedback = [
        xavier(classes if cell.rule == "dfa" else after, width)
        for width, after in pairwise(cell.widths[1:])
    ]
    optimizer = make_optimizer(cell, weights + biases)

    def signal(layer: int, errors: list[torch.Tensor]) -> torch.Tensor:
        after = weights[layer + 1]
        if cell.rule == "bp":
            return errors[-1] @ after.T
        if cell.rule == "fa-sign":
            return (errors[-1] @ after.sign().T).mul_(after.norm(1) / after.numel())
        return errors[0 if cell.rule == "dfa" else -1] @ feedback[layer]

    def step(rows: torch.Tensor) -> None:
        inputs = [images.index_select(0, rows).float().mul_(2 / 255).sub_(1)]
        for weight, bias in zip(weights[:-1], biases, strict=False):
            inputs.append(torch.addmm(bias, inputs[-1], weight).tanh_())
        outputs = torch.addmm(biases[-1], inputs[-1], weights[-1]).softmax(1)
        errors = [outputs.sub_(targets.index_select(0, rows)).div_(cell.batch)]
        for layer in reversed(range(len(feedback))):
            errors.append(torch.ops.aten.tanh_backward(signal(layer, errors), inputs[layer + 1]))
        layers = zip(weights, biases, inputs, reversed(errors), strict=True)
        if precision == "f32" and cell.optimizer == "sgd":  # the product itself can descend
            for weight, bias, seen, error in layers:
                weight.addmm_(seen.T, error, alpha=-LEARNING_RATE)
                bias.sub_(error.sum(0), alpha=LEARNING_RATE)
            return
        for weight, bias, seen, error in layers:
            if precision == "f32":
                torch.mm(seen.T, error, out=weight.grad)
            else:
                weight.grad.copy_(seen.T @ error)
            torch.sum(error, 0, dtype=torch.float32, out=bias.grad)
        optimizer.step()

    def epoch() -> None:
        # Autocast's cache would keep the first step's weights.
        with torch.autocast("cpu", enabled=precision == "bf16", cache_enabled=False):
            for rows in torch.randperm(cell.rows).view(-1, cell.batch):
                step(rows)

    return epoch
