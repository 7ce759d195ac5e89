"""No label is printed over another, or cut off, in a narrow pane or a wide one."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.transforms import Bbox

import spiralkit as sk
from spiralkit.plots.marks import Lettering
from spiralkit.plots.picture import NARROW

LABS = [name for name in dir(sk.labs) if name != "playground"]
WIDTHS = (370, NARROW, 820)  # The first is what a window of 820 pixels leaves for a lab.


def label_boxes(axes):
    """Where each tick label, fixed text and changing label lies, in pixels."""
    texts = [text for text in axes.texts if not text.get_rotation()]  # A slant has no tight box.
    for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
        low, high = sorted(axis.get_view_interval())
        ticks = zip(axis.get_ticklocs(), axis.get_ticklabels())
        texts += [label for place, label in ticks if low <= place <= high]
    for text in texts:
        if text.get_text():
            yield text.get_text(), text.get_window_extent().padded(-1)
    for lettering in (each for each in axes.collections if isinstance(each, Lettering)):
        places = lettering.get_offset_transform().transform(lettering.get_offsets())
        for path, place in zip(lettering.get_paths(), places):
            corners = path.vertices[1:][path.codes[1:] != path.CLOSEPOLY]
            if len(corners):
                corners = lettering.get_transform().transform(corners)  # It may be turned.
                corners = place + np.sqrt(lettering.get_sizes()[0]) * corners
                yield f"at {place.round()}", Bbox([corners.min(axis=0), corners.max(axis=0)])


def faults(lab):
    usual_height = lab.picture.height
    for width in WIDTHS:
        lab.picture.height = lab.picture.narrow_height if width < NARROW else usual_height
        lab.picture.draw(lab.model, width)
        for cell in lab.picture.cells:
            boxes, where = list(label_boxes(cell.panel.axes)), (width, cell.panel.title)
            for (one, box), (other, other_box) in combinations(boxes, 2):
                if box.overlaps(other_box):
                    yield *where, one, other
            yield from (
                (*where, text) for text, box in boxes if box.x0 < -1 or box.x1 > cell.width + 1
            )


@pytest.mark.parametrize("name", LABS)
def test_a_labs_labels_keep_clear_of_one_another(name):
    assert not list(faults(getattr(sk.labs, name)()))


@pytest.mark.parametrize(
    "names", [[f"Ankle boot {n}" for n in range(10)], list("abcdefghijklmnopqrstuvwxyz")]
)
def test_so_do_the_names_of_a_learners_own_classes(names):
    pixels = sk.datasets.digits().x[:520]
    assert not list(
        faults(sk.labs.digits(data=sk.Dataset(pixels, np.arange(520) % len(names), names)))
    )
