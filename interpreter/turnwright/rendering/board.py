"""The board and the list of choices as plain data. Every front end draws these, and works out nothing of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from turnwright import events as e
from turnwright.combat.combat import Combat
from turnwright.combat.forecast import ForecastTurn
from turnwright.combat.prompts import Choice, Parameter, Prompt
from turnwright.combat.views import CombatantState, State, WaitingAction
from turnwright.rendering.secrecy import KnownTo, marked
from turnwright.rendering.timeline import side_numbers
from turnwright.rendering.wording import heading, named_values, value, with_arguments, with_values
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.types import Sort

FORECAST_TITLE = "A guess at what follows"
_TURNS_AHEAD = 12
_WIDEST_ARGUMENT = 36
_Values = Mapping[str, e.Plain]

# ---- The board


@dataclass(frozen=True)
class Amount:
    """A value with its modifiers. A pool with a `cap` has a `fullness` from 0 to 1."""

    text: str
    cap: int | None
    fullness: float | None
    known_to: KnownTo = None

    @property
    def marked_text(self) -> str:
        return marked(self.text, self.known_to)

    def __str__(self) -> str:
        return marked(self.text if self.cap is None else f"{self.text}/{self.cap}", self.known_to)


@dataclass(frozen=True)
class BoardRow:
    """`values` has the pools, stats and formulas. `statuses` has each copy that is held, with when it ends."""

    name: str
    side: str
    group: str  # empty if it has their own name
    is_present: bool
    is_acting: bool
    is_guessed: bool  # whether its place in the order is only a guess
    values: dict[str, Amount]
    group_values: dict[str, Amount]
    statuses: list[tuple[str, str]]


@dataclass(frozen=True)
class ComingTurn:
    """A turn, or a waiting `action` that comes up. `when` has the clocks that move on before it."""

    actor: str
    action: str | None
    when: str


@dataclass(frozen=True)
class Board:
    clock: str
    rows: list[BoardRow]  # in order, with those who are out last
    sides: dict[str, int]  # each combatant's, as the number that gives it a colour
    pools: list[str]
    stats: list[str]  # those that are not zero for everyone
    fight_values: str
    side_values: list[str]
    group_values: list[str]  # those that are known, of the groups that are still in the fight
    waiting: list[tuple[str, str]]  # each actor, and the action with its arguments
    forecast: list[ComingTurn]
    forecast_note: str


def is_random(prompt: Prompt | None) -> bool:
    return prompt is not None and prompt.kind in ("roll", "draw")


def is_setting_up(combat: Combat) -> bool:
    """While starting values are being rolled, there is no order to show."""
    return is_random(combat.prompt) and not (combat.state.clock or combat.state.actor)


def board_of(combat: Combat) -> Board:
    state, order = combat.state, combat.order()
    places = {name: place for place, name in enumerate(order.settled + order.guessed)}
    ranked = sorted(state.combatants, key=lambda who: (not who.present, places.get(who.name, 0)))
    present, guessed = [who for who in ranked if who.present], set(order.guessed)
    stats = ranked[0].stats if ranked else {}
    # Between turns, what is about to be rolled or drawn may well be the order itself.
    forecast = None if state.actor is None and is_random(combat.prompt) else combat.forecast(_TURNS_AHEAD)
    parameters = (each for action in combat.rules.checked.actions.values() for each in action.parameters)
    is_named = any(each.type.sort is Sort.ACTION for each in parameters)
    return Board(
        clock=heading(state.clock),
        rows=[_row(who, state, is_guessed=who.name in guessed) for who in ranked],
        sides=sides_of(state),
        pools=list(ranked[0].pools) if ranked else [],
        stats=[name for name in stats if any(who.stats[name] or who.derived.get(name) for who in present)],
        fight_values=named_values(state.fight, state.known_to.fight),
        side_values=_shared_values(state.sides, state.known_to.sides),
        group_values=_shared_values(_known_group_values(state), state.known_to.groups),
        waiting=[(each.actor, _waiting(each, is_named=is_named)) for each in state.waiting],
        forecast=list(_coming_turns(forecast.turns, state)) if forecast else [],
        forecast_note=forecast.note if forecast else "",
    )


def sides_of(state: State) -> dict[str, int]:
    return side_numbers({who.name: who.side for who in state.combatants}, state.sides)


def _row(who: CombatantState, state: State, *, is_guessed: bool) -> BoardRow:
    values = _amounts(who.pools | who.stats | who.derived, who.caps, who.known_to)
    group = who.group or who.name
    shared = _amounts(state.groups.get(group, {}), {}, state.known_to.groups.get(group, {}))
    statuses = [(str(held), f"until {' or '.join(held.until)}" if held.until else "") for held in who.held]
    is_acting, group = who.name == state.actor, "" if group == who.name else group
    return BoardRow(who.name, who.side, group, who.present, is_acting, is_guessed, values, shared, statuses)


def _amounts(values: _Values, caps: Mapping[str, int], secrets: Mapping[str, KnownTo]) -> dict[str, Amount]:
    return {name: _amount(now, caps.get(name), secrets.get(name)) for name, now in values.items()}


def _amount(now: e.Plain, cap: int | None, known_to: KnownTo) -> Amount:
    fullness = min(max(now / cap, 0), 1) if cap and isinstance(now, int) else None
    return Amount("?" if now is None else value(now), cap, fullness, known_to)


def _known_group_values(state: State) -> dict[str, _Values]:
    present = {who.group for who in state.combatants if who.present}
    return {
        group: {name: now for name, now in values.items() if now is not None}
        for group, values in state.groups.items()
        if group in present
    }


def _shared_values(holders: Mapping[str, _Values], secrets: Mapping[str, Mapping[str, KnownTo]]) -> list[str]:
    return [f"{name}: {named_values(values, secrets.get(name))}" for name, values in holders.items() if values]


def _waiting(action: WaitingAction, *, is_named: bool) -> str:
    """If the rules let commands name it, it starts with that name."""
    if is_named:
        words = with_arguments(action.name.removeprefix(f"{action.actor}'s "), action.arguments)
    else:
        words = with_values(action.action, action.arguments.values())
    return marked(words + (f" ({action.owed} owed)" if action.owed else ""), action.known_to)


def _coming_turns(turns: Sequence[ForecastTurn], state: State) -> Iterator[ComingTurn]:
    """Has the actions that really wait, but none that only the tactics suppose."""
    waiting = Counter[tuple[str, str | None]]((each.actor, each.action) for each in state.waiting)
    before = state.clock
    for turn in turns:
        if not turn.action or waiting[turn.actor, turn.action] > 0:
            moved = {name: now for name, now in turn.clock.items() if before.get(name) != now}
            yield ComingTurn(turn.actor, turn.action, named_values(moved or dict(list(turn.clock.items())[-1:])))
            waiting[turn.actor, turn.action] -= 1
            before = turn.clock


# ---- The choices


@dataclass(frozen=True)
class Variant:
    """One choice of a group. `label` has its arguments, without the open numbers."""

    choice: Choice
    label: str
    cost: str


@dataclass(frozen=True)
class ChoiceGroup:
    """An action with every way to take it, or else one other answer."""

    name: str
    arguments: str  # in short, such as `1..16 [TARGET]`
    cost: str  # `2 AT`, or `2+ AT` if it may be more
    is_action: bool
    is_pass: bool
    numbers: list[Parameter]  # the open numbers, for `with_numbers`
    variants: list[Variant]


def choice_groups(prompt: Prompt) -> list[ChoiceGroup]:
    by_name = defaultdict(list)
    for choice in prompt.choices:
        by_name[choice.action or choice.command].append(choice)
    return [_group(name, choices, prompt) for name, choices in by_name.items()]


def incomplete_note(prompt: Prompt) -> str:
    return f"there may be other ways to {' or '.join(prompt.incomplete)}" if prompt.incomplete else ""


def with_numbers(choice: Choice, numbers: Sequence[int]) -> str:
    """A choice's command, with other values for its open numbers."""
    given = dict(zip(_open_numbers(choice), numbers, strict=False))
    words = [str(given.get(place, word)) for place, word in enumerate(choice.words)]
    return " ".join([choice.action, *words] if choice.action else words)


