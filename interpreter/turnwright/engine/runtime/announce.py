"""Writing events to a fight's log. Rules compiled without events never call these."""

from typing import Any

from turnwright import events as e
from turnwright.engine.runtime.secrets import secrets_of, who_know_action, who_know_outcome, who_know_value
from turnwright.engine.runtime.timers import describe_durations
from turnwright.engine.runtime.values import plain
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant, ResolvedDuration, Side, StatusCopy
from turnwright_dsl.model.rules import Field, Level
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold


def announce(f: Fight, sort: type[e.Event], **fields: Any) -> None:
    if f.program.mode.events:
        rule, depth = str(f.rule) if f.rule else None, len(f.under_way) or None
        f.log.append(sort(clock=clock_of(f), rule=rule, depth=depth, **fields))


def clock_of(f: Fight) -> dict[str, e.Plain]:
    coordinates = f.program.layout.coordinates.values()
    return {each.name: plain(getattr(f, each.value)) for each in coordinates if getattr(f, each.phase)}


def values_of(f: Fight, holder: object, level: Level) -> dict[str, e.Plain]:
    """The stored stats and pools that are not hidden."""
    shown = [field for field in f.program.ruleset.fields.values() if field.level == level and not field.hidden]
    return fields_of(f, holder, shown)


def fields_of(f: Fight, holder: object, fields: list[Field]) -> dict[str, e.Plain]:
    return {field.name: plain(getattr(holder, f.program.layout.field(field))) for field in fields}


def held_by(f: Fight, who: Combatant) -> list[StatusCopy]:
    statuses = (status for status in f.program.ruleset.statuses.values() if not status.is_effect)
    copies = [held for status in statuses for held in getattr(who, f.program.layout.held(status))]
    return copies + [each for each in f.notes if each.bearer is who] if f.notes else copies


def name_of(who: Combatant | None) -> str:
    return who.name if who else REFEREE


def target_of(f: Fight, use: ActionUse) -> str | None:
    values = (getattr(use, f.program.layout.field(each)) for each in use.action.parameters)
    return next((value.name for value in values if isinstance(value, Combatant)), None)


def note(f: Fight, text: str, known_to: list[str] | None = None) -> None:
    """A remark that comes from no rule."""
    interrupted, f.rule = f.rule, None
    announce(f, e.Note, text=text, known_to=known_to)
    f.rule = interrupted


def started(f: Fight) -> None:
    if f.program.mode.events:
        ruleset = f.program.ruleset
        announce(
            f,
            e.Start,
            title=f.title or ruleset.title,
            rules=ruleset.title if f.title else None,
            seed=None if f.host.is_live else f.randomness.seed,
            sides={each.name: each.side.name for each in f.everyone},
            combatants={each.name: values_of(f, each, "combatant") for each in f.everyone},
            pools=[each.name for each in ruleset.fields.values() if each.keyword == "pool" and not each.hidden],
            groups={each.name: each.group.name for each in f.everyone} if ruleset.has_groups else None,
            secrets=secrets_of(f, f.everyone),
            ids=dict(f.ids) or None,
        )


def ended(f: Fight) -> None:
    if f.program.mode.events:
        statuses = {each: list(dict.fromkeys(held.status.name for held in held_by(f, each))) for each in f.everyone}
        announce(
            f,
            e.End,
            winner=f.winner.name if f.winner else None,
            outcome=f.outcome,
            note=f.note,
            combatants={
                each.name: {**values_of(f, each, "combatant"), "statuses": statuses[each]} for each in f.everyone
            },
            standing=[each.name for each in f.roster],
            secrets=secrets_of(f, f.everyone),
        )


def scope_started(f: Fight, scope: str) -> None:
    announce(f, e.ScopeStart, scope=scope)


def scope_ended(f: Fight, scope: str) -> None:
    announce(f, e.ScopeEnd, scope=scope)


def turn_started(f: Fight, actor: Combatant, resumed: bool | None = None) -> None:
    announce(f, e.Turn, actor=actor.name, turn=f.program.ruleset.turn_names[f.turn_name], resumed=resumed)


def turn_ended(f: Fight, actor: Combatant, postponed: bool | None = None) -> None:
    announce(f, e.TurnEnd, actor=actor.name, postponed=postponed)


def _about_action(f: Fight, sort: type[e.Event], use: ActionUse, **fields: Any) -> None:
    announce(f, sort, actor=use.actor.name, action=use.action.name, known_to=who_know_action(f, use), **fields)


def _is_secret_pool(f: Fight, use: ActionUse, pool: Field) -> bool:
    return bool(pool.known_to) or who_know_value(f, pool, use.actor) is not None


