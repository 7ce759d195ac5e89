"""Pictures as patches: only the pixels that differ from those that the browser already has.

A patch cuts them into runs of one colour, in reading order. It is a zlib stream of four lists: the
pixels skipped before each run, the runs' lengths, a palette, and the runs' places in the palette.
frames.js applies it.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np

from spiralkit.arguments import Array

CHANNELS = 0x01010101  # times a byte, it puts that byte in each of a pixel's four
BUSY = 25_000  # With more pixels changing than this, the eye misses a coarser shade.
SCRAMBLE = 0x9E3779B1  # times a colour, it mixes all three channels into the top bits
FLAT = 4  # A colour that comes again this many pixels away belongs to a flat area.


class Sent(NamedTuple):
    number: int | None  # of the latest patch
    shown: Array  # what the browser has
    drawn: Array  # what that stands for


class Patcher:
    """Keeps a copy of what the browser has, for each size of picture."""

    def __init__(self) -> None:
        self.count = 0
        self.sent: dict[tuple[int, ...], Sent] = {}

    def forget(self) -> None:
        """Make the next patch of each size a whole picture, which needs no earlier one."""
        self.sent.clear()

    def patch(self, picture: Array, exact: bool) -> tuple[dict[str, Any], bytes]:
        """Return a patch's header and its bytes. `picture` has one RGBA word for each pixel.

        The header's `base` is the `number` of the patch that this one must follow. If that is
        None, the patch goes on a blank page of the colour `paper`. `afresh` says that no earlier
        picture, of any size, will be needed again.
        """
        new, self.count, afresh = picture.ravel(), self.count + 1, not self.sent
        # Taken out, so that an interruption cannot leave a copy that the browser never got.
        sent = self.sent.pop(picture.shape, None)
        base, shown, drawn = sent or (None, np.full_like(new, new[0]), np.full_like(new, new[0]))
        if exact:
            drawn[:] = shown
        places = np.flatnonzero(new != drawn)
        drawn[places] = colours = new.take(places)
        if not exact:
            places, colours = roughly(places, colours, new, shown)
        shown[places] = colours
        skips, lengths, colours = find_runs(places, colours)
        lists = [byte_planes(each) for each in (skips, lengths, *index_colours(colours))]
        data = zlib.compress(b"".join(each.tobytes() for each in lists), level=2)
        self.sent[picture.shape] = Sent(self.count, shown, drawn)
        header = {"number": self.count, "base": base, "afresh": afresh, "paper": int(new[0])}
        return header | {"size": picture.shape[::-1], "lists": [each.shape for each in lists]}, data


def roughly(places: Array, colours: Array, new: Array, shown: Array) -> tuple[Array, Array]:
    """Leave out faint changes, and round the shades of edges and gradients.

    Flat areas keep their exact colour, since they cost next to nothing and would show any error.
    No channel ends up more than 10 from the truth, however many patches there are.
    """
    step = 16 if len(places) > BUSY else 8
    now, before = colours.view(np.uint8), shown.take(places).view(np.uint8)
    differs = np.maximum(now, before) - np.minimum(now, before) > step // 2 + 2
    # On bare paper, even a faint trace of an old line would show.
    seen = np.flatnonzero((differs.view(np.uint32) != 0) | (colours == new[0]))
    places, colours = places.take(seen), colours.take(seen)
    rounded = colours & (256 - step) * CHANNELS | step // 2 * CHANNELS | 0xFF000000
    left, right = (new.take(places + away, mode="clip") for away in (-FLAT, FLAT))
    is_flat = (colours == left) | (colours == right) | (colours == new[0])
    return places, np.where(is_flat, colours, rounded)


def find_runs(places: Array, colours: Array) -> tuple[Array, Array, Array]:
    """Return how many places are skipped before each run, its length, and its colour."""
    skipped = places.copy()
    skipped[1:] -= places[:-1] + 1
    is_start = np.ones(len(places), bool)
    is_start[1:] = (skipped[1:] > 0) | (colours[1:] != colours[:-1])
    starts = np.flatnonzero(is_start)
    return skipped[starts], np.append(starts[1:], len(places)) - starts, colours[starts]


def index_colours(colours: Array) -> tuple[Array, Array]:
    """Return a palette, and each colour's place in it, several times sooner than `np.unique`."""
    ordered = np.sort(colours)
    palette = np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])
    # A hash table finds nearly all the places. The few that collide in it are searched for.
    table = np.zeros(1 << 14, np.uint32)
    table[palette * SCRAMBLE >> 18] = np.arange(len(palette))
    places = table.take(colours * SCRAMBLE >> 18)
    missed = np.flatnonzero(palette.take(places) != colours)
    places[missed] = palette.searchsorted(colours[missed])
    return palette, places


def byte_planes(numbers: Array) -> Array:
    """Return a row of lowest bytes, then any higher ones. Side by side, those compress well."""
    kind = np.min_scalar_type(numbers.max(initial=0)).newbyteorder("<")
    return numbers.astype(kind).view(np.uint8).reshape(-1, kind.itemsize).T
