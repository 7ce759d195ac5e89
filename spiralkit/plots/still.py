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

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The picture as a notebook stores it: its data, and the details of how to show it."""
        png = b64encode(encode(self.image, sharp=True)).decode()
        details = {"width": round(self.image.width / RATIO), "alt": self.description}
        return {"image/png": png, "text/plain": repr(self)}, {"image/png": details}

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # JupyterLab gives a plain PNG no alt text, so it also gets the picture as a page.
        data, details = self.bundle()
        size, source = details["image/png"]["width"], f"data:image/png;base64,{data['image/png']}"
        page = f'<img alt="{escape(self.description)}" width="{size}" src="{source}">'
        return data | {"text/html": page}, details

    def __repr__(self) -> str:
        return f"<{self.description}>"
