"""JAX at its fastest: the whole epoch is one jitted scan, over donated buffers."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from cells import LEARNING_RATE, MOMENTUM, Cell

Array = Any
State = tuple[list[Array], list[Array], list[Array], Array]  # parameters, two moments, steps


def product(a: Array, b: Array, precision: str) -> Array:
    kind = jnp.bfloat16 if precision == "bf16" else jnp.float32
    return jnp.dot(a.astype(kind), b.astype(kind), preferred_element_type=jnp.float32)


def square_product(size: int, precision: str) -> Callable[[], object]:
    a = jnp.ones((size, size), jnp.bfloat16 if precision == "bf16" else jnp.float32)
    square = jax.jit(lambda a: product(a, a, precision))
    return lambda: square(a).block_until_ready()


def xavier(rows: int, cols: int) -> Array:
    bound = (6 / (rows + cols)) ** 0.5
    return jnp.array(np.random.default_rng(0).uniform(-bound, bound, (rows, cols)), jnp.float32)


def descend(optimizer: str, state: State, gradients: list[Array]) -> State:
    parameters, first, second, steps = state
    if optimizer == "momentum":
        gradients = first = jax.tree.map(lambda m, g: MOMENTUM * m + g, first, gradients)
    if optimizer == "adam":
        steps += 1
        first = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, first, gradients)
        second = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, second, gradients)
        scale = jnp.sqrt(1 - 0.999**steps) / (1 - 0.9**steps)
        gradients = jax.tree.map(lambda m, v: scale * m / (jnp.sqrt(v) + 1e-8), first, second)
    parameters = jax.tree.map(lambda p, g: p - LEARNING_RATE * g, parameters, gradients)
    return parameters, first, second, steps


def gradients_of(
    cell: Cell, precision: str, parameters: list[Array], feedback: list[Array], x: Array, y: Array
) -> list[Array]:
    count = len(parameters) // 2
    weights, biases = parameters[:count], parameters[count:]
    inputs = [x]
    for weight, bias in zip(weights[:-1], biases, strict=False):
        inputs.append(jnp.tanh(product(inputs[-1], weight, precision) + bias))
    outputs = jax.nn.softmax(product(inputs[-1], weights[-1], precision) + biases[-1])
    errors = [(outputs - jax.nn.one_hot(y, cell.widths[-1])) / cell.batch]
    for layer in reversed(range(count - 1)):
        after = weights[layer + 1].T
        by_rule = {"bp": after, "fa-sign": jnp.sign(after) * jnp.abs(after).mean()}
        source = errors[-1 if cell.rule == "dfa" else 0]
        signal = product(source, by_rule.get(cell.rule, feedback[layer]), precision)
        errors.insert(0, signal * (1 - inputs[layer + 1] ** 2))
    # XLA's fastest product wants both operands untransposed, and would fold a plain .T into it.
    seen = [jax.lax.optimization_barrier(a.T) for a in inputs]
    of_weights = [product(a, error, precision) for a, error in zip(seen, errors, strict=True)]
    return of_weights + [error.sum(0) for error in errors]


def prepare(cell: Cell, precision: str) -> Callable[[], object]:
    data = [jnp.array(array) for array in cell.data()]
    parameters = [xavier(inputs, outputs) for inputs, outputs in pairwise(cell.widths)]
    parameters += [jnp.zeros(width) for width in cell.widths[1:]]
    feedback = [
        xavier(cell.widths[-1] if cell.rule == "dfa" else after, width)
        for width, after in pairwise(cell.widths[1:])
    ]
    first, second = ([jnp.zeros_like(p) for p in parameters] for _ in range(2))
    states: list[State] = [(parameters, first, second, jnp.zeros(()))]

    def scan(state: State, order: Array, feedback: list[Array], images: Array, y: Array) -> Any:
        def step(state: State, rows: Array) -> tuple[State, None]:
            x = images[rows].astype(jnp.float32) * (2 / 255) - 1
            gradients = gradients_of(cell, precision, state[0], feedback, x, y[rows])
            return descend(cell.optimizer, state, gradients), None

        return jax.lax.scan(step, state, order)[0]

    compiled = jax.jit(scan, donate_argnums=0)

    def epoch() -> None:
        order = np.random.default_rng().permutation(cell.rows).reshape(-1, cell.batch)
        states[0] = jax.block_until_ready(compiled(states[0], order, feedback, *data))

    return epoch
