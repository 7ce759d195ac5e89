"""A picture that stands still in a notebook."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Any

from PIL import Image

RATIO = 1.5  # real pixels to a page pixel: crisp enough on a fine display, light enough to store


def image_tag(png: bytes, description: str, width: float) -> str:
    """HTML that holds the picture itself.

    JupyterLab gives a plain PNG output no alt text, and Colab does not show a cell's attachments.
    """
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img alt="{escape(description)}" width="{width:.0f}" src="{source}">'


@dataclass(repr=False)
class Still:
    """An image drawn at RATIO, with the words that stand in for it."""

    image: Image.Image
    description: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        file = BytesIO()
        self.image.convert("RGB").save(file, "PNG", compress_level=2)
        page = image_tag(file.getvalue(), self.description, self.image.width / RATIO)
        return {"text/html": page, "text/plain": repr(self)}, {}

    def __repr__(self) -> str:
        return f"<{self.description}>"
