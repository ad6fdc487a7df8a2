"""What `help` prints."""

from collections.abc import Iterator

from rich.text import Text

from turnwright import REFEREE_COMMANDS, Combat, CommandError
from turnwright.combat.why.commands import form_of
from turnwright.frontends.table.commands import PLAY_COMMANDS, PREFIX, as_typed, first_word, play_command
from turnwright.frontends.table.prompt import draw_group
from turnwright.frontends.table.reports import explanation
from turnwright.rendering.board import choice_groups
from turnwright.rendering.reference.contents import ORDER, entries_for, topics
from turnwright.rendering.reference.document import Entry
from turnwright.rendering.reference.text import body, heading
from turnwright.rendering.styled_text import GAP, aligned, citation, join_wrapped, styled
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import suggestion

_WIDTH = 80


def help_lines(combat: Combat, topic: str) -> Iterator[Text]:
    word, rest = first_word(topic)
    if not word:
        yield styled("Type one of the choices at the prompt (Tab completes), or one of these:")
        yield from _usages(combat, list(PLAY_COMMANDS))
        yield from _rulings("")
        yield styled(
            f"For the rules, type `{as_typed(combat, 'help')} {ORDER}`, or name an action, a status or a stat."
        )
        return
    entries = entries_for(combat.rules.checked, word)
    if own := play_command(combat, word):
        yield from _usages(combat, [own])
    elif word == REFEREE:
        yield from _rulings(first_word(rest)[0])
    elif word in combat.rules.checked.actions:
        taken = next(each for each in entries if each.sort in ("an action", "a reaction"))
        entries = tuple(each for each in entries if each is not taken)
        yield from _action(combat, word, taken)
    elif word in ("end", "pass"):
        yield styled("`end` and `pass` mean the same: end the turn, or decline the reaction.")
        if combat.prompt and combat.prompt.optional:
            yield styled("This turn is optional, so either declines it. It then never starts, and leaves no trace.")
    elif word in REFEREE_COMMANDS:
        yield from _rulings(word)
    elif not entries:
        known = [*topics(combat.rules.checked), "end", "pass", REFEREE, *PLAY_COMMANDS, *REFEREE_COMMANDS]
        advice = suggestion(word.removeprefix(PREFIX), known)
        raise CommandError.of("unknown-name", f"there is no rule or command called `{word}`", help=advice)
    # One word may be a command, an action, a status and a stat.
    for entry in entries:
        yield heading(entry)
        yield from body(entry)


def _usages(combat: Combat, chosen: list[str]) -> list[Text]:
    forms = [
        (f"{as_typed(combat, word)} {PLAY_COMMANDS[word].arguments}", PLAY_COMMANDS[word].meaning) for word in chosen
    ]
    return aligned([(styled(GAP + form, "bold"), styled(meaning)) for form, meaning in forms])


def _rulings(verb: str) -> Iterator[Text]:
    forms = [REFEREE_COMMANDS[verb]] if verb in REFEREE_COMMANDS else REFEREE_COMMANDS.values()
    yield styled("The referee's commands cost nothing, and may come at any prompt:")
    yield from join_wrapped(Text(GAP), (styled(form, "bold") for form in forms), " · ", _WIDTH)


def _action(combat: Combat, key: str, entry: Entry) -> Iterator[Text]:
    """How it is written, where it is declared and what the rules say, and then how things stand with it just now."""
    action, prompt = combat.rules.checked.actions[key], combat.prompt
    form = form_of(action)
    yield styled(form.text, "bold") + citation(form.rule)
    yield from body(entry)
    if prompt and prompt.kind in ("turn", "reaction"):
        legal = [
            styled("now: ", "dim") + draw_group(each) for each in choice_groups(prompt) if each.name == action.name
        ]
        yield from (Text(GAP) + line for line in legal or explanation(combat, key))
