"""Panels drawn with matplotlib, and the picture that redraws them quickly. No widgets here."""

import logging

# On first use, matplotlib says that it is listing the fonts. Under a lab, that looks like an error.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda note: "font cache" not in str(note.msg)
)
