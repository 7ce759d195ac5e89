"""The ten digits as scripted pen strokes, for these tests and for those that drive a browser."""

from math import cos, radians, sin


def arc(x, y, across, down, start, end):
    """Points on an ellipse about (x, y). Angles are degrees, clockwise from three o'clock."""
    angles = [radians(start + (end - start) * step / 16) for step in range(17)]
    return [(x + across * cos(angle), y + down * sin(angle)) for angle in angles]


# Each fits the unit square, with y running down the page.
SHAPES = {
    0: [arc(0.5, 0.5, 0.34, 0.5, -90, -450)],
    1: [[(0.55, 0.0), (0.45, 1.0)]],
    2: [arc(0.48, 0.27, 0.28, 0.27, 200, 400) + [(0.15, 0.97), (0.9, 0.95)]],
    3: [arc(0.47, 0.24, 0.29, 0.24, 210, 450) + arc(0.45, 0.74, 0.35, 0.26, 270, 510)],
    4: [[(0.25, 0.0), (0.12, 0.56), (0.88, 0.52)], [(0.74, 0.0), (0.66, 1.0)]],
    5: [[(0.9, 0.0), (0.33, 0.03), (0.26, 0.44)] + arc(0.43, 0.7, 0.33, 0.3, 250, 510)],
    6: [arc(0.72, 0.68, 0.52, 0.68, 265, 180) + arc(0.5, 0.74, 0.3, 0.26, 180, -170)],
    7: [[(0.12, 0.04), (0.85, 0.0), (0.42, 1.0)]],
    8: [arc(0.54, 0.23, 0.25, 0.23, 90, 450), arc(0.46, 0.73, 0.26, 0.27, 270, 630)],
    9: [arc(0.48, 0.25, 0.28, 0.25, 0, -360), [(0.77, 0.15), (0.62, 1.0)]],
}

# Where on a square pad of side 1 to draw: (size, left, top).
PLACES = {"large": (0.9, 0.05, 0.05), "small": (0.2, 0.4, 0.4), "off-centre": (0.35, 0.62, 0.03)}


def strokes(digit, place="large", pad=280):
    """Return the digit's strokes in whole pixels, on a pad that is `pad` pixels square."""
    size, left, top = PLACES[place]
    return [
        [(round(pad * (left + size * x)), round(pad * (top + size * y))) for x, y in stroke]
        for stroke in SHAPES[digit]
    ]