def default_answer(prompt: Prompt | None) -> str:
    """Declining a reaction or an optional turn, or ending a turn in which nothing else is legal. Or else none."""
    if prompt is None or prompt.sealed or (prompt.kind == "turn" and not prompt.optional and len(prompt.choices) > 1):
        return ""
    return next((choice.command for choice in prompt.choices if _is_pass(choice, prompt)), "")


def obstacles(combat: Combat, events: Sequence[e.Event]) -> list[str]:
    """Why a turn opens with no legal action: each cause, with the actions that it bars. `events` are the fight's."""
    if default_answer(combat.prompt) != "end" or _has_acted(events):
        return []
    barred = defaultdict(list)
    for key, action in combat.rules.checked.actions.items():
        # An action whose rule fails shows the fault when it is tried.
        with suppress(TurnwrightError):
            if not action.is_reaction and (cause := combat.why(key).reasons[0].refusal):
                barred[cause].append(action.name)
    return [f"{cause} ({', '.join(names)})" for cause, names in barred.items()]


def _has_acted(events: Sequence[e.Event]) -> bool:
    """Whether the latest turn's owner has taken an action in it."""
    actors = set()
    for event in reversed(events):
        if isinstance(event, e.Turn):
            return event.actor in actors
        if isinstance(event, e.Action):
            actors.add(event.actor)
    return False


