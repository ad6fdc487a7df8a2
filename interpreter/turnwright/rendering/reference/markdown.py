"""The reference as headings and lists."""

import re
from collections.abc import Iterator, Sequence

from turnwright.rendering.markdown import code_span, escaped
from turnwright.rendering.reference.document import Entry, Fact, Reference, pieces
from turnwright_dsl.spelling import printable

# Prose has more punctuation than a timeline. None of this is markup, a link or a mention in the middle of a line.
_PROSE = re.compile(r"""["'“(]*(?:[^\W_]+(?:[-_'’&,][^\W_]+)*%?|[-+/])?["'”)]*[.,:!?]?["'”)]*[.,:]?""")


def write(reference: Reference) -> str:
    blocks = [f"# {_inline(reference.title)}", *_notes(reference.notes)] if reference.sections else []
    for entry in reference.entries:
        blocks += _entry(entry, ", ".join(filter(None, (entry.title, entry.sort))))
    for section in reference.sections:
        blocks += [f"## {section.title}", _inline(section.lead)]
        blocks += (block for entry in section.entries for block in _entry(entry, entry.title))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entry(entry: Entry, title: str) -> list[str]:
    return [title and f"### {_inline(title)}", *_notes(entry.notes), "\n".join(_facts(entry.facts))]


def _facts(facts: Sequence[Fact], is_ranked: bool = False) -> Iterator[str]:
    for number, fact in enumerate(facts, 1):
        marker = f"{number}. " if is_ranked else "- "
        label = f"**{_inline(fact.label)}**:" if fact.label else ""
        quote = [printable(line) for line in fact.quote.split("\n") if line]
        words = code_span(quote.pop()) if len(quote) == 1 else _inline(fact.words)
        yield marker + f"{label} {words}".strip()
        inner = [line for note in _notes(fact.notes) for line in note.split("\n")]
        if quote:
            fence = "`" * max(3, *(len(each) + 1 for each in ["", *re.findall("`+", fact.quote)]))
            inner += [fence, *(line.replace("@", "@\u2060") for line in quote), fence]
        yield from (" " * len(marker) + line for line in (*inner, *_facts(fact.parts, fact.is_ranked)))


def _notes(notes: Sequence[str]) -> list[str]:
    # A note that starts like a list item would become one.
    lines = (re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _inline(note)) for note in notes)
    return ["\n>\n".join(f"> {line}" for line in lines)] if notes else []


def _inline(words: str) -> str:
    written = (code_span(piece) if is_code else re.sub(r"\S+", _word, piece) for piece, is_code in pieces(words))
    text = ""
    for piece in written:
        # Two code spans that touched would be read as one longer fence.
        text += " " * (text.endswith("`") and piece.startswith("`")) + piece
    return text.strip()


def _word(found: re.Match[str]) -> str:
    return found[0] if _PROSE.fullmatch(found[0]) else escaped(found[0])
