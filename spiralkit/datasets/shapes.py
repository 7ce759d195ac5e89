"""Patterns of points in the plane, each about 2 wide and centred on the origin.

`points` counts the points in each class; for the two quantities it counts them all.
"""

from __future__ import annotations

import numpy as np

from spiralkit.arguments import Array, amount, whole
from spiralkit.datasets.dataset import Dataset
from spiralkit.streams import stream


def spiral(
    classes: int = 3, *, points: int = 100, noise: float = 0.2, sweep: float = 5.0, seed: int = 0
) -> Dataset:
    """Interleaved arms that each turn through `sweep` radians. `noise` jitters the angle."""
    labels, rng = _labels(classes, points), stream(seed, "data")
    along = np.tile(np.linspace(0, 1, points), classes)
    angle = 2 * np.pi * labels / classes + amount(sweep, "sweep") * along
    # The arms start a little apart: at the very centre, no rule could tell them apart.
    return Dataset(_polar(0.1 + 0.9 * along, _jitter(angle, noise, rng)), labels)


def blobs(classes: int = 2, *, points: int = 100, noise: float = 0.2, seed: int = 0) -> Dataset:
    """Round clouds, evenly spaced on a ring. `noise` is each cloud's spread."""
    labels, rng = _labels(classes, points), stream(seed, "data")
    centres = _polar(0.6, 2 * np.pi * labels / classes + 1.25 * np.pi)
    return Dataset(_jitter(centres, noise, rng), labels)


def circle(classes: int = 2, *, points: int = 100, noise: float = 0.05, seed: int = 0) -> Dataset:
    """A disc inside one or more rings."""
    labels, rng = _labels(classes, points), stream(seed, "data")
    radius = (labels + 0.6 * np.sqrt(rng.random(len(labels)))) / (classes - 0.4)
    x = _polar(radius, rng.uniform(0, 2 * np.pi, len(labels)))
    return Dataset(_jitter(x, noise, rng), labels)


def xor(classes: int = 2, *, points: int = 100, noise: float = 0.05, seed: int = 0) -> Dataset:
    """Each class fills two opposite wedges. With two, class 1 is where x1 and x2 differ in sign."""
    labels, rng = _labels(classes, points), stream(seed, "data")
    wedge = labels + classes * (np.arange(len(labels)) % 2)
    angle = (wedge + rng.uniform(0.12, 0.88, len(labels))) * np.pi / classes
    x = _polar(np.sqrt(rng.uniform(0.06, 1, len(labels))), angle)
    return Dataset(_jitter(x, noise, rng), labels)


def plane(*, points: int = 300, noise: float = 0.05, seed: int = 0) -> Dataset:
    """A quantity to predict: the height of a tilted plane."""
    rng = stream(seed, "data")
    x = rng.uniform(-1, 1, (whole(points, "points"), 2))
    return Dataset(x, _jitter(x.mean(axis=1), noise, rng))


def bumps(*, points: int = 300, noise: float = 0.05, seed: int = 0) -> Dataset:
    """A quantity to predict: the height of three hills and three hollows."""
    rng = stream(seed, "data")
    x = rng.uniform(-1, 1, (whole(points, "points"), 2))
    height = -np.cos(1.5 * np.pi * x[:, 0]) * np.sin(np.pi * x[:, 1])
    return Dataset(x, _jitter(height, noise, rng))


def _labels(classes: int, points: int) -> Array:
    return np.repeat(np.arange(whole(classes, "classes", least=2)), whole(points, "points"))


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(values: Array, noise: float, rng: np.random.RandomState) -> Array:
    return values + amount(noise, "noise") * rng.standard_normal(values.shape)
