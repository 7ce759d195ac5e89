from collections.abc import Iterable

import numpy as np
from matplotlib.figure import Figure

from spiralkit.plots.board import BLUE, FORWARD, GREEN, ORANGE, SOFT, Board, Fills

ORDERS = np.array([[2, 1], [0, 4], [3, 2]])
PRICES = np.array([5, 3])
STALLS = np.array([[5, 4, 6, 7], [3, 6, 2, 1]])


def filled(colour: str, rows: Iterable[int], columns: Iterable[int]) -> Fills:
    return {(row, column): colour for row in rows for column in columns}


def shape() -> Figure:
    board = Board(640, 170)
    board.grid(110, 125, ORDERS, (60, 28))
    for column, fruit in enumerate(("peaches", "plums")):
        board.text(140 + 60 * column, 138, fruit, 12, SOFT)
    for row in range(3):
        board.text(102, 111 - 28 * row, f"customer {row}", 12, SOFT, ha="right")
    board.grid(310, 125, ORDERS, fills=filled(BLUE, [1], range(2)))
    board.grid(480, 125, ORDERS, fills=filled(ORANGE, range(3), [0]))
    for x, code, size in ((170, "x", "(3, 2)"), (354, "x[1]", "(2,)"), (524, "x[:, 0]", "(3,)")):
        board.code(x, 158 if code == "x" else 140, code, 14)
        board.text(x, 22, f"shape {size}")
    return board.figure


def broadcasting() -> Figure:
    board = Board(640, 150)
    board.grid(70, 115, ORDERS)
    board.code(205, 73, "*", 20)
    board.grid(250, 115, [PRICES], fills=filled(ORANGE, [0], range(2)))
    for y in (73, 45):
        for x, price in zip((272, 316), PRICES):
            board.text(x, y, str(price), colour=SOFT, style="italic")
        board.arrow((340, 101), (338, y), bend=-0.6)
    board.text(410, 73, "=", 20)
    board.grid(460, 115, ORDERS * PRICES, fills=filled(GREEN, range(3), range(2)))
    for x, code, size in ((114, "x", "(3, 2)"), (294, "prices", "(2,)"), (504, "spent", "(3, 2)")):
        board.code(x, 132, code, 14)
        board.text(x, 14, f"{size}, used for each row" if code == "prices" else size)
    return board.figure


def axis() -> Figure:
    board, spent = Board(640, 200), ORDERS * PRICES
    board.code(150, 185, "spent.sum(axis=0)", 14)
    board.grid(106, 165, spent)
    for x in (128, 172):
        board.arrow((x, 80), (x, 54), FORWARD)
    board.grid(106, 52, [spent.sum(axis=0)], fills=filled(BLUE, [0], range(2)))
    board.text(150, 10, "down the columns: (3, 2) becomes (2,)")
    board.code(470, 185, "spent.sum(axis=1)", 14)
    board.grid(385, 165, spent)
    for y in (151, 123, 95):
        board.arrow((475, y), (509, y), FORWARD)
    board.grid(511, 165, spent.sum(axis=1)[:, None], fills=filled(BLUE, range(3), [0]))
    board.text(470, 10, "along the rows: (3, 2) becomes (3,)")
    return board.figure


def product() -> Figure:
    board = Board(640, 195)
    board.grid(30, 160, ORDERS, fills=filled(BLUE, [2], range(2)))
    board.code(146, 118, "@", 20)
    board.grid(175, 146, STALLS, fills=filled(ORANGE, range(2), [1]))
    board.text(382, 118, "=", 20)
    bills = (ORDERS @ STALLS).astype(object)
    bills[0, 3] = "?"
    board.grid(415, 160, bills, fills={(2, 1): GREEN})
    notes = {74: ("customers in rows", "(3, 2)"), 263: ("stalls in columns", "(2, 4)")}
    for x, (words, size) in (notes | {503: ("every bill", "(3, 4)")}).items():
        board.text(x, 178, words, colour=SOFT)
        board.text(x, 60, size)
    board.box(320, 20, "row 2 with column 1:   3 × 4  +  2 × 6  =  24", 340, 30, GREEN)
    return board.figure


DIAGRAMS = {"shape": shape, "broadcasting": broadcasting, "axis": axis, "product": product}
