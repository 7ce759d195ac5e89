"""Pictures as patches: only the pixels that differ from those that the browser already has.

A patch is a zlib stream. It holds the runs of changed pixels, in reading order, and then the red,
green and blue of each pixel. frames.js applies it.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np

from spiralkit.arguments import Array

CHANNELS = 0x01010101  # times a byte, it puts that byte in each of a pixel's four
BUSY = 25_000  # With more pixels changing than this, the eye misses a coarser shade.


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
        runs = find_runs(places)
        # Most runs and gaps are short, so their high bytes compress far better side by side.
        planes = runs.astype("<u4").view(np.uint8).reshape(2, -1, 4).transpose(0, 2, 1)
        body = planes.tobytes() + colours.view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
        data = zlib.compress(body, level=2)
        self.sent[picture.shape] = Sent(self.count, shown, drawn)
        header = {"number": self.count, "base": base, "afresh": afresh, "paper": int(new[0])}
        return header | {"size": picture.shape[::-1], "runs": runs.shape[1]}, data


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
    flat = (colours == new.take(places - 1)) | (colours == new.take(places + 1, mode="wrap"))
    return places, np.where(flat | (colours == new[0]), colours, rounded)


def find_runs(places: Array) -> Array:
    """Two rows: how many places are skipped before each run of neighbours, and its length."""
    skipped = places.copy()
    skipped[1:] -= places[:-1] + 1
    is_start = skipped > 0
    is_start[:1] = True
    starts = np.flatnonzero(is_start)
    return np.array([skipped[starts], np.append(starts[1:], len(places)) - starts])
