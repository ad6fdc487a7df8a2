"""The reference for a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from rich.text import Text

from turnwright.rendering.reference.document import Entry, Fact, Reference, pieces
from turnwright.rendering.styled_text import GAP, citation, styled

_WIDTH = 80


def write(reference: Reference) -> str:
    blocks = [[heading(entry), *body(entry)] for entry in reference.entries]
    if reference.sections:
        blocks.append([*_underlined(reference.title, "="), *_notes(reference.notes, "")])
    for section in reference.sections:
        blocks.append([*_underlined(section.title, "-"), *_wrapped(section.lead, "", "")])
        blocks += ([styled(entry.title)] * bool(entry.title) + [*body(entry)] for entry in section.entries)
    return "\n".join("".join(line.plain + "\n" for line in block) for block in blocks)


def heading(entry: Entry) -> Text:
    return styled(", ".join(filter(None, (entry.title, entry.sort))), "bold") + citation(entry.rule)


def body(entry: Entry) -> Iterator[Text]:
    yield from _notes(entry.notes, GAP)
    yield from _facts(entry.facts, GAP)


def _underlined(title: str, sign: str) -> list[Text]:
    return [line := styled(title), Text(sign * line.cell_len)]


def _facts(facts: Sequence[Fact], indent: str, is_ranked: bool = False) -> Iterator[Text]:
    for number, fact in enumerate(facts, 1):
        lead, inner = f"{number}." if is_ranked else f"{fact.label}:", indent + GAP
        for row, line in enumerate(_wrapped(f"{lead} {fact.words}", indent, inner + GAP)):
            line.stylize("cyan", 0, 0 if row else len(indent + lead))
            yield line
        yield from _notes(fact.notes, inner)
        yield from (styled(inner + line) for line in fact.quote.split("\n") if line)
        yield from _facts(fact.parts, inner, fact.is_ranked)


def _notes(notes: Sequence[str], indent: str) -> Iterator[Text]:
    for note in notes:
        yield from _wrapped(note, f"{indent}> ", f"{indent}> ", "dim")


def _wrapped(words: str, first: str, rest: str, style: str = "") -> Iterator[Text]:
    plain = "".join(f"`{piece}`" if is_code else piece for piece, is_code in pieces(words))
    width = max(_WIDTH, len(rest) + _WIDTH // 2)
    lines = wrap(
        plain, width, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return (styled(line, style) for line in lines)
