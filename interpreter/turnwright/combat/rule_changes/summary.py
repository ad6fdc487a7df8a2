"""Saying in a sentence how two rulesets differ. It names declarations, and no value in the fight."""

from collections.abc import Iterator

from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import listing
from turnwright_dsl.syntax import nodes as n


def summary(old: Ruleset, new: Ruleset) -> str:
    was, now = _declarations(old), _declarations(new)
    parts = [
        f"`{option.name}` is now {show_option(option.value)}"
        for key, option in new.options.items()
        if key in old.options and option.value != old.options[key].value
    ]
    for verb, names in (
        ("changed", [name for name in now if name in was and was[name] != now[name]]),
        ("added", [name for name in now if name not in was]),
        ("removed", [name for name in was if name not in now]),
    ):
        parts += [f"{verb} {listing(names, 'and')}"] if names else []
    if not set(new.counters) <= set(old.counters):
        parts.append("what the old rules did not count is counted from now on")
    return f"the rules change: {'; '.join(parts)}" if parts else "the rules change, but in no declaration"


def _declarations(ruleset: Ruleset) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for item in ruleset.items:
        if not isinstance(item, n.Test | n.Header | n.Language):
            found.setdefault(_title(item), []).append([*_content(item)])
    return found


def _title(item: n.Node) -> str:
    match item:
        case n.Labelled():
            return item.label.text
        case n.Declared():
            return f"{item.keyword} {', '.join(each.name.text for each in item.signatures)}"
        case n.Effect():
            return f"effect {item.signature.name.text}"
        case n.Field():
            return f"{item.keyword} {item.name.text}"
        case n.Option() | n.Formula() | n.Table() | n.Tactics() | n.Each() | n.Turns():
            return f"{type(item).__name__.lower()} {item.name.text}"
        case n.Hook():
            return "on " + " ".join(item.trigger.span.text.split())
    return item.span.text.split()[0]


def _content(root: n.Node) -> Iterator[object]:
    """All that a declaration says once its layers are applied, without where it says it."""
    waiting: list[object] = [root]
    while waiting:
        part = waiting.pop()
        if isinstance(part, n.Node | tuple):
            inner = part if isinstance(part, tuple) else [*vars(part).values()]
            yield type(part), len(inner)
            waiting += inner
        elif not isinstance(part, Span):
            yield part
