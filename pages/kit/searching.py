"""Comparing words as a visitor types them, in either language."""

import re
import unicodedata


def folded(text: str) -> str:
    """Without case, accents, plurals, spaces or punctuation, and with American spellings made British."""
    singular = re.sub(r"(?<=[a-z]{3}[^s])s\b", "", unicodedata.normalize("NFKD", text).casefold())
    letters = "".join(c for c in singular if c.isalnum())
    return letters.replace("iz", "is").replace("center", "centre")
