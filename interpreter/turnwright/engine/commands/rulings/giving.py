"""`gm give`."""

from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.words import Words
from turnwright.engine.runtime.values import check_size
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import GivenTurn
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.steps import Give
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold, suggestion

FORM = "gm give WHO [TURN]"


def read(f: Fight, words: Words) -> Ruling:
    who, names, usual = take_combatant(f, words), f.program.ruleset.turn_names, usual_turn(f.program.ruleset)
    if usual is None:
        raise words.refusal("illegal-command", "these rules have no turns to give")
    typed = words.take()
    turn = fold(typed) or usual
    if turn not in names:
        advice = suggestion(typed, names.values())
        raise words.refusal("unknown-name", f"these rules have no turn called `{typed}`", advice)
    is_forbidden = f.program.is_turn_forbidden.get(turn)
    if is_forbidden and not f.setting_up and is_forbidden(f, who):
        message = f"{who.name} is forbidden the `{names[turn]}` turn, and would lose it"
        words.object("illegal-command", message, "first end what forbids it, as with `gm remove`")

    def give() -> None:
        check_size(f, len(f.given_turns) + 1)
        f.given_turns += (GivenTurn(who, turn, None, REFEREE),)

    return give


def usual_turn(ruleset: Ruleset) -> str | None:
    """The first of the last block that has any, since an earlier block is often for surprise."""
    lines = (line.key for block in reversed(ruleset.blocks) for line in block.lines if line.actions is None)
    return next(lines, None) or next((each.turn for each in ruleset.parts if isinstance(each, Give)), None)
