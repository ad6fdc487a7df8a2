"""The timeline for a forum or a chat: headings and lists, since many of those show no tables."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from turnwright import events as e
from turnwright.rendering.rows import Block, Heading, Key, RosterLine, Row, RowBuilder
from turnwright.rendering.timeline import timeline_of
from turnwright_dsl.spelling import printable

# Letters and digits, with only the punctuation that no dialect reads as markup, a link, a mention or an emoji.
_WORD = r"\d+[./]\d+|[^\W_]+(?:[_'’-][^\W_]+)*"
_IN_A_LIST = r"\[?-?\d+\]?›?[,;]?|\[\]›?[,;]?"
_HARMLESS = re.compile(rf"‹?[(“]?‹?[+-]?(?:{_WORD})[.!?]?›?[)”]?›?[,;:]?|{_IN_A_LIST}|[=→]")


def write(events: list[e.Event], width: int | None = None) -> str:
    """The width is ignored, since whatever shows Markdown wraps it."""
    timeline, entries = timeline_of(events)
    lines: list[str] = []
    who = ""
    level = -1
    for block in _headed(list(RowBuilder(timeline).blocks(entries))):
        if isinstance(block, Heading):
            lines += ["", f"{'###' if lines else '##'} {escaped(block.title)}", ""]
            lines += [f"*{escaped(block.remark)}*", ""] if block.remark else []
            level = -1
        elif isinstance(block, Key):
            lines += ["", f"*{block.words}*", ""]
        elif isinstance(block, RosterLine):
            side = f" ({escaped(block.side)})" if block.side else ""
            name = "All" if block.name is None else f"**{escaped(block.name)}**"
            lines.append(f"- {name}{side}: {escaped(', '.join(block.facts))}".removesuffix(": "))
        else:
            who = block.who or who
            # A list cannot skip a level, and a deep one is unreadable.
            level = min(block.depth, level + 1, 4)
            lines.append("  " * level + "- " + _item(block, who))
    return re.sub(r"\n{3,}", "\n\n", "".join(line + "\n" for line in lines)).lstrip("\n")


def _headed(blocks: list[Block]) -> Iterator[Block]:
    """Rows straight after the roster would run on in its list."""
    for previous, block in pairwise([None, *blocks]):
        if isinstance(previous, RosterLine | Key) and isinstance(block, Row):
            yield Heading("From the start")
        if block:
            yield block


def _item(row: Row, who: str) -> str:
    has_actor = not row.depth and row.kind not in ("automatic", "ruling", "total")
    lead = [f"*{escaped(row.when)}*"] * bool(row.when and not row.depth) + [f"**{escaped(who)}**"] * has_actor
    consequences = " ".join(words for words, _ in row.consequences)
    parts = [
        " ".join([*lead, escaped(row.what)]).strip(),
        escaped(row.cost),
        row.waits,
        escaped(consequences),
    ]
    # A name such as `1.` would start a numbered list.
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", " · ".join(filter(None, parts)))


def escaped(words: str) -> str:
    """Any doubtful word goes in a code span, since a backslash stops neither links nor mentions."""
    return " ".join(word if _is_harmless(word) else code_span(word) for word in printable(words).split())


def _is_harmless(word: str) -> bool:
    return bool(_HARMLESS.fullmatch("".join(each for each in word if not unicodedata.category(each).startswith("M"))))


def code_span(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    padding = " " if "`" in word else ""
    # Some chats find mentions even in code, but not across a word joiner.
    return fence + padding + word.replace("@", "@\u2060") + padding + fence
