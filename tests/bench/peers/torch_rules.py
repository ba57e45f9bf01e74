"""Twelve of altgrad's trainers as one would write them in PyTorch, with their default options.

Samples are rows, and the output is a softmax. Gradients are written out, which is quicker than
autograd, and go to PyTorch's fused Adam.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import linear, one_hot


def xavier(rows: int, cols: int) -> Tensor:
    return torch.nn.init.xavier_uniform_(torch.empty(rows, cols))


class Rule:
    """A tanh network under Adam. A subclass's `gradients` sets each tensor's grad."""

    def __init__(self, widths: list[int]) -> None:
        self.widths = widths
        self.w = [xavier(outputs, inputs) for inputs, outputs in pairwise(widths)]
        self.b = [torch.zeros(outputs) for outputs in widths[1:]]
        self.last = len(self.w) - 1
        self.optimizers: list[torch.optim.Optimizer] = []
        self.descend(self.w + self.b, lr=1e-3)

    def descend(
        self, tensors: list[Tensor], lr: float, eps: float = 1e-8, decay: float = 0
    ) -> None:
        adam = torch.optim.Adam(tensors, lr=lr, eps=eps, weight_decay=decay, fused=True)
        self.optimizers.append(adam)

    def layer(self, index: int, a: Tensor) -> Tensor:
        z = linear(a, self.w[index], self.b[index])
        return z if index == self.last else z.tanh_()

    def forward(self, x: Tensor, masks: list[Tensor] | None = None) -> list[Tensor]:
        a = [x]
        for index in range(self.last + 1):
            out = self.layer(index, a[-1])
            a.append(out.mul_(masks[index]) if masks and index < self.last else out)
        return a

    def scores(self, x: Tensor) -> Tensor:
        return self.forward(x)[-1]

    def learn(self, index: int, d: Tensor, a: Tensor) -> None:
        self.w[index].grad = d.T @ a
        self.b[index].grad = d.sum(0)

    def gradients(self, x: Tensor, y: Tensor) -> None:
        raise NotImplementedError

    def step(self, x: Tensor, y: Tensor) -> None:
        self.gradients(x, y)
        for optimizer in self.optimizers:
            optimizer.step()

    def epoch(self, x: Tensor, labels: Tensor, batch: int) -> None:
        y = one_hot(labels, self.widths[-1]).float()
        for picks in torch.randperm(len(x)).split(batch):
            self.step(x[picks], y[picks])


class Shallow(Rule):
    def gradients(self, x: Tensor, y: Tensor) -> None:
        a = self.forward(x)
        self.learn(self.last, (a[-1].softmax(1) - y) / len(x), a[-2])


class Ridge(Rule):
    def epoch(self, x: Tensor, labels: Tensor, batch: int) -> None:
        y = 2 * one_hot(labels, self.widths[-1]).float() - 1
        width = self.widths[-2]
        gram = torch.zeros(width, width, dtype=torch.float64)
        cross = torch.zeros(width, y.shape[1], dtype=torch.float64)
        mean = torch.zeros(width, dtype=torch.float64)
        for a, targets in zip(x.split(1024), y.split(1024), strict=True):
            for index in range(self.last):
                a = self.layer(index, a)
            gram += a.T @ a
            cross += a.T @ targets
            mean += a.sum(0) / len(x)
        gram -= len(x) * torch.outer(mean, mean)
        cross -= torch.outer(mean, y.sum(0).double())
        gram.diagonal().add_(1e-6 * gram.diagonal().mean())
        w = torch.cholesky_solve(cross, torch.linalg.cholesky(gram))
        self.w[-1], self.b[-1] = w.T.float(), y.mean(0) - (mean @ w).float()


class Feedback(Rule):
    """The signal level. `feedback[l]` leads from the layer above l, or from the output."""

    direct = False

    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        self.feedback = [
            xavier(widths[-1] if self.direct else above, width)
            for width, above in pairwise(widths[1:])
        ]

    def signal(self, index: int, above: Tensor, e: Tensor, y: Tensor) -> Tensor:
        return (e if self.direct else above) @ self.feedback[index]

    def gradients(self, x: Tensor, y: Tensor) -> None:
        self.a = self.forward(x)
        d = self.e = (self.a[-1].softmax(1) - y) / len(x)
        self.learn(self.last, d, self.a[-2])
        for index in reversed(range(self.last)):
            d = self.signal(index, d, self.e, y) * (1 - self.a[index + 1].square())
            self.learn(index, d, self.a[index])


class Brsf(Feedback):
    def signal(self, index: int, above: Tensor, e: Tensor, y: Tensor) -> Tensor:
        w = self.w[index + 1]
        return above @ self.feedback[index].uniform_(0, math.sqrt(6 / sum(w.shape))).mul_(w.sign())


class Frsf(Feedback):
    def signal(self, index: int, above: Tensor, e: Tensor, y: Tensor) -> Tensor:
        return above @ self.feedback[index].copysign(self.w[index + 1])


class KolenPollack(Feedback):
    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        self.descend(self.feedback, lr=1e-3)

    def gradients(self, x: Tensor, y: Tensor) -> None:
        super().gradients(x, y)
        for b, w in zip(self.feedback, self.w[1:], strict=True):
            b.grad = w.grad


class WeightMirror(Feedback):
    def step(self, x: Tensor, y: Tensor) -> None:
        super().step(x, y)
        for b, w, bias in zip(self.feedback, self.w[1:], self.b[1:], strict=True):
            noise = torch.empty(128, w.shape[1]).uniform_(-0.05, 0.05)
            b.addmm_(linear(noise, w, bias).tanh_().T, noise, alpha=0.01)


class Drtp(Feedback):
    direct = True

    def signal(self, index: int, above: Tensor, e: Tensor, y: Tensor) -> Tensor:
        return (y / -len(y)) @ self.feedback[index]


class Dkp(Feedback):
    direct = True

    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        self.descend(self.feedback, lr=1e-4, decay=1e-6)

    def gradients(self, x: Tensor, y: Tensor) -> None:
        super().gradients(x, y)
        for b, a in zip(self.feedback, self.a[1:-1], strict=True):
            b.grad = self.e.T @ a


class Pepita(Rule):
    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        bound = 0.05 * math.sqrt(6 / widths[0])
        self.projection = torch.empty(widths[-1], widths[0]).uniform_(-bound, bound)

    def gradients(self, x: Tensor, y: Tensor) -> None:
        masks = [(torch.rand(len(x), width) >= 0.1) / 0.9 for width in self.widths[1:-1]]
        first = self.forward(x, masks)
        second = self.forward(x.addmm(first[-1].softmax(1) - y, self.projection), masks)
        for index in range(self.last):
            self.learn(index, (first[index + 1] - second[index + 1]) / len(x), second[index])
        self.learn(self.last, (second[-1].softmax(1) - y) / len(x), second[-2])


class PredictiveCoding(Rule):
    def gradients(self, x: Tensor, y: Tensor) -> None:
        a, v = [x], []
        for w, b in zip(self.w[:-1], self.b[:-1], strict=True):
            v.append(linear(a[-1], w, b))
            a.append(v[-1].tanh())
        first = v[0].clone()

        def errors() -> list[Tensor]:
            u = [first, *map(linear, a[1:], self.w[1:], self.b[1:])]
            return [*map(torch.sub, u, v), u[-1].softmax(1) - y]

        for _ in range(20):
            d = errors()
            for index, value in enumerate(v):
                above = (d[index + 1] @ self.w[index + 1]) * (1 - a[index + 1].square())
                a[index + 1] = value.add_(d[index] - above, alpha=0.1).tanh()
        for index, error in enumerate(errors()):
            self.learn(index, error / len(x), a[index])


class TargetPropagation(Feedback):
    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        self.c = [torch.zeros(width) for width in widths[1:-1]]
        self.descend(self.feedback + self.c, lr=2e-3, eps=7.5e-6)

    def gradients(self, x: Tensor, y: Tensor) -> None:
        a = self.forward(x)
        gap = 0.0017 * (a[-1].softmax(1) - y)
        self.learn(self.last, gap * (2 / len(x)), a[-2])
        for index in reversed(range(self.last)):
            q, c, below = self.feedback[index], self.c[index], a[index + 1]
            g, t = c.addmm(a[index + 2], q).tanh_(), (gap @ q).tanh_()
            gap = t * (1 - g.square()) / (1 - g * t)
            self.learn(index, gap * (2 / len(x)) * (1 - below.square()), a[index])

            h = below.add(torch.randn_like(below), alpha=0.084)
            up = self.layer(index + 1, h)
            g = c.addmm(up, q).tanh_()
            d = (g - h) * (1 - g.square()) * (2 / (0.084**2 * h.numel()))
            q.grad, c.grad = up.T @ d, d.sum(0)


def normalized(a: Tensor) -> Tensor:
    return a / (a.square().mean(1, keepdim=True).sqrt() + 1e-8)


class ForwardForward(Rule):
    def __init__(self, widths: list[int]) -> None:
        super().__init__([widths[0] + widths[-1], *widths[1:]])
        self.means = [torch.full((width,), 0.5) for width in widths[1:-1]]
        self.readout = torch.zeros(widths[-1], sum(widths[2:-1]))
        self.descend([self.readout], lr=1e-2)

    def layer(self, index: int, a: Tensor) -> Tensor:
        return linear(a, self.w[index], self.b[index]).relu_()

    def features(self, x: Tensor) -> Tensor:
        classes = self.widths[-1]
        h = [normalized(torch.cat([x, torch.full((len(x), classes), 1 / classes)], 1))]
        for index in range(self.last):
            h.append(normalized(self.layer(index, h[-1])))
        return torch.cat(h[2:], 1)

    def scores(self, x: Tensor) -> Tensor:
        return self.features(x) @ self.readout.T

    def gradients(self, x: Tensor, y: Tensor) -> None:
        n, classes = y.shape
        wrong = one_hot((y.argmax(1) + torch.randint(1, classes, (n,))) % classes, classes)
        h = normalized(torch.cat([x.repeat(2, 1), torch.cat([y, wrong])], 1))
        t = (torch.arange(2 * n) < n).float()
        for index, mean in enumerate(self.means):
            a = self.layer(index, h)
            d = (((a.square().sum(1) - len(mean)).sigmoid() - t) / n)[:, None] * a
            mean.lerp_(a[:n].mean(0), 0.1)
            d[:n] += (mean - mean.mean()) * (0.2 * 0.03 / (n * len(mean)))
            self.learn(index, d, h)
            h = normalized(a)
        features = self.features(x)
        self.readout.grad = (((features @ self.readout.T).softmax(1) - y) / n).T @ features


RULES: dict[str, type[Rule]] = {
    "shallow": Shallow,
    "ridge": Ridge,
    "brsf": Brsf,
    "frsf": Frsf,
    "kp": KolenPollack,
    "weight-mirror": WeightMirror,
    "drtp": Drtp,
    "dkp": Dkp,
    "pepita": Pepita,
    "pc": PredictiveCoding,
    "dtp": TargetPropagation,
    "ff": ForwardForward,
}
