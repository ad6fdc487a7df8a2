"""The text of a new house-rule file and of its first encounter."""

import re
from fractions import Fraction
from random import Random

import yaml

from turnwright.authoring.checking import format_rules
from turnwright.authoring.random_fights.combatants import CombatantGenerator, is_playable, sample_for
from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import CombatantEntry, EncounterFile, as_rolled, unscripted
from turnwright.encounters.ruleset_checks import has_turns
from turnwright.encounters.writing import encounter_yaml, written_encounter
from turnwright.engine.commands.words import describe_range
from turnwright.rules import OptionChoices, Rules
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.source import Source
from turnwright_dsl.spelling import as_rule_text, listing, printable

_TURNS_SHOWN = 12
_ABOUT_STOPPING = "# This cuts each fight short. Take it out once your rules can `finish` one, or nobody will win."

_RULES = """\
language 1
ruleset {title} extends {parent}

# Your house rules. All the rules of {base} hold here,
# until you change them below. They are worth reading first:
#   {where}
#
# A line that starts with # is a comment. After each change, try:
#   turnwright check {name}.rules
#   turnwright test {name}.rules
#   turnwright run {name}.yaml
{options}
# ---- Your rules

# Add a rule by writing it. To try this one, take the # off its lines:
#
{example}
#
# To change an inherited rule, copy it here with `replace` in front. To add lines to
# an action or a status, write `extend` in front. To take one away: `drop action NAME`.

# ---- Tests

# A test sets up a fight and says what should happen, so that a later change cannot quietly break it.
{test}"""

_ENCOUNTER = """\
# A fight to try {name}.rules with: turnwright run {name}.yaml
# Change the names and stats, or add combatants. One with a `script` follows it, an entry
# for each turn; for the others, the rules' tactics decide. A `seed` fixes the dice.

"""


def starter(name: str, base: Rules, parent: str) -> tuple[str, str]:
    """The texts of the rules and the encounter. `name` is their files' stem, and `parent` is what they call `base`."""
    if not is_playable(base):
        message = f"`{parent}` gives nobody a turn, so it is a part of a ruleset and cannot be played"
        raise TurnwrightError.of("unknown-ruleset", message, None, "`turnwright list` shows the bundled rulesets")
    sample = sample_for(base)
    combatants = sample.file.combatants if sample else CombatantGenerator(base, Random(0)).minimal_teams(1)
    rules = _RULES.format(
        name=printable(name),
        title=_quoted(name),
        parent=parent if re.fullmatch(r"[a-z]\w*(-\w+)*", parent) else _quoted(parent),
        base=printable(base.title),
        where=printable(str(base.checked.layer.path)),
        options=_options(base),
        example=_example(base),
        test=_test(base, as_rolled(combatants, 0, base.limits)),
    )
    rules_file = f"{name}.rules"
    if sample and (sample.file.has_includes or sample.file.bestiary_files):
        # The paths in its text would lead nowhere from another folder.
        encounter = written_encounter(unscripted(sample.file), sample.rules.checked, rules_file)
    elif sample and sample.file.rules and (span := sample.file.rules.span):
        scalar = yaml.safe_dump(rules_file, allow_unicode=True, width=len(name) + 80).removesuffix("...\n").strip()
        encounter = span.source.text[: span.start] + scalar + span.source.text[span.end :]
    else:
        stop = {"turns": _TURNS_SHOWN} if has_turns(base.checked) else None
        encounter = encounter_yaml({"rules": rules_file, "stop_after": stop}, combatants)
        encounter = encounter.replace("\nstop_after:", f"\n{_ABOUT_STOPPING}\nstop_after:", 1)
    return format_rules(rules), _ENCOUNTER.format(name=printable(name)) + encounter


def _quoted(words: str) -> str:
    return as_rule_text(printable(words))


def _options(base: Rules) -> str:
    lines = [
        f"set {name} to {_literal(option.default)} # {_described(option)}"
        for name, option in base.option_choices.items()
    ]
    return "\n# ---- Options, each set to its default\n\n" + "\n".join(lines) + "\n" if lines else ""


def _literal(value: object) -> str:
    if isinstance(value, Fraction):
        return str(float(value))
    text = show_option(value)
    return text if re.fullmatch(r"-?[0-9]+|(?![dD][0-9])[A-Za-z]\w*", text) else _quoted(text)


def _described(option: OptionChoices) -> str:
    if option.low is None:
        return listing(map(_literal, option.choices)).replace("`", "")
    return describe_range(option.low, option.high)


def _example(base: Rules) -> str:
    taken = {*base.checked.actions, *base.checked.statuses, *base.checked.fields, *base.checked.formulas}
    name = next(each for each in (f"taunt{'_again' * number}" for number in range(len(taken) + 1)) if each not in taken)
    lines = [f"action {name}(target in others) {{", '  do { say "{me} taunts {target}" }', "}"]
    return "\n".join(f"# {line}" for line in lines)


def _test(base: Rules, combatants: tuple[CombatantEntry, ...]) -> str:
    """A test of who goes first under the inherited rules or, if they open with some other prompt, of who is there."""
    first = Encounter(base, unscripted(EncounterFile(Source("", ""), combatants=combatants))).start(0).prompt
    if first is None or first.kind != "turn":
        title, expectation = "everyone is there at the start", f"count(combatants) = {len(combatants)}"
    else:
        title, expectation = f"{first.actor} goes first", f"turns {_literal(first.actor)}"
    return "\n".join([f"test {_quoted(title)} {{", *map(_given_line, combatants), f"expect {expectation}", "}\n"])


def _given_line(entry: CombatantEntry) -> str:
    stats = ", ".join(f"{name.value} = {_literal(_list_as_text(given.value))}" for name, given in entry.stats)
    line = f"given {_literal(entry.name.value)}" + (f"({stats})" if stats else "")
    if entry.side:
        line += f", side {_literal(entry.side)}"
    if entry.group:
        line += f", group {_literal(entry.group)}"
    if entry.statuses:
        line += f", statuses [{', '.join(_literal(each.value) for each in entry.statuses)}]"
    return line


def _list_as_text(value: object) -> object:
    """A test gives a list as text."""
    return ", ".join(map(show_option, value)) if isinstance(value, tuple) else value
