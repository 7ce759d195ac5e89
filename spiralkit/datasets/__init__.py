"""Examples to learn from."""

from spiralkit.datasets.dataset import Dataset
from spiralkit.datasets.handwriting import digits
from spiralkit.datasets.shapes import blobs, bumps, circle, plane, spiral, xor
from spiralkit.datasets.tables import Table, read_table, table

__all__ = [
    "Dataset",
    "Table",
    "blobs",
    "bumps",
    "circle",
    "digits",
    "plane",
    "read_table",
    "spiral",
    "table",
    "xor",
]
