"""Ways to write a number."""


def signed(value: float, digits: int = 2) -> str:
    """Write a number with a true minus sign, and never as minus zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


def short(value: float) -> str:
    """Write a number in a few characters."""
    if 1e3 <= abs(value) < 1e6:
        return f"{value / 1e3:.3g}k".replace("-", "−")
    text = f"{value:.0e}" if value and not 1e-3 <= abs(value) < 1e3 else f"{value:.3g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def rough(value: float) -> str:
    """The same, to two significant figures."""
    return short(float(f"{value:.2g}"))


def steady(value: float) -> str:
    """Write a loss in a steady width."""
    return f"{value:.3f}" if abs(value) < 1000 else f"{value:.1e}"
