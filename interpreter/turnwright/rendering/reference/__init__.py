"""A reference for players, made from the rules in force."""

from importlib import import_module

from turnwright.rendering.reference.contents import reference_of
from turnwright.rules import Rules
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import suggestion

FORMATS = ("markdown", "html", "text")


def explain(rules: Rules, format: str = "markdown", *, topic: str | None = None) -> str:
    """The rules as a handout in `markdown`, `html` or `text`.

    With a `topic`, which is `order` or a name that the rules declare, it is only the entry for that.
    """
    if format not in FORMATS:
        raise TurnwrightError.of("unknown-format", f"there is no format `{format}`", None, suggestion(format, FORMATS))
    written: str = import_module(f"{__name__}.{format}").write(reference_of(rules.checked, topic))
    return written