def _is_pass(choice: Choice, prompt: Prompt) -> bool:
    return choice.action is None and prompt.kind in ("turn", "reaction")


def _group(name: str, choices: list[Choice], prompt: Prompt) -> ChoiceGroup:
    first = choices[0]
    if first.parameters and not first.action:
        count, span = len(first.parameters), _span(first.parameters[0])
        arguments = f"a number, {span}" if count == 1 else f"{count} numbers, each {span}"
    else:
        columns = zip(*(choice.parameters for choice in choices), strict=True)
        arguments = " ".join(filter(None, map(_argument, columns)))
    numbers = list(max(map(_open_numbers, choices), key=len).values())
    variants = [_variant(choice) for choice in choices]
    return ChoiceGroup(name, arguments, _cost(choices), bool(first.action), _is_pass(first, prompt), numbers, variants)


def _variant(choice: Choice) -> Variant:
    numbers = _open_numbers(choice)
    label = " ".join(word for place, word in enumerate(choice.words) if place not in numbers)
    return Variant(choice, label, _cost([choice]))


def _open_numbers(choice: Choice) -> dict[int, Parameter]:
    """By their places among the parameters."""
    return {place: each for place, each in enumerate(choice.parameters) if each.low is not None}


def _cost(choices: list[Choice]) -> str:
    is_open = any(each.low != each.high for choice in choices for each in choice.parameters)
    amounts = {pool: {each.cost[pool] for each in choices} for pool in choices[0].cost}
    parts = [*amounts.items(), ("owed", {each.owed or 0 for each in choices})]
    return ", ".join(f"{min(each)}{'+' * (is_open or len(each) > 1)} {name}" for name, each in parts if any(each))


def _argument(uses: Sequence[Parameter]) -> str:
    """One parameter, given its value in each choice."""
    name = uses[0].name.upper()
    shown = "|".join(dict.fromkeys(_span(each) for each in uses if each.value is not None))
    if len(shown) > _WIDEST_ARGUMENT:
        shown = name
    elif any(each.low is not None and each.high is None for each in uses):
        shown = f"{name} ({shown})"
    return f"[{shown}]" if shown and any(each.value is None for each in uses) else shown


def _span(parameter: Parameter) -> str:
    if parameter.low is None or parameter.low == parameter.high:
        return value(parameter.value)
    return f"{parameter.low} or more" if parameter.high is None else f"{parameter.low}..{parameter.high}"
