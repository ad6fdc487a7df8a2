"""Who may know a value, an action or an event. The referee always may."""

from collections.abc import Collection, Iterable

from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant
from turnwright.events import Secrets
from turnwright_dsl.model.rules import Field, Level
from turnwright_dsl.spelling import fold


def knows_value(f: Fight, viewer: Combatant, field: Field, holder: object) -> bool:
    return not _is_kept(f, field, holder) or _is_in_audience(viewer, holder, field.known_to)


def knows_action(f: Fight, viewer: Combatant, use: ActionUse) -> bool:
    return not is_secret(f, use) or _is_in_audience(viewer, use.actor, use.action.known_to)


def is_secret(f: Fight, use: ActionUse) -> bool:
    flag = use.action.revealed
    return flag is not None and not getattr(use, f.program.layout.field(flag), False)


def who_know_value(f: Fight, field: Field | None, holder: object) -> list[str] | None:
    """None means everyone. Where the rules say who may know a value, an encounter's `secret` adds nothing."""
    if field is None:
        return None
    if field.known_to:
        return audience(f, holder, field.known_to) if _is_kept(f, field, holder) else None
    is_kept = isinstance(holder, Combatant) and _gives_away(f, field.key, f.secret_stats.get(holder.name))
    return audience(f, holder, "side") if is_kept else None


def who_know_action(f: Fight, use: ActionUse) -> list[str] | None:
    return audience(f, use.actor, use.action.known_to) if is_secret(f, use) else None


def who_know_outcome(f: Fight, maker: Combatant | None, pile: str | None = None) -> list[str] | None:
    """Of a roll, a draw, an answer or a note. It is secret if it goes into a secret, or is part of one."""
    source = f.program.ruleset.fields.get(fold(pile)) if pile else None
    is_own_secret = maker and _gives_away(f, source.key if source else f.starting, f.secret_stats.get(maker.name))
    if known_to := f.secrecy or (source and source.known_to) or (is_own_secret and "side"):
        return audience(f, maker, known_to)
    return who_know_action(f, f.under_way[-1]) if len(f.under_way) > f.interrupted_actions else None


def secret_fields(f: Fight, level: Level) -> list[Field]:
    """Those that may be a secret for some holder of this level. Hidden ones are in no event or state anyway."""
    kept = {key for own in f.secret_stats.values() for key in own}
    fields = f.program.ruleset.fields.values() if kept else f.program.secrets.values()
    shown = (each for each in fields if each.level == level and not each.hidden)
    return [each for each in shown if each.known_to or _gives_away(f, each.key, kept)]


def _gives_away(f: Fight, key: str, kept: Collection[str] | None) -> bool:
    """Whether a value is among those that an encounter keeps secret, or starts from one."""
    return bool(kept and f.program.starting_order.made_from.get(key, frozenset()).intersection(kept))


def secrets_of(f: Fight, combatants: Iterable[Combatant]) -> Secrets | None:
    fields = secret_fields(f, "combatant")
    if not fields:
        return None
    return {
        who.name: {each.name: known for each in fields if (known := who_know_value(f, each, who)) is not None}
        for who in combatants
    }


def _is_kept(f: Fight, field: Field, holder: object) -> bool:
    return field.known_to is not None and not getattr(holder, f.program.layout.revealed(field))


def audience(f: Fight, holder: object, known_to: str | None) -> list[str]:
    return [each.name for each in f.everyone if _is_in_audience(each, holder, known_to)]


def _is_in_audience(viewer: Combatant, holder: object, known_to: str | None) -> bool:
    if known_to in ("group", "side"):
        team = getattr(holder, known_to) if isinstance(holder, Combatant) else holder
        return getattr(viewer, known_to) is team
    return known_to == "me" and viewer is holder
