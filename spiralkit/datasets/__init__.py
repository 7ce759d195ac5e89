"""Examples to learn from."""

from spiralkit.datasets.dataset import Dataset
from spiralkit.datasets.handwriting import digits
from spiralkit.datasets.shapes import blobs, bumps, circle, plane, spiral, xor

__all__ = ["Dataset", "blobs", "bumps", "circle", "digits", "plane", "spiral", "xor"]
