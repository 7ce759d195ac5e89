"""The same training job in each library: `python -m benchmarks.peers NAME` prints its times.

Each function builds a network, and returns a function that trains it for some epochs and returns
its last validation accuracy. All but scikit-learn's score both sets after every epoch; it keeps
only a running training loss, which is less work.
"""

import json
import os
import sys
import warnings
from dataclasses import dataclass, replace
from itertools import pairwise
from time import perf_counter

import numpy as np

import spiralkit as sk


@dataclass(frozen=True)
class Job:
    data: sk.Dataset
    hidden: tuple
    activation: str
    optimizer: str
    rate: float
    batch: int
    epochs: int

    def __post_init__(self):
        vars(self)["train"], vars(self)["val"] = self.data.split(0.2)
        vars(self)["sizes"] = [self.data.x.shape[1], *self.hidden, int(self.data.y.max()) + 1]


def invented(rows, columns, classes, dtype):
    rng = np.random.RandomState(0)
    x = rng.standard_normal((rows, columns)).astype(dtype)
    return sk.Dataset(x, np.tanh(x @ rng.standard_normal((columns, classes)) / 4).argmax(axis=1))


def jobs():
    spiral = Job(sk.datasets.spiral(), (8,), "tanh", "sgd", 0.2, 8, 100)
    return {
        "Spiral, batch 1": replace(spiral, batch=1, rate=0.05, epochs=15),
        "Spiral, batch 8": spiral,
        "Spiral, full batch": replace(spiral, batch=240, epochs=500),
        "Digits, 40 epochs": Job(sk.datasets.digits(), (25, 15), "relu", "adam", 0.001, 32, 40),
        "20-32-5, batch 32": Job(
            invented(2500, 20, 5, float), (32,), "relu", "adam", 0.003, 32, 20
        ),
        "10-24-24-24-2, batch 16": Job(
            invented(1250, 10, 2, float), (24, 24, 24), "tanh", "sgd", 0.05, 16, 20
        ),
        "100-128-10, batch 64": Job(
            invented(5000, 100, 10, "float32"), (128,), "relu", "adam", 0.001, 64, 10
        ),
    }


def spiralkit(job):
    net = sk.mlp(job.sizes, job.activation, dtype=job.data.x.dtype)
    optimizer = {"sgd": sk.SGD, "adam": sk.Adam}[job.optimizer](job.rate)
    trainer = sk.Trainer(net, job.train, job.val, optimizer=optimizer, batch_size=job.batch)
    return lambda epochs: trainer.fit(epochs).val_accuracy[-1]


def scikit_learn(job):
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(job.hidden, job.activation, solver=job.optimizer, random_state=0)
    model.set_params(learning_rate_init=job.rate, batch_size=job.batch, alpha=0, momentum=0)
    model.set_params(nesterovs_momentum=False, n_iter_no_change=10**9, warm_start=True)

    def fit(epochs):
        model.set_params(max_iter=epochs).fit(job.train.x, job.train.y)
        return model.score(job.val.x, job.val.y)

    return fit


def pytorch(job):
    import torch

    torch.set_num_threads(1)
    bend = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}[job.activation]
    layers = [part for pair in pairwise(job.sizes) for part in (torch.nn.Linear(*pair), bend())]
    model, loss = torch.nn.Sequential(*layers[:-1]), torch.nn.functional.cross_entropy
    make = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[job.optimizer]
    optimizer = make(model.parameters(), lr=job.rate, fused=True)
    sets = [
        (torch.tensor(data.x).float(), torch.tensor(data.y).long()) for data in (job.train, job.val)
    ]

    def fit(epochs):
        for _ in range(epochs):
            order = torch.randperm(len(job.train))
            for x, y in zip(*(part[order].split(job.batch) for part in sets[0])):
                optimizer.zero_grad()
                loss(model(x), y).backward()
                optimizer.step()
            with torch.no_grad():
                for x, y in sets:
                    logits = model(x)
                    scores = loss(logits, y).item(), (logits.argmax(1) == y).float().mean().item()
        return scores[1]

    return fit


def keras(job):
    import keras

    layers = [keras.layers.Dense(size, job.activation) for size in job.hidden]
    model = keras.Sequential(
        [keras.Input(job.sizes[:1]), *layers, keras.layers.Dense(job.sizes[-1])]
    )
    model.compile(
        {"sgd": keras.optimizers.SGD, "adam": keras.optimizers.Adam}[job.optimizer](job.rate),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        metrics=["accuracy"],
        steps_per_execution=-(-len(job.train) // job.batch),
    )
    options = {"validation_data": (job.val.x, job.val.y), "validation_batch_size": len(job.val)}

    def fit(epochs):
        run = model.fit(job.train.x, job.train.y, job.batch, epochs, verbose=0, **options)
        return run.history["val_accuracy"][-1]

    return fit


def jax(job):
    import jax
    import jax.numpy as jnp

    bend, each = getattr(jax.nn, job.activation), jax.tree.map
    start = sk.mlp(job.sizes, job.activation)
    weights = each(jnp.asarray, list(zip(start.weights, start.biases)))
    sets = [(jnp.asarray(data.x), jnp.asarray(data.y)) for data in (job.train, job.val)]

    def score(weights, x, y):
        for W, b in weights[:-1]:
            x = bend(x @ W + b)
        logits = x @ weights[-1][0] + weights[-1][1]
        loss = -jax.nn.log_softmax(logits)[jnp.arange(len(y)), y].mean()
        return loss, (logits.argmax(1) == y).mean()

    def step(state, batch):
        weights, mean, square, count = state
        move, _ = jax.grad(score, has_aux=True)(weights, *batch)
        if job.optimizer == "adam":
            mean = each(lambda m, g: 0.9 * m + 0.1 * g, mean, move)
            square = each(lambda s, g: 0.999 * s + 0.001 * g * g, square, move)
            first, second = 1 - 0.9**count, 1 - 0.999**count
            move = each(lambda m, s: m / first / (jnp.sqrt(s / second) + 1e-8), mean, square)
        return (each(lambda w, m: w - job.rate * m, weights, move), mean, square, count + 1), None

    @jax.jit
    def epoch(state, order, sets):
        state, _ = jax.lax.scan(step, state, tuple(part[order] for part in sets[0]))
        return state, [score(state[0], *pair) for pair in sets]

    zeros, rng, rows = each(jnp.zeros_like, weights), np.random.RandomState(0), len(job.train)
    state = weights, zeros, zeros, jnp.float32(1)

    def fit(epochs):
        nonlocal state
        for _ in range(epochs):
            order = rng.permutation(rows)[: rows - rows % job.batch].reshape(-1, job.batch)
            state, scores = epoch(state, order, sets)
        return float(scores[1][1])

    return fit


def measure(build):
    """For each job: milliseconds an epoch once warm, seconds from cold, and the accuracy."""
    table, repeats = jobs(), 1 if build is keras else 5
    build(replace(table["Spiral, batch 8"], hidden=(3,)))(1)  # Importing is not on the clock.
    results = {}
    for name, job in table.items():
        began = perf_counter()
        fit = build(job)
        accuracy = fit(job.epochs)
        cold, warm = perf_counter() - began, []
        for _ in range(repeats):
            began = perf_counter()
            fit(job.epochs)
            warm.append(1000 * (perf_counter() - began) / job.epochs)
        results[name] = float(np.median(warm)), cold, accuracy
    return results


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if hasattr(os, "sched_setaffinity"):  # JAX and TensorFlow have no one switch for threads.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(json.dumps(measure(globals()[sys.argv[1]])))