def paid(f: Fight, use: ActionUse, offered: bool, *amounts: int) -> None:
    """What is paid from a secret pool shows only in that pool's own change."""
    action = use.action
    costs = zip(action.costs, amounts, strict=True)
    _about_action(
        f,
        e.Action,
        use,
        cost={cost.pool.name: max(amount, 0) for cost, amount in costs if not _is_secret_pool(f, use, cost.pool)},
        arguments=fields_of(f, use, action.parameters),
        target=target_of(f, use),
        offered=offered,
    )


def waits(f: Fight, use: ActionUse) -> None:
    field, pool = use.action.owed, use.action.paid_in_parts
    owed = getattr(use, f.program.layout.field(field)) if field and pool and not _is_secret_pool(f, use, pool) else None
    number = getattr(use, "number", None)
    _about_action(f, e.Wait, use, id=use.serial, target=target_of(f, use), number=number, owed=owed)


def resolves(f: Fight, use: ActionUse) -> None:
    serial = getattr(use, "serial", None)
    _about_action(f, e.Resolve, use, id=serial, target=target_of(f, use))


def cancelled(f: Fight, use: ActionUse) -> None:
    _about_action(f, e.Cancel, use, id=getattr(use, "serial", None))


def action_revealed(f: Fight, use: ActionUse) -> None:
    arguments, serial = fields_of(f, use, use.action.parameters), getattr(use, "serial", None)
    _about_action(f, e.RevealAction, use, arguments=arguments, id=serial, target=target_of(f, use))


def value_revealed(f: Fight, holder: Combatant | Side | Fight, field: Field) -> None:
    who, value = None if isinstance(holder, Fight) else holder.name, getattr(holder, f.program.layout.field(field))
    announce(f, e.RevealValue, who=who, field=field.name, value=plain(value))


def changed(f: Fight, holder: Combatant | Side | Fight, field: str, old: object, new: object, cause: e.Cause) -> None:
    who = None if isinstance(holder, Fight) else holder.name
    known_to = who_know_value(f, f.program.ruleset.fields.get(fold(field)), holder)
    announce(f, e.Change, who=who, field=field, old=plain(old), new=plain(new), cause=cause, known_to=known_to)


def applied(f: Fight, held: StatusCopy, given: ResolvedDuration | None) -> None:
    status = held.status
    # Its timers have only just been started, so they are the last in their lists.
    newest = ((key, timer) for key, each in f.timers.items() for timer in each[-len(status.lasts) - 1 :])
    timers = [(key, timer) for key, timer in newest if timer.held is held]
    values = fields_of(f, held, status.parameters)
    announce(
        f,
        e.Apply,
        who=held.bearer.name,
        status=status.name,
        values=values,
        source=held.source.name,
        effect=status.is_effect,
        duration=given.text if given else None,
        whose=given.who.name if given and given.who else None,
        lasts=describe_durations(f, held, timers) or None,
        known_to=who_know_outcome(f, held.source) if status.is_effect else None,
    )


def status_changes(f: Fight, held: StatusCopy, field: Field, old: object, new: object) -> None:
    """A copy that is only coming up is not held yet, and its `apply` will show the new value."""
    layout, status = f.program.layout, held.status
    if new != old and not status.is_effect and held in getattr(held.bearer, layout.held(status)):
        who = held.bearer.name
        announce(f, e.StatusChange, who=who, status=status.name, field=field.name, old=plain(old), new=plain(new))


def removed(f: Fight, held: StatusCopy, left: int) -> None:
    announce(f, e.Remove, who=held.bearer.name, status=held.status.name, left=left)


def joined(f: Fight, who: Combatant, revived: bool | None = None) -> None:
    if f.program.mode.events:
        group, values = who.group.name if f.program.ruleset.has_groups else None, values_of(f, who, "combatant")
        about = {"who": who.name, "side": who.side.name, "group": group, "id": f.ids.get(who.name)}
        announce(f, e.Join, **about, values=values, revived=revived, secrets=secrets_of(f, [who]))


def left(f: Fight, who: Combatant) -> None:
    announce(f, e.Leave, who=who.name)


def side_changed(f: Fight, who: Combatant, old: Side) -> None:
    announce(f, e.SideChange, who=who.name, old=old.name, new=who.side.name, secrets=secrets_of(f, f.everyone))


def choice_dropped(f: Fight, who: Combatant, use: ActionUse) -> None:
    text = f"{who.name} chose {use.action.name}, but can no longer take it"
    announce(f, e.Note, text=text, known_to=who_know_action(f, use))


def said(f: Fight, text: str) -> None:
    announce(f, e.Note, text=text, known_to=who_know_outcome(f, None))


def answered(f: Fight, who: Combatant | None, question: str, answer: object) -> None:
    known_to = who_know_outcome(f, who)
    if who and known_to is not None and who.name not in known_to:
        known_to.append(who.name)
    announce(f, e.Answer, actor=name_of(who), question=question, answer=plain(answer), known_to=known_to)
