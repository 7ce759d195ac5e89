"""A picture that stands still in a notebook."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from typing import Any

from PIL import Image

from spiralkit.plots.picture import encode

RATIO = 1.5  # real pixels to a page pixel: crisp enough on a fine display, light enough to store


@dataclass(repr=False)
class Still:
    """An image drawn at RATIO, with the words that stand in for it."""

    image: Image.Image
    description: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png, width = b64encode(encode(self.image, sharp=True)).decode(), self.image.width / RATIO
        # JupyterLab gives a plain PNG no alt text, so it also gets the picture as a page.
        source = f"data:image/png;base64,{png}"
        page = f'<img alt="{escape(self.description)}" width="{width:.0f}" src="{source}">'
        details = {"image/png": {"width": round(width), "alt": self.description}}
        return {"image/png": png, "text/html": page, "text/plain": repr(self)}, details

    def __repr__(self) -> str:
        return f"<{self.description}>"
