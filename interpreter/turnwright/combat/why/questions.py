"""Working out what a question asks about, and choosing the explanation for it."""

import re
from collections.abc import Iterable

from turnwright.combat.views import read_only
from turnwright.combat.why.commands import why_command
from turnwright.combat.why.explanation import Explanation
from turnwright.combat.why.next_turn import why_next
from turnwright.combat.why.selections import Past
from turnwright.combat.why.values import why_value
from turnwright.combat.why.waiting import why_waiting
from turnwright.engine.commands.words import Words
from turnwright.engine.replay import Pause
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import Located
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold

_IS = r"(?:is not|isn['’]t|is|not)"
_WHETHER_NEXT = re.compile(rf"(?:{_IS} )?(.+?)(?: {_IS})? next", re.IGNORECASE)


def subject_of(question: str, actions: Iterable[str]) -> str | None:
    """`Ayla`, for `is Ayla next?` or `Ayla is not next`. A command that ends in `next` is no such question."""
    words = question.rstrip("? ").split()
    if not words or fold(words[0]) in (REFEREE, *map(fold, actions)):
        return None
    asked = _WHETHER_NEXT.fullmatch(" ".join(words))
    return asked[1] if asked else None


def explain(past: Past, pause: Pause, question: str) -> Explanation:
    with read_only(pause.fight):
        if not _named(pause.fight, question):
            question = subject_of(question, pause.fight.program.ruleset.actions) or question.rstrip("? ")
        if fold(question) in ("", "next"):
            return Explanation("next", tuple(why_next(past, pause)))
        if who := _named(pause.fight, question):
            return Explanation(question, tuple(why_next(past, pause, who)))
        reasons = why_waiting(pause.fight, question) or why_value(past, pause.fight, question)
        return Explanation(question, tuple(reasons or why_command(pause, question)))


def _named(fight: Fight, question: str) -> Combatant | None:
    """The combatant whose name is the whole question."""
    words = Words(Located(question))
    found = words.take_one_of(fight.by_name)
    return found[0] if found and not words else None
