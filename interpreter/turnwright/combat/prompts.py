"""What a paused fight is asking, and the answers that it would accept."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from turnwright.combat.costs import left_owing, paid_now
from turnwright.combat.roll_descriptions import roll_purpose
from turnwright.combat.views import read_only
from turnwright.engine.commands.choices import argument_words, highest_legal, uses_in_order
from turnwright.engine.commands.search import ArgumentSearch, is_open_number
from turnwright.engine.runtime.announce import fields_of, target_of
from turnwright.engine.runtime.values import plain, show
from turnwright.engine.state.errors import CommandError, RuleError, SecretRead, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion, Question, ValueQuestion
from turnwright.engine.state.records import ActionUse
from turnwright.events import Plain
from turnwright.records import Record
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.rules import Field


@dataclass(frozen=True)
class Parameter(Record):
    """`value` is the one in the choice's command. An open number may be from `low` to `high`, or up if that is None."""

    name: str
    value: Plain
    low: int | None = None
    high: int | None = None


@dataclass(frozen=True)
class Choice(Record):
    """One legal answer. `action` is None for passing and for answers that are not actions. `cost` is by pool.

    `words` has the value of each parameter as the command writes it, up to the last that is given.
    For an action that is paid in parts, `cost` is the first part and `owed` is the rest.
    In a player's view, a secret may yet rule out one that is `uncertain`, and a cost that rests on one is left out.
    """

    command: str
    action: str | None = None
    cost: dict[str, int] = field(default_factory=dict, hash=False)
    parameters: tuple[Parameter, ...] = field(default=(), hash=False)
    words: tuple[str, ...] = ()
    owed: int | None = None
    uncertain: bool = False

    def __str__(self) -> str:
        return self.command


@dataclass(frozen=True)
class Cause(Record):
    """The action that a reaction would answer, or that a roll, a draw or a choice is part of."""

    action: str
    actor: str
    target: str | None
    arguments: dict[str, Plain] = field(hash=False)


@dataclass(frozen=True)
class Prompt(Record):
    """`actor` is `gm` for the referee. The answer to a `sealed` prompt stays secret until everyone has chosen.

    `rule` is the `file:line` that asks, and None for a turn. `incomplete` names the actions that may have legal uses
    which are not among the `choices`. An `optional` turn has not started, and will not if the answer is `pass`.
    `purpose` is the rules' name for what is rolled, drawn or chosen, if they give it one.
    """

    actor: str
    kind: Literal["turn", "reaction", "choice", "roll", "draw"]
    text: str
    choices: tuple[Choice, ...]
    sealed: bool = False
    rule: str | None = None
    incomplete: tuple[str, ...] = ()
    optional: bool = False
    cause: Cause | None = None
    purpose: str | None = None
    dice: str | None = None


def is_optional_turn(question: Question | None) -> bool:
    return isinstance(question, ActionQuestion) and question.is_optional


def command_text(command: str | Choice, limits: Limits) -> str:
    if len(text := str(command)) > limits.list_size:
        raise CommandError(limits.exceeded("list_size", "the command has too many characters"))
    return text


def prompt_for(fight: Fight, question: Question) -> Prompt:
    prompt = prompt_without_choices(fight, question)
    if isinstance(question, ValueQuestion):
        return replace(prompt, choices=tuple(_answers(question)))
    assert isinstance(question, ActionQuestion)
    with read_only(fight):
        uses = {fight.program.ruleset.actions[key].name: list(_uses(fight, question, key)) for key in question.actions}
    choices = [choice for each in uses.values() for choice in each if choice]
    if not question.required:
        choices.append(Choice("end" if question.kind == "turn" and not question.is_optional else "pass"))
    return replace(prompt, choices=tuple(choices), incomplete=tuple(name for name in uses if not all(uses[name])))


def prompt_without_choices(fight: Fight, question: Question) -> Prompt:
    name, rule = question.actor_name, str(fight.rule) if fight.rule and question.kind != "turn" else None
    if isinstance(question, ActionQuestion):
        text, cause = _prompt_text(fight, question), _cause(fight, question.trigger)
        return Prompt(name, question.kind, text, (), question.sealed, rule, optional=question.is_optional, cause=cause)
    assert isinstance(question, ValueQuestion)
    is_roll = question.kind == "roll"
    purpose, words = roll_purpose(fight, name) if is_roll else (question.name, "")
    return Prompt(
        name,
        question.kind,
        f"{name}: {question.text} {words}".rstrip(),
        (),
        rule=rule,
        cause=_cause(fight, fight.under_way[-1] if fight.under_way else None),
        purpose=purpose,
        dice=question.name if is_roll else None,
    )


def _cause(fight: Fight, use: ActionUse | None) -> Cause | None:
    with suppress(SecretRead):
        if use:
            arguments = fields_of(fight, use, use.action.parameters)
            return Cause(use.action.name, use.actor.name, target_of(fight, use), arguments)
    return None


def _prompt_text(fight: Fight, question: ActionQuestion) -> str:
    name, verb = question.actor_name, "must" if question.required else "may"
    if question.kind == "turn":
        return f"{name} may take a turn" if question.is_optional else f"{name}'s turn"
    if question.trigger is None:
        return f"{name} {verb} choose an action" + " in secret" * question.sealed
    if (cause := _cause(fight, question.trigger)) is None:
        return f"{name} {verb} react to something secret"
    return f"{name} {verb} react to {show(question.trigger)}" + (f" on {cause.target}" if cause.target else "")


def _answers(question: ValueQuestion) -> Iterator[Choice]:
    if question.options is not None:
        yield from map(Choice, question.options)
        return
    number = Parameter(question.name, question.low, question.low, question.high)
    words = (str(question.low),) * question.most
    yield Choice(" ".join(words), parameters=(number,) * question.most, words=words)


def _uses(fight: Fight, question: ActionQuestion, key: str) -> Iterator[Choice | None]:
    """None marks that some uses are left out. A use whose rule fails is left out, so that play can go on."""
    raising = ArgumentSearch(fight, question, key)
    try:
        with locate_errors(fight.program.limits):
            for use in uses_in_order(fight, ArgumentSearch(fight, question, key, forgiving=True)):
                yield _choice(fight, raising, use, question.free) if use else None
    except RuleError:
        yield None


def _choice(fight: Fight, search: ArgumentSearch, use: ActionUse, free: bool) -> Choice:
    parameters = tuple(_parameter(fight, search, use, each) for each in use.action.parameters)
    name, words = use.action.name, tuple(argument_words(fight, use))
    cost, owed = paid_now(fight, use, free), left_owing(fight, use, free)
    return Choice(" ".join([name, *words]), name, cost, parameters, words, owed)


def _parameter(fight: Fight, search: ArgumentSearch, use: ActionUse, parameter: Field) -> Parameter:
    value = getattr(use, fight.program.layout.field(parameter))
    if value is None or not is_open_number(parameter):
        return Parameter(parameter.name, plain(value))
    return Parameter(parameter.name, value, value, highest_legal(fight, search, use, parameter, {}))
