"""Where things are. A page is any folder in `pages/` or `pages/lessons/` that holds a `text.toml`."""

from functools import cache
from pathlib import Path

PAGES = Path(__file__).parents[1]
ASSETS = PAGES.parent / "assets"


@cache
def page_folders() -> dict[str, Path]:
    """By the page's name, which is its folder's."""
    texts = [*PAGES.glob("*/text.toml"), *PAGES.glob("lessons/*/text.toml")]
    return {text.parent.name: text.parent for text in sorted(texts)}
