"""One training step of part two's models, beside the same model in PyTorch on one thread.

A step is forward, loss, backward and Adam, in float32, on one batch. Both sides start from the
same weights, and their losses must agree before anything is timed.
"""

from functools import cache
from importlib.util import find_spec
from timeit import timeit

import numpy as np

import spiralkit as sk
from benchmarks.table import heading, row
from spiralkit.exercises.catalogue import exercises
from spiralkit.models.targets import PADDING

if find_spec("torch"):
    import torch
    from torch.nn import functional as F


def torch_digits(w, x):
    maps = x.reshape(-1, 1, 28, 28).contiguous(memory_format=torch.channels_last)
    for n in "12":  # Channels last is the quicker of PyTorch's two layouts here.
        filters = w[f"W{n}"].to(memory_format=torch.channels_last)
        maps = F.max_pool2d(F.conv2d(maps, filters, w[f"b{n}"]), 2).relu()
    return torch.addmm(w["b3"], maps.flatten(1), w["W3"])


def torch_letters(w, x):
    a = torch.addmm(w["b1"], F.embedding(x, w["table"]).flatten(1), w["W1"]).tanh()
    return torch.addmm(w["b2"], a, w["W2"])


def torch_transformer(masked):
    def forward(w, tokens):
        x = F.embedding(tokens, w["tokens"]) + w["positions"]
        width = x.shape[-1:]
        for n in range(sum(name.startswith("Wq") for name in w)):
            tidy = F.layer_norm(x, width)[:, None]  # With an axis for heads, attention is fused.
            parts = (tidy @ w[f"{name}.{n}"] for name in ("Wq", "Wk", "Wv"))
            x = x + F.scaled_dot_product_attention(*parts, is_causal=masked)[:, 0]
            a = F.linear(F.layer_norm(x, width), w[f"W1.{n}"].T, w[f"b1.{n}"]).relu()
            x = x + a @ w[f"W2.{n}"]
        return F.linear(F.layer_norm(x, width), w["W"].T, w["b"])

    return forward


def torch_spelt_out(w, tokens):
    """One block, with attention and the feed-forward network in the steps that a learner writes."""
    x = F.embedding(tokens, w["tokens"]) + w["positions"]
    tidy = F.layer_norm(x, x.shape[-1:])
    queries, keys, values = (tidy @ w[f"{name}.0"] for name in ("Wq", "Wk", "Wv"))
    scores = queries @ keys.mT / keys.shape[-1] ** 0.5 + torch_mask(tokens.shape[1])
    powers = (scores - scores.detach().amax(-1, keepdim=True)).exp()
    x = x + powers / powers.sum(-1, keepdim=True) @ values
    centred = x - x.mean(-1, keepdim=True)
    tidy = centred / ((centred**2).mean(-1, keepdim=True) + 1e-5) ** 0.5
    x = x + (tidy @ w["W1.0"] + w["b1.0"]).relu() @ w["W2.0"]
    return F.linear(F.layer_norm(x, x.shape[-1:]), w["W"].T, w["b"])


@cache
def torch_mask(length):
    return torch.full((length, length), -torch.inf).triu(1)


def trainer_of(lab, **dials):
    for name, value in dials.items():
        lab.model.set(name, value)
    return lab.model.trainer


def jobs():
    """Each job is a lab's trainer, and the same forward pass in PyTorch."""
    labs, names = sk.labs, torch_transformer(masked=True)
    answers = [
        exercises()[n].function for n in ("attention_weights", "causal_mask", "feed_forward")
    ]
    yield "20: convolutions", trainer_of(labs.learning_filters()), torch_digits
    yield "21: letters", trainer_of(labs.letter_map()), torch_letters
    yield "21: letters, largest", trainer_of(labs.letter_map(), context=5, size=16), torch_letters
    yield "22: reversing", trainer_of(labs.who_looks()), torch_transformer(masked=False)
    yield "22: names, one block", trainer_of(labs.name_transformer()), names
    yield "22: names, two blocks", trainer_of(labs.name_transformer(), blocks=2), names
    for name, forward in (("PyTorch's built-ins", names), ("the same steps", torch_spelt_out)):
        own = trainer_of(labs.name_transformer(*answers))
        yield f"22: a learner's answers, beside {name}", own, forward


def steps(trainer, forward):
    """Return our step and PyTorch's."""
    batch, net = slice(trainer.batch_size), trainer.net
    x, y = trainer.examples.x[batch], trainer.examples.y[batch]
    inputs, labels = torch.tensor(x), torch.tensor(trainer.train.y[batch].ravel())
    w = {name: torch.tensor(array, requires_grad=True) for name, array in net.weights.items()}
    adam = torch.optim.Adam(w.values(), trainer.optimizer.rate, fused=True)

    def theirs():
        adam.zero_grad()
        loss = F.cross_entropy(forward(w, inputs).flatten(0, -2), labels, ignore_index=PADDING)
        loss.backward()
        adam.step()
        return loss

    for _ in range(3):
        assert np.isclose(trainer.loss.value(net.logits(x), y), theirs().item(), rtol=1e-3)
        trainer.update(x, y)
    return lambda: trainer.update(x, y), theirs


def main(only):
    if not find_spec("torch"):
        print("PyTorch is not installed. See docs/performance.md.")
        return
    torch.set_num_threads(1)
    heading("A training step", "spiralkit", "PyTorch", "Ratio")
    for name, trainer, forward in jobs():
        if only in name:
            both = steps(trainer, forward)
            # They take turns, so that a busy moment on the machine falls on both.
            rounds = [[timeit(step, number=10) / 10 for step in both] for _ in range(31)]
            ours, theirs = 1000 * np.median(rounds, axis=0)
            row(name, f"{ours:.2f} ms", f"{theirs:.2f} ms", f"{theirs / ours:.1f}×")
