"""Where the built page is: in a release's wheel, in a clone that has built it, or else in the user's cache."""

from pathlib import Path

from turnwright.frontends.web.building import built_in_cache
from turnwright.frontends.web.page_sources import PROJECT, Target, inputs_of


def page_folder() -> Path:
    """The folder that holds index.html."""
    return _built("page", "index.html").parent


def published_template() -> Path:
    return _built("published", "template.html")


def _built(target: Target, last_written: str) -> Path:
    if (shipped := Path(__file__).parent / "built" / target / last_written).is_file():
        return shipped
    own = PROJECT / "web" / "build" / target / last_written
    if own.is_file() and own.stat().st_mtime > max(each.stat().st_mtime for each in inputs_of(target).values()):
        return own
    return built_in_cache(target) / last_written
