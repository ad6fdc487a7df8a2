"""Saying how two rulesets differ. It names declarations, and no value in the fight."""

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


def changed_lines(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """The old and the new line of each declaration in which just one has changed."""
    was, now, old_lines, new_lines = _declarations(old), _declarations(new), _lines(old), _lines(new)
    for name in now:
        if name in was and was[name] != now[name] and len(old_lines[name]) == len(new_lines[name]):
            pairs = [(one, other) for one, other in zip(old_lines[name], new_lines[name], strict=True) if one != other]
            if len(pairs) == 1:
                yield f"in `{name}`, `{pairs[0][0]}` is now `{pairs[0][1]}`"


def _declarations(ruleset: Ruleset) -> dict[str, list[object]]:
    return {name: [[*_content(each)] for each in items] for name, items in _by_title(ruleset).items()}


def _lines(ruleset: Ruleset) -> dict[str, list[str]]:
    def written(item: n.Node) -> Iterator[str]:
        lines = (" ".join(each.split()) for each in item.span.text.split("\n"))
        return (each for each in lines if each and not each.startswith("#"))

    return {name: [line for each in items for line in written(each)] for name, items in _by_title(ruleset).items()}


def _by_title(ruleset: Ruleset) -> dict[str, list[n.Node]]:
    found: dict[str, list[n.Node]] = {}
    for item in ruleset.items:
        if not isinstance(item, n.Test | n.Header | n.Language):
            found.setdefault(_title(item), []).append(item)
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
