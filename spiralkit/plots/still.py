"""A picture that stands still in a notebook."""

from base64 import b64encode
from dataclasses import dataclass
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
        png = b64encode(encode(self.image, sharp=True)).decode()
        details = {"width": round(self.image.width / RATIO), "alt": self.description}
        return {"image/png": png, "text/plain": repr(self)}, {"image/png": details}

    def __repr__(self) -> str:
        return f"<{self.description}>"
