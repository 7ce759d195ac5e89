"""Lesson 20: convolutions."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet

sheet = Worksheet(20)

STEADY_READER = sheet.goal(
    "steady_reader", "97% on validation, and 90% when the digits are slid three pixels."
)


def small(*shape: int) -> Array:
    """Small whole numbers, with no symmetry for a mistake to hide behind."""
    return np.random.RandomState(sum(shape)).randint(-2, 5, shape).astype(float)


@sheet.exercise(
    cases=[
        {"image": np.array([[1.0, 2], [3, 4]]), "weights": np.array([[1.0, 0], [2, -1]])},
        {"image": small(3, 3), "weights": np.array([[0.5, 1], [-1, 2]])},
        {"image": small(5, 5), "weights": small(3, 3) / 2},
        {"image": small(4, 6) / 4, "weights": small(3, 3)},
    ],
    hints=[
        "Work out the map's shape first. A filter 3 wide fits on a row of 5 in 3 places. In how "
        "many does one `size` wide fit? Then start from `np.zeros` of that shape.",
        "Use two loops, over the map's rows and columns. Each turn fills in one entry.",
        "The patch for entry `[row, column]` starts at that row and column of the image, and ends "
        "`size` further on in each direction.",
    ],
)
def convolve(image: Array, weights: Array) -> Array:
    """Return the feature map: one weighted sum for each place where the whole filter fits.

    image is (rows, columns), and need not be square. weights is a square filter, of any size.
    """
    size = len(weights)
    rows, columns = image.shape[0] - size + 1, image.shape[1] - size + 1
    feature_map = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            patch = image[row : row + size, column : column + size]
            feature_map[row, column] = (patch * weights).sum()
    return feature_map


convolve.wrong_edit(
    "one_short",
    "The map is one short each way. A filter 3 wide fits on a row of 5 in 3 places, not 5 − 3.",
    {"[0] - size + 1, image.shape[1] - size + 1": "[0] - size, image.shape[1] - size"},
)
convolve.wrong_edit(
    "at_for_star",
    "`@` pairs rows with columns. Each weight should meet only the pixel beneath it, so use `*`.",
    {"patch * weights": "patch @ weights"},
)
convolve.wrong_edit(
    "mean_for_sum", "That is the mean of the products. Add them up.", {".sum()": ".mean()"}
)
convolve.wrong_edit(
    "flipped",
    "The filter is turned upside down, as it is in a maths book's convolution. Networks lay it on "
    "the image just as it is.",
    {"patch * weights": "patch * weights[::-1, ::-1]"},
)
convolve.wrong_edit(
    "taken_as_square",
    "That works only on a square image. Find the numbers of rows and of columns separately.",
    {"image.shape[1]": "image.shape[0]"},
)
convolve.wrong_edit(
    "always_three",
    "That suits only a filter of 3 by 3. Take its size from `weights`, both for the patch and for "
    "the shape of the map.",
    {"len(weights)": "3"},
    {"[0] - size + 1, image.shape[1] - size + 1": "[0] - 2, image.shape[1] - 2"},
)
convolve.wrong_edit(
    "left_flat",
    "The scores are right, but they are in one long row. Give the map a row for each row of "
    "places.",
    {"return feature_map": "return feature_map.ravel()"},
)
convolve.wrong_edit(
    "no_overlap",
    "Your filter jumps by its own width. It should move one pixel at a time, so the patches "
    "overlap.",
    {"return feature_map": "return feature_map[::size, ::size]"},
)
convolve.remind(
    r"broadcast|out of bounds",
    "Each patch must have the filter's shape. Cut both ways in one pair of brackets, as in "
    "`image[0:3, 0:3]`, and stop before the filter overhangs: it fits in `length - size + 1` "
    "places.",
)


@sheet.exercise(
    cases=[
        {"image": small(2, 2), "filters": np.array([[[1.0, 0], [2, -1]], [[0, 0.5], [0, 0]]])},
        {"image": small(3, 3), "filters": small(4, 2, 2)},
        {"image": small(4, 6) / 4, "filters": small(2, 3, 3)},
    ],
    hints=[
        "Collect the patches in a list, row by row, each unrolled with `.ravel()`. As an array, "
        "that is (places, size * size). Unroll the filters with `filters.reshape(count, -1)`.",
        "The unrolled filters are (count, size * size). With `@` and one `.T`, make a table that "
        "is (count, places).",
        "Each row of that table is one map, laid end to end. `reshape` will roll them back up.",
    ],
)
def convolve_by_patches(image: Array, filters: Array) -> Array:
    """Return every filter's feature map, using a single @ for all of the arithmetic.

    image is (rows, columns), and filters is (count, size, size).
    The result is (count, the map's rows, the map's columns).
    """
    count, size, _ = filters.shape
    rows, columns = image.shape[0] - size + 1, image.shape[1] - size + 1
    patches = []
    for row in range(rows):
        for column in range(columns):
            patches.append(image[row : row + size, column : column + size].ravel())
    scores = filters.reshape(count, -1) @ np.array(patches).T
    return scores.reshape(count, rows, columns)


convolve_by_patches.wrong_edit(
    "maps_shuffled",
    "The numbers are all there, but the maps are shuffled together. Your product has a row for "
    "each place, and `reshape` reads along the rows. It needs a row for each filter, so use `.T`.",
    {"scores.reshape": "scores.T.reshape"},
)
convolve_by_patches.wrong_edit(
    "filters_reshaped",
    "`filters.reshape(-1, count)` has the right shape, but it mixes the filters' weights together. "
    "Give each filter a row, with `reshape(count, -1)`, and use `.T` if you want columns.",
    {"filters.reshape(count, -1)": "filters.reshape(-1, count).T"},
)
convolve_by_patches.wrong_edit(
    "left_unrolled",
    "Each map is still one long row. Roll them back up, to (count, rows, columns).",
    {"scores.reshape(count, rows, columns)": "scores"},
    {"scores.reshape(count, rows, columns)": "scores.T"},
)
convolve_by_patches.wrong_edit(
    "columns_first",
    "The patches are collected down the columns, but `reshape` fills each map along its rows. Make "
    "the loop over rows the outer one.",
    {"(count, rows, columns)": "(count, rows, columns).swapaxes(1, 2).reshape(-1, rows, columns)"},
)
convolve_by_patches.wrong_edit(
    "filters_last",
    "Your result is (rows, columns, count). Turn the table round before you roll it up, so that "
    "it has a row for each filter.",
    {"scores.reshape(count, rows, columns)": "scores.T.reshape(rows, columns, count)"},
)
convolve_by_patches.wrong_edit(
    "maps_turned",
    "Each map has its rows and columns swapped, since `.T` reverses all three axes. Use it on the "
    "flat table, and reshape afterwards.",
    {"(count, rows, columns)": "(count, rows, columns).swapaxes(1, 2)"},
)
convolve_by_patches.remind(
    r"matmul|cannot reshape",
    "The unrolled patches should be (places, size * size), and the unrolled filters (count, size "
    "* size). One of them needs `.T`, so that the two `size * size` meet.",
)


@sheet.exercise(
    cases=[
        {"feature_map": np.array([[1.0, 5], [3, 2]])},
        {"feature_map": np.array([[1.0, 0, -2, -3], [4, 2, -1, -5]])},
        {"feature_map": small(4, 4) + np.arange(4) / 4},
        {"feature_map": small(6, 4) + np.arange(6)[:, None] / 2},
    ],
    hints=[
        "The result has half as many rows and half as many columns. `//` divides and gives a whole "
        "number.",
        "Loop as in `convolve`. The squares do not overlap, so the one for entry `[row, column]` "
        "starts at `2 * row` and `2 * column`.",
    ],
)
def max_pool(feature_map: Array) -> Array:
    """Cut the map into squares of 2 by 2, and return the largest number from each.

    It has an even number of rows, and an even number of columns.
    """
    rows, columns = feature_map.shape[0] // 2, feature_map.shape[1] // 2
    pooled = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            top, left = 2 * row, 2 * column
            pooled[row, column] = feature_map[top : top + 2, left : left + 2].max()
    return pooled


max_pool.wrong_edit(
    "overlapping",
    "Your squares move on by 1, so they overlap and never reach the far side. Move on by 2.",
    {"2 * row, 2 * column": "row, column"},
)
max_pool.wrong_edit(
    "mean_for_max", "That is each square's mean. Keep its largest number.", {".max()": ".mean()"}
)
max_pool.wrong_edit(
    "corner_only",
    "That keeps each square's top left number. A slice stops before its end, so it takes "
    "`top : top + 2` to get two rows.",
    {"top + 2, left : left + 2": "top + 1, left : left + 1"},
)
max_pool.wrong_edit(
    "never_negative",
    "A square of negative numbers comes out as 0. Its largest number is one of those four.",
    {".max()": ".max(initial=0)"},
)
max_pool.wrong_edit(
    "runs_of_four",
    "You took four numbers in reading order, which are not a square. To use `reshape`, split each "
    "axis where it lies: (rows, 2, columns, 2).",
    {"return pooled": "return feature_map.reshape(rows, columns, 4).max(axis=2)"},
)
max_pool.wrong_edit(
    "taken_as_square",
    "That works only on a square map. Find the numbers of rows and of columns separately.",
    {"shape[1]": "shape[0]"},
)
max_pool.wrong_edit(
    "left_flat",
    "The numbers are right, but they are in one long row. Give the result a row for each row of "
    "squares.",
    {"return pooled": "return pooled.ravel()"},
)
max_pool.remind(
    r"out of bounds|zero-size",
    "The result is half as large each way. Its entry `[row, column]` comes from the square that "
    "starts at `2 * row` and `2 * column`.",
)


def how_they_moved(result: Any, images: Array, most: int, rng: Any) -> dict[str, Any]:
    """Each image is a multiple of the first, whose pixels all differ, so its move can be found."""
    result, (_, rows, columns), far = np.asarray(result, float), images.shape, most + 2
    if result.shape != images.shape:
        return {"the shape of the result": result.shape}
    result = result / np.arange(1, len(images) + 1)[:, None, None]
    steps = [(down, across) for down in range(-far, far + 1) for across in range(-far, far + 1)]
    moves = []
    for mode in ("constant", "wrap"):
        wide = np.pad(images[0], far, mode)
        known = {wide[far - d :, far - a :][:rows, :columns].tobytes(): (d, a) for d, a in steps}
        moves.append([known.get(image.tobytes()) for image in result])
    found = [slid or rolled for slid, rolled in zip(*moves)]
    seen = set(filter(None, found))
    downs, acrosses = (sorted({move[axis] for move in seen}) for axis in (0, 1))
    several = len(seen) > 1
    return {
        "the shape of the result": result.shape,
        "whether anything moves": seen != {(0, 0)},
        "whether each image is the one given, only moved": None not in found,
        "whether each image gets a move of its own": several,
        "whether the gap that a move leaves is filled with 0s": not several or None not in moves[0],
        "the moves down that were seen": downs if several else [],
        "the moves to the right that were seen": acrosses if several else [],
        "whether down and right are drawn separately": (
            not several or len(seen) > len(downs) or len(downs) == 1 or len(acrosses) == 1
        ),
    }


def multiples(count: int, rows: int, columns: int, most: int) -> dict[str, Any]:
    image = np.arange(1.0, rows * columns + 1).reshape(rows, columns)
    images = image * np.arange(1, count + 1)[:, None, None]
    return {"images": images, "most": most, "rng": np.random.RandomState(0)}


@sheet.exercise(
    cases=[multiples(80, 5, 5, 1), multiples(120, 9, 10, 2)],
    summary=how_they_moved,
    hints=[
        "`np.pad(image, most)` puts a border of 0s round one image, `most` wide. Then cut out a "
        "piece of the original size.",
        "A piece that starts at row `most` and column `most` has not moved. So its top and its "
        "left can each be anything from 0 to `2 * most`.",
        "`rng.randint(0, n)` can give 0, but never `n`. Draw inside your loop over the images.",
    ],
)
def shift_randomly(images: Array, most: int, rng: np.random.RandomState) -> Array:
    """Return an array like images, which is (count, rows, columns), with each image moved.

    Each gets its own move down and its own move right: whole numbers from -most to most,
    drawn from rng. Ink that goes over an edge is lost, and the gap is filled with 0s.
    """
    count, rows, columns = images.shape
    padded = np.pad(images, [(0, 0), (most, most), (most, most)])  # no border round the count
    moved = np.zeros_like(images)
    for n in range(count):
        top, left = rng.randint(0, 2 * most + 1, 2)
        moved[n] = padded[n, top : top + rows, left : left + columns]
    return moved


DRAW = "rng.randint(0, 2 * most + 1, 2)"
shift_randomly.wrong_edit(
    "one_move_for_all",
    "Every image gets the same move. Draw new numbers for each one.",
    {f"= {DRAW}": f"= (top, left) if n else {DRAW}"},
)
shift_randomly.wrong_edit(
    "wraps_round",
    "Ink that goes over one edge comes back in at the other, as it does with `np.roll`. Fill the "
    "gap with 0s.",
    {"(most, most)])": "(most, most)], 'wrap')"},
)
shift_randomly.wrong_edit(
    "one_end_missed",
    "The largest move one way never comes up. `rng.randint(low, high)` stops short of `high`.",
    {DRAW: "rng.randint(0, 2 * most, 2)"},
    {DRAW: "rng.randint(1, 2 * most + 1, 2)"},
)
shift_randomly.wrong_edit(
    "diagonal_only",
    "Each image moves as far right as it does down, so they all stay on one diagonal. Draw two "
    "numbers.",
    {DRAW: "[rng.randint(0, 2 * most + 1)] * 2"},
)
shift_randomly.wrong_edit(
    "stack_padded",
    "`np.pad(images, most)` also adds blank images at each end of the stack, so the images no "
    "longer match their labels. Pad one image at a time.",
    {"[(0, 0), (most, most), (most, most)]": "most"},
)
shift_randomly.wrong_edit(
    "one_way_only",
    "The images only ever move one way. A piece that starts at `most` has not moved, so draw its "
    "start from 0 to `2 * most`.",
    {"2 * most + 1": "most + 1"},
)
shift_randomly.wrong_edit(
    "never_moves",
    "No image moves. Store each moved image in the result: assigning to a loop's variable changes "
    "nothing in the array.",
    {"return moved": "return images.copy()"},
)
shift_randomly.remind(
    r"broadcast|inhomogeneous|the shape of the result",
    "Each piece must have its image's own rows and columns. With a border `most` wide, it can "
    "start anywhere from 0 to `2 * most`. A negative start would count from the far end.",
)


sheet.question(
    "larger_pictures",
    "A convolutional layer has 8 filters of 5 by 5, and reads grey pictures. You give it pictures "
    "that are twice as wide and twice as high. What happens to its number of weights?",
    right=(
        "It stays the same, and the feature maps get larger.",
        "The same 200 weights are used in more places. That takes more arithmetic, but there is no "
        "more to learn. A dense layer that comes after it would need more weights.",
    ),
    wrong=[
        (
            "It grows four times, as the number of pixels does.",
            "That is true of a dense layer, which has a weight for each pixel. A filter's weights "
            "belong to no pixel in particular.",
        ),
        (
            "It doubles, since each filter has twice as far to slide.",
            "Sliding further uses the same weights more often. It needs no new ones.",
        ),
        (
            "It stays the same, and so do the feature maps' sizes.",
            "A map has one number for each place where the filter fits, and now there are more.",
        ),
    ],
)

sheet.question(
    "shuffled_pixels",
    "You jumble the 784 pixels, in just the same way for every training and validation digit, and "
    "train both kinds of network from scratch, with no shifts. Which one suffers?",
    right=(
        "The convolutional one, which counts on neighbours being related.",
        "A patch now holds 25 unrelated pixels, so a filter finds no strokes to share between "
        "places. The dense network never knew which pixels were neighbours.",
    ),
    wrong=[
        (
            "The dense one, since each of its weights belongs to a fixed pixel.",
            "It would suffer if you jumbled them after training. From scratch, it simply learns "
            "the same weights in a different order.",
        ),
        (
            "Both of them, since nobody could read the digits any more.",
            "You could not. But to a dense layer, one order of the inputs is as good as another.",
        ),
        (
            "Neither, since all of the same numbers are still there.",
            "A filter sees only pixels that lie close together, so where they are does matter.",
        ),
    ],
)

sheet.question(
    "which_changes",
    "Shifts helped. Which other random change to the training digits is worth trying?",
    right=(
        "Tilting each one by a few degrees.",
        "People do write at a slant, and a slightly tilted 7 is still a 7. A good change makes "
        "examples that could really turn up, and leaves their labels true. The other three "
        "do harm. Whether this one helps is for the validation set to say.",
    ),
    wrong=[
        (
            "Turning half of them upside down.",
            "That makes a 6 into a 9, while its label still says 6.",
        ),
        (
            "Mirroring half of them, left to right.",
            "That suits photographs of cats. But a mirrored 3 is no digit at all, and the network "
            "would spend its weights on shapes that it will never meet.",
        ),
        (
            "Shifting each by up to 20 pixels.",
            "Most of the ink would often fall off the edge, leaving a label with nothing to see.",
        ),
    ],
)
