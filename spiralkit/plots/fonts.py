"""Names from a user's file, in any script, made fit to draw."""

from dataclasses import replace
from functools import cache, lru_cache

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

# The usual font, then any that a name has needed. matplotlib tries them in turn.
FAMILIES = ["DejaVu Sans"]


@lru_cache(maxsize=1024)
def legible(name: str, longest: int = 24) -> str:
    """Return the name on one short line, having found an installed font for each character."""
    name = " ".join(name.split())
    if len(name) > longest:  # Names often differ only at the end, so the middle goes.
        tail = longest // 3
        name = f"{name[: longest - tail - 1].rstrip()}…{name[len(name) - tail :].lstrip()}"
    return "".join(each if each.isascii() and each.isprintable() else _drawn(each) for each in name)


@cache
def _drawn(character: str) -> str:
    fonts = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    fonts.sort(key=lambda font: (font.name not in FAMILIES, "Sans" not in font.name, font.name))
    for font in fonts:
        # The Last Resort font claims every character, and draws none of them.
        if not font.name.startswith("Last") and _has(font.fname, character):
            if font.name not in FAMILIES:
                FAMILIES.append(font.name)
                # Titles are bold, and matplotlib complains of a family that has no bold.
                fontManager.ttflist.append(replace(font, weight=700))
            return character
    return "□"


def _has(path: str, character: str) -> bool:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # a font that has been removed, or that FreeType cannot open
        return False
    return font.scalable and bool(font.get_char_index(ord(character)))
