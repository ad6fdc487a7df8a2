"""Where the built page is."""

from pathlib import Path


def page_folder() -> Path:
    """The folder that holds index.html."""
    return Path(__file__).parents[4] / "web" / "build" / "page"
