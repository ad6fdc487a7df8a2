"""Making a combatant from a kind in a bestiary."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from turnwright.engine.commands.words import names_with
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.setup import Entrant, Located
from turnwright_dsl.spelling import closest, fold, listing, suggestion

_Entrant = TypeVar("_Entrant", bound=Entrant)


def drawn_from(entrant: _Entrant, kind: Entrant) -> _Entrant:
    """Their own values take the place of the kind's, and their statuses and secrets are added to its."""
    stats = {fold(name.value): (name, given) for name, given in (*kind.stats, *entrant.stats)}
    own_statuses = {fold(each.value) for each in entrant.statuses}
    return replace(
        entrant,
        side=entrant.side or kind.side,
        group=entrant.group or kind.group,
        tactics=entrant.tactics or kind.tactics,
        stats=tuple(stats.values()),
        statuses=(*(each for each in kind.statuses if fold(each.value) not in own_statuses), *entrant.statuses),
        secret=tuple(dict.fromkeys((*kind.secret, *entrant.secret))),
    )


def kinds_near(name: str, known: Sequence[str]) -> list[str]:
    # A bestiary is long, and `closest` looks only at the first names.
    likeliest = sorted(known, key=lambda each: fold(each)[:1] != fold(name)[:1])
    near = closest(name, likeliest) or closest(fold(name).removesuffix("s"), likeliest)
    return names_with(name, known) or ([near] if near else [])


def unknown_kind(name: Located[str], known: Sequence[str]) -> CommandError:
    if not known:
        message = f"there is no bestiary to take `{name.value}` from, or it is empty"
        return CommandError.of(
            "unknown-name", message, name.span, "name one in the encounter: `bestiary: monsters.csv`"
        )
    meant = kinds_near(name.value, known)
    advice = f"did you mean {listing(meant)}?" if meant else suggestion(name.value, known)
    return CommandError.of("unknown-name", f"the bestiary has no kind called `{name.value}`", name.span, advice)
