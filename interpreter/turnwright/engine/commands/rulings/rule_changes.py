"""The ruling that stands in a fight's history where its rules were changed."""

from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words
from turnwright.engine.state.fight import Fight

VERB = "rules"
COMMAND = f"gm {VERB}"


def read(f: Fight, words: Words, *, accepted: bool) -> Ruling:
    """It is given once the fight is under its new rules, and only brings the fight into line with them."""
    if not accepted:
        advice = "in `play`, write `rules` without `gm`; in a program, call `change_rules`"
        raise words.refusal("illegal-command", f"`{COMMAND}` only marks where the rules were changed", advice)

    def settle() -> None:
        f.program.update_dependents(f, None)
        f.whenevers_due = True

    return settle
