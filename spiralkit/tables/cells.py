"""Cells as people write them: 1234.5, 1.234,5, 1 234,5, $1,234.50, (12), 12% and NA."""

import re
from functools import lru_cache
from itertools import compress, repeat
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from spiralkit.arguments import Array

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "#div/0!", "#value!", "#ref!"}
NO_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}  # As labels, these may mean something.
YEARS = range(1800, 2101)  # Whole numbers in here may be years.
_WIDE = re.compile("[％＋-．０-９Ａ-Ｚａ-ｚ￥]+")  # as East Asian keyboards type them
# 1,234,567 or India's 12,34,567, or plain digits; then any decimals, and any exponent.
_WHOLE = r"1\d?\d?(?:(?:[{0}]\d\d)*[{0}]\d\d\d)+|\d*"
_FORM = r"(?=[{1}]?\d)(?:" + _WHOLE + r")(?:[{1}](\d*))?(?:[eE][+-]?\d+)?"
_FORMS = {".": _FORM.format(", '’", "."), ",": _FORM.format(". '’", ",")}
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789e~\0"))


def tidy(cell: Any) -> str:
    """Return a cell as text, without stray spaces or a second way to store a letter."""
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    text = text.replace("\0", "")  # Fixed-width exports pad with these.
    if not text.isascii():
        text = _narrow(normalize("NFC", re.sub("[\u200b\ufeff]", "", text)))
    return " ".join((text.removesuffix(".0") if isinstance(cell, float) else text).split())


def decimal_marks(cell: str) -> str:
    """Return the marks under which a cell is a number: "." for 1.5, ".," for 15, "" for a word."""
    return "".join(_form(_shape(cell.encode()))[0])


def read_numbers(cells: Array) -> tuple[list[Array], set[str], set[str]]:
    """Return the values under each decimal mark (NaN for words), the marks seen, and the units.

    A long column has few shapes, such as $1,111.11. Each says what to divide its digits by.
    """
    is_text = np.fromiter(map(isinstance, cells, repeat(str)), bool)
    texts = [cell.replace("\0", "") for cell in np.where(is_text, cells, "").tolist()]
    text = _narrow("\0".join(texts)).encode()
    shape, shapes = pd.factorize(np.fromiter(_shape(text).split(b"\0"), object, len(cells)))
    forms, units = zip(*map(_form, shapes))
    digits = text.lower().replace(b"e-", b"e~").translate(None, _NOT_DIGITS).replace(b"~", b"-")
    whole = np.fromiter((b"0" + digits.replace(b"\0", b"\x000")).split(b"\0"), object)  # $- is 0.
    whole[np.array([not by for by in forms])[shape]] = np.nan
    whole = whole.astype(float)
    whole[~is_text] = pd.to_numeric(cells[~is_text], errors="coerce")
    divisors = ([by.get(mark, by.get(other, 1)) for by in forms] for mark, other in (".,", ",."))
    marks = {"".join(by) for by in forms} & {".", ","}
    return [whole / np.take(by, shape) for by in divisors], marks, set(compress(units, forms))


def _shape(text: bytes) -> bytes:
    return text.translate(bytes.maketrans(b"23456789", b"11111111")).replace(b"10", b"11")


@lru_cache(10_000)
def _form(shape: bytes) -> tuple[dict[str, float], str]:
    """Return the divisor under each decimal mark that suits a shape, and its % or currency."""
    text, unit = re.sub("[−–]", "-", tidy(shape)), ""
    if found := re.search(" ?([$€£¥₹₩₽₺%]) ?", text):
        text, unit = text.replace(found[0], "", 1), found[1]
    text = "0" if unit and text == "-" else re.sub(r"^\((.*)\)$|^(.+)-$", r"-\1\2", text)
    scale = (-1 if text.startswith("-") else 1) * (100 if unit == "%" else 1)
    text = re.sub("^[+-]", "", text) if len(text) < 100 else ""
    suits = {mark: re.fullmatch(form, text, re.ASCII) for mark, form in _FORMS.items()}
    return {mark: scale * 10.0 ** len(fit[1] or "") for mark, fit in suits.items() if fit}, unit


def _narrow(text: str) -> str:
    return text if text.isascii() else _WIDE.sub(lambda wide: normalize("NFKC", wide[0]), text)
