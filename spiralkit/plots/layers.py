"""Drawing a panel's moving artists, without redrawing those that have come to rest."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D

from spiralkit.arguments import Array

SETTLED = 3  # frames without a change, after which an artist is likely to stay as it is
MOST_PIXELS = 4000  # Beyond this many for each artist, blending is slower than drawing.


def words(renderer: RendererAgg) -> Array:
    """The renderer's own pixels, as one RGBA word each."""
    return np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]


class Overlay:
    """The pixels that some artists cover, ready to be blended over any picture of that size."""

    def __init__(self, artists: Sequence[Artist], like: RendererAgg) -> None:
        blank = RendererAgg(like.width, like.height, like.dpi)
        for artist in artists:
            artist.draw(blank)
        pixels = words(blank).ravel()
        self.places = np.flatnonzero(pixels >= 1 << 24)
        colours = pixels[self.places].view(np.uint8).reshape(-1, 4).astype(np.uint16)
        # Opacity is counted in 256ths, so that blending needs a shift and no division.
        opacity = np.repeat(colours[:, 3] + (colours[:, 3] >> 7), 4)
        colours[:, 3] = 255
        self.own, self.showing = colours.ravel() * opacity + 128, 256 - opacity

    def blend(self, renderer: RendererAgg) -> None:
        if len(self.places):
            pixels = words(renderer).ravel()
            blended = (pixels.take(self.places).view(np.uint8) * self.showing + self.own) >> 8
            pixels[self.places] = blended.astype(np.uint8).view(np.uint32)


def look(line: Line2D) -> tuple[bytes, str]:
    """What a line shows. Panels tend to give their lines the same points again and again."""
    stroke = line.get_visible(), line.get_color(), line.get_linewidth(), line.get_linestyle()
    marks = line.get_marker(), line.get_markersize(), line.get_markerfacecolor(), line.get_alpha()
    return np.asarray(line.get_xydata()).tobytes(), repr(stroke + marks)


class Layers:
    """Artists in drawing order. matplotlib marks one as `stale` when a setter has been called."""

    def __init__(self, artists: Iterable[Artist]) -> None:
        self.artists = sorted(artists, key=lambda artist: artist.get_zorder())
        self.looks: dict[Artist, object] = {}
        self.forget()

    def forget(self) -> None:
        """Keep nothing from earlier frames, because the axes or the canvas have changed."""
        self.rested = dict.fromkeys(self.artists, 0)
        self.overlays: dict[tuple[Artist, ...], Overlay] = {}
        self.floor: Array | None = None  # the canvas, with only the lowest artist on it

    def changed(self) -> set[Artist]:
        """Return the artists that have changed since the last call."""
        changed = set()
        for artist in self.artists:
            if artist.stale:
                now = look(artist) if isinstance(artist, Line2D) else object()
                if now != self.looks.get(artist):
                    self.looks[artist] = now
                    changed.add(artist)
        return changed

    def draw(self, renderer: RendererAgg, changed: set[Artist], exact: bool) -> None:
        """Unless `exact`, blend in the settled artists. That can put a shade out by a few."""
        self.rested = {each: 0 if each in changed else n + 1 for each, n in self.rested.items()}
        kept, self.overlays = self.overlays, {}
        if self.artists:
            self.draw_lowest(renderer, is_still=not exact and self.artists[0] not in changed)
        for settled, run in groupby(self.artists[1:], lambda each: self.rested[each] >= SETTLED):
            group = tuple(run)
            overlay = None
            if settled and (group in kept or not exact):
                overlay = self.overlays[group] = kept.get(group) or Overlay(group, renderer)
            if overlay and not exact and len(overlay.places) <= MOST_PIXELS * len(group):
                overlay.blend(renderer)
            else:
                for artist in group:
                    artist.draw(renderer)
        for artist in self.artists:
            artist.stale = False  # Not every kind of artist clears this for itself.

    def draw_lowest(self, renderer: RendererAgg, is_still: bool) -> None:
        """With only the background under it, this one can be kept whole, however large it is."""
        if is_still and self.floor is not None:
            words(renderer)[:] = self.floor
        else:
            self.artists[0].draw(renderer)
            self.floor = words(renderer).copy() if is_still else None
