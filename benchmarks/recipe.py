"""The usual way to animate in a notebook: a new pyplot figure in an Output, for every frame.

It draws what the capstone draws, and trains with the same code, so only the drawing differs.
"""

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np

import spiralkit as sk

train, val = sk.datasets.spiral().split(0.2)
trainer = sk.Trainer(sk.mlp([2, 8, 3]), train, val, optimizer=sk.SGD(0.2))
across, up = np.meshgrid(*[np.linspace(-1.15, 1.15, 64)] * 2)
grid = np.column_stack([across.ravel(), up.ravel()])
output = ipywidgets.Output()


def redraw(epochs):
    history = trainer.fit(epochs)
    with output:
        output.clear_output(wait=True)
        _, (left, right) = plt.subplots(1, 2, figsize=(8.2, 3.6))
        left.contourf(across, up, trainer.net.predict(grid).reshape(across.shape), alpha=0.3)
        left.scatter(*train.x.T, c=train.y, s=14)
        left.scatter(*val.x.T, c=val.y, s=24, edgecolors="white")
        left.set_title(f"Epoch {history.epochs}")
        right.plot(history.train_loss, label="training")
        right.plot(history.val_loss, label="validation")
        right.set(title="Loss", xlabel="epoch")
        right.legend()
        plt.show()


def recipe():
    button = ipywidgets.Button(description="Train")
    button.on_click(lambda _: redraw(25))
    play = ipywidgets.Play(max=100_000, interval=16)
    play.observe(lambda _: redraw(1), "value")
    slider = ipywidgets.IntSlider()
    slider.observe(lambda _: redraw(0), "value")
    redraw(0)
    controls = ipywidgets.HBox([button, play, slider])
    return ipywidgets.VBox([controls, output], _dom_classes=["recipe"])
