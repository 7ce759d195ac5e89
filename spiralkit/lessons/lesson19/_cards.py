"""Lesson 19: a graph drawn as cards and links, laid out to suit whatever was typed."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection

from spiralkit.arguments import Array
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import mix

from ._graph import Graph, heading, written
from ._parsing import Card, depths

CARD, LANE = 58, 26  # the height that a card takes up, and that a link passing a column does
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
BLUE, RUST = 0, 5  # the theme's colours for forward and backward

Link = tuple[int, int]  # a card's place, and which of its inputs this is
Stop = int | Link  # in one column: a card, or a link on its way past


def columns(cards: list[Card]) -> list[list[Stop]]:
    """What each column holds, from the top. The first column is the result's."""
    depth = depths(cards)
    found: list[list[Stop]] = [[len(cards) - 1]]
    for column in range(1, max(depth) + 1):
        stops: list[Stop] = []
        for stop in found[-1]:
            is_card = isinstance(stop, int)
            links: Any = [(stop, n) for n in range(len(cards[stop].inputs))] if is_card else [stop]  # type: ignore[index]
            for place, n in links:
                source = cards[place].inputs[n]
                stops.append(source if depth[source] == column else (place, n))
        found.append(list(dict.fromkeys(stops)))
    return found


class Cards(Panel[Graph]):
    """Every artist moves, so a new expression needs no new background."""

    margins = (4, 2, 4, 4)

    def setup(self, model: Graph) -> None:
        axes, theme, (width, height) = self.axes, self.theme, self.size
        self.bare((0, width), (0, height))
        forward, backward = theme.colour(BLUE), theme.colour(RUST)
        key = {"→ value": forward, "← gradient": backward, "× slope of a link": theme.ink}
        for shift, (words, colour) in zip((-150, -78, 14), key.items()):
            axes.text(width / 2 + shift, height - 14, words, color=colour)
        self.links = LineCollection([], animated=True, zorder=1)
        self.boxes = PolyCollection([], animated=True, zorder=2)
        for each in (self.links, self.boxes):
            axes.add_collection(each, autolim=False)
        inks = theme.ink, forward, backward
        self.lines = [Lettering(axes, colour) for colour in inks]
        self.slopes = Lettering(axes, theme.ink, 11)

    def lay_out(self, cards: list[Card]) -> None:
        (width, height), stacks = self.size, columns(cards)
        room = [[CARD if isinstance(stop, int) else LANE for stop in each] for each in stacks]
        down = min((height - 26) / max(map(sum, room)), 1.5)
        across = min(width / (len(stacks) - 0.38), 190)
        self.scale = min(1, down, across / 100)
        self.half = self.scale * np.array([min(0.27 * across / self.scale, 36), 25])
        self.centres: dict[tuple[int, Stop], Array] = {}
        for column, (stack, heights) in enumerate(zip(stacks, room)):
            x = width / 2 + across * ((len(stacks) - 1) / 2 - column)
            middles = sum(heights) / 2 - np.cumsum(heights) + np.divide(heights, 2)
            for stop, y in zip(stack, middles):
                self.centres[column, stop] = np.array([x, (height - 24) / 2 + down * y])
        self.depths = depths(cards)

    def centre(self, place: int) -> Array:
        return self.centres[self.depths[place], place]

    def route(self, cards: list[Card], place: int, n: int) -> list[Array]:
        """A link's corners, from an input's right side to the left side of the card it feeds."""
        source, side = cards[place].inputs[n], np.array([self.half[0], 0])
        fan = np.array([0, self.half[1] * (len(cards[place].inputs) - 1) * (0.5 - n)])
        corners = [self.centre(source) + side]
        for column in range(self.depths[source] - 1, self.depths[place], -1):
            lane = self.centres[column, (place, n)]
            corners += [lane - side, lane + side]
        return [*corners, self.centre(place) - side + fan]

    def update(self, model: Graph) -> None:
        cards, turns, theme = model.cards, model.turns_taken, self.theme
        made = model.made[: model.done]
        shown = [place for place, card in enumerate(cards) if place in made or not card.inputs]
        latest = turns[-1].place if turns else made[-1] if made else None
        lit = theme.colour(RUST if turns else BLUE)
        if cards:
            self.lay_out(cards)
            for lettering, size in zip([*self.lines, self.slopes], (12, 12, 12, 11)):
                lettering.resize(size * max(self.scale, 0.62))

        shade = mix(theme.paper, theme.faint, 0.5)
        self.boxes.set_verts([self.centre(place) + self.half * CORNERS for place in shown])
        self.boxes.set_facecolor([theme.paper if place in made else shade for place in shown])
        self.boxes.set_edgecolor([lit if place == latest else theme.soft for place in shown])
        self.boxes.set_linewidth([2.4 if place == latest else 1 for place in shown] or [1])
        gradients = turns[-1].gradients if turns else {}
        texts = (
            {place: heading(cards[place]) for place in shown},
            {place: f"→ {written(model.values[place].data)}" for place in shown},
            {place: f"← {written(gradient)}" for place, gradient in gradients.items()},
        )
        for lettering, text, rise in zip(self.lines, texts, (0.6, 0, -0.6)):
            places = [self.centre(place) + (0, rise * self.half[1]) for place in text]
            lettering.write(places, text.values())
        self.draw_links(model, made, None if len(turns) == 1 else latest, lit)

    def draw_links(self, model: Graph, made: list[int], latest: int | None, lit: str) -> None:
        routes, is_lit, places, labels = [], [], [], []
        for place in made:
            inputs = model.cards[place].inputs
            unlabelled = list(model.values[place].inputs)  # A learner's may be in either order.
            for n, source in enumerate(inputs):
                routes.append(route := self.route(model.cards, place, n))
                is_lit.append(place == latest)
                ours = (at for at, pair in enumerate(unlabelled) if pair[0] is model.values[source])
                if (at := next(ours, None)) is not None:
                    *_, (start, end) = pairwise(route)
                    clear = 8 + 10 * min(abs(end[1] - start[1]) / (end[0] - start[0]), 1.2)
                    places.append(0.4 * start + 0.6 * end + (0, -clear if n else clear))
                    labels.append(f"× {written(unlabelled.pop(at)[1])}")
        self.links.set_segments(routes)
        self.links.set_color([lit if each else self.theme.soft for each in is_lit])
        self.links.set_linewidth([2.4 if each else 1 for each in is_lit] or [1])
        self.slopes.write(places, labels)
