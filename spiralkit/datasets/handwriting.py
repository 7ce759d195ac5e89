"""Real handwritten digits, from MNIST. digits.NOTICE.txt has the credit and the licence."""

from pathlib import Path

import numpy as np

from spiralkit.datasets.dataset import Dataset


def digits() -> Dataset:
    """500 pictures of each digit, in label order. A row is 28 x 28 pixels: 0 is paper, 1 is ink."""
    with np.load(Path(__file__).with_name("digits.npz")) as file:
        images, labels = file["images"], file["labels"]
    x = np.divide(images.reshape(len(images), -1), 255, dtype=np.float32)
    return Dataset(x, labels.astype(int), class_names=tuple("0123456789"))
