"""The rules' own text, without its comments, for all that plain words might get wrong."""

from collections.abc import Sequence
from textwrap import dedent

from turnwright.rendering.reference.document import code
from turnwright_dsl.source import Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.lexer import scan


def quoted(node: n.Node) -> str:
    """On one line, to stand among plain words."""
    return code(" ".join(line.strip() for line in _lines(node.span)))


def quoted_steps(steps: Sequence[n.Step]) -> str:
    """A step a line, with those inside it indented."""
    lines = []
    for step in steps:
        first, *rest = _lines(step.span)
        inner = dedent("\n".join(rest)).split("\n") if rest else []
        # Where no brace closes the step, these lines carry on from the first.
        lines += [first, *(line if inner[-1].endswith("}") else f"  {line}" for line in inner)]
    return "\n".join(lines)


def _lines(span: Span) -> list[str]:
    kept, at = [], span.start
    for comment in (each for each in scan(span) if each.terminal == "COMMENT"):
        kept.append(span.source.text[at : comment.start])
        at = comment.end
    text = "".join(kept) + span.source.text[at : span.end]
    return [line.rstrip().expandtabs(2) for line in text.split("\n") if line.strip()]
