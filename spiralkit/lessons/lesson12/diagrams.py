import numpy as np
from matplotlib.figure import Figure

from spiralkit.plots.board import BACKWARD, FORWARD, INK, SOFT, figure


def ravine() -> Figure:
    drawing = figure(660, 250)
    axes = drawing.add_subplot(xlabel="w₁", ylabel="w₂", aspect="equal", yticks=[-2, 0, 2])
    axes.set_xticks([-8, -4, 0, 4, 8])
    w1, w2 = np.meshgrid(np.linspace(-10, 10, 120), np.linspace(-3.2, 3.2, 80))
    shades = ["#c9ced3", "#d6dade", "#e2e5e8", "#eef0f1", "#f8f9fa"]
    axes.contourf(w1, w2, w1**2 + 100 * w2**2, [0, 16, 64, 225, 625, 1600], colors=shades)
    start = np.array([-8, 2])
    for (x, y), colour, dashes in (
        (start - 0.009 * start * (2, 200), BACKWARD, "-"),
        ((0, 0), FORWARD, "--"),
    ):
        look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "ls": dashes, "shrinkB": 4}
        axes.annotate("", (x, y), (start[0], start[1]), arrowprops=look)
    axes.plot([-8, 0], [2, 0], "o", color=INK)
    for x, y, words, colour in (
        (-8.5, 2.4, "start", INK),
        (0.3, -0.15, "home", INK),
        (-7.6, -1.5, "the steepest way down", BACKWARD),
        (-4.3, 1.35, "the way we want to go", FORWARD),
        (6, 2.2, "steep wall", SOFT),
        (5, -0.15, "gentle floor", SOFT),
        (6, -2.5, "steep wall", SOFT),
    ):
        axes.text(x, y, words, color=colour, fontsize=13)
    return drawing


def velocity() -> Figure:
    drawing = figure(560, 210)
    axes = drawing.add_subplot(xlabel="step", ylabel="velocity", yticks=[0, 5, 10], xlim=(0, 40))
    velocities = [np.zeros(2)]
    for step in range(40):
        velocities.append(0.9 * velocities[-1] + (1, (-1) ** step))
    for line, colour in zip(np.transpose(velocities), (FORWARD, BACKWARD)):
        axes.plot(line, ".-", color=colour, linewidth=1.2)
    axes.text(21, 7.3, "steady: 1, 1, 1, 1, …", color=FORWARD, fontsize=13)
    axes.text(21, 1.3, "dithering: 1, −1, 1, −1, …", color=BACKWARD, fontsize=13)
    axes.grid(True, axis="y")
    return drawing


DIAGRAMS = {"ravine": ravine, "velocity": velocity}
