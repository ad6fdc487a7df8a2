"""An answer to `why`, and the wording that all answers share."""

from collections.abc import Iterable
from dataclasses import dataclass

from turnwright.engine.runtime.secrets import who_know_value
from turnwright.engine.runtime.values import show
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant, Side, StatusCopy
from turnwright.events import place_of
from turnwright.records import Record
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold, printable

_MOST_NAMED = 8


@dataclass(frozen=True)
class Reason(Record):
    """One line. `rule` is a `file:line`. A line explains the nearest one above it that has less `depth`.

    If the line says that an action is refused, `refusal` is the cause alone, without who tried what.
    """

    text: str
    rule: str | None = None
    depth: int = 0
    refusal: str | None = None

    @property
    def place(self) -> tuple[str, int] | None:
        """The file and the line of `rule`."""
        return place_of(self.rule)

    def __str__(self) -> str:
        return printable("  " * self.depth + self.text + (f"   {self.rule}" if self.rule else ""))


@dataclass(frozen=True)
class Explanation(Record):
    """The first of the `reasons` is the answer in short."""

    question: str
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        return "\n".join(map(str, self.reasons))


def citing(text: str, rule: Span | None, depth: int = 0) -> Reason:
    return Reason(text, str(rule) if rule else None, depth)


def short_list(labels: Iterable[str]) -> str:
    every = list(labels)
    more = len(every) - _MOST_NAMED
    return ", ".join(every[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def show_briefly(value: object) -> str:
    if isinstance(value, tuple | list):
        return short_list(map(show, value)) or show(())
    return show(value)


def possessive(holder: object, name: str) -> str:
    """A side's name is often a plural, which takes no `'s`."""
    if isinstance(holder, Side) or (isinstance(holder, ActionUse) and hasattr(holder, "serial")):
        return f"{name} of {show(holder)}"
    return f"{holder.name}'s {name}" if isinstance(holder, Combatant) else name


def secret_mark(known_to: list[str] | None) -> str:
    return "" if known_to is None else f" (a secret, known to {short_list(known_to) or 'the referee alone'})"


def value_line(fight: Fight, holder: object, name: str, value: object, aside: str = "") -> str:
    """`Ann's stance is high`, and who may know it if it is a secret."""
    secret = None if isinstance(holder, ActionUse | StatusCopy) else fight.program.ruleset.fields.get(fold(name))
    mark = secret_mark(who_know_value(fight, secret, holder or fight))
    return f"{possessive(holder, name)}{aside} is {show_briefly(value)}{mark}"
