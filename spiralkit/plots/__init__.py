"""Panels drawn with matplotlib, and the picture that redraws them quickly. No widgets here."""
