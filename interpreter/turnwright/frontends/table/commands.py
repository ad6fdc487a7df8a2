"""The commands that `play` adds, and how they are told apart from the fight's."""

from typing import NamedTuple

from turnwright import Combat
from turnwright_dsl.spelling import fold

PREFIX = "/"


class Usage(NamedTuple):
    arguments: str
    meaning: str


PLAY_COMMANDS = {
    "auto": Usage("[N|turn]", "let the tactics, or the seed's dice, answer"),
    "undo": Usage("[N]", "take back the last command"),
    "redo": Usage("[N]", "give it again, with the same dice"),
    "next": Usage("[N] [COMMAND]", "the turns to come, and how COMMAND would shift them"),
    "why": Usage("[WHO [STAT]|COMMAND]", "explain the order, a value, a cost or a refusal"),
    "show": Usage("[WHO]", "everyone's pools and statuses, or all about one"),
    "log": Usage("[N]", "the timeline so far, or its last N lines"),
    "rules": Usage("[FILE] [OPTION=VALUE ...]", "read the rule file again, or go on under another or other options"),
    "save": Usage("[FILE]", "keep a copy of the fight as it is now"),
    "export": Usage("FILE", "write the timeline to a .txt, .md, .svg or .html file"),
    "party": Usage("FILE [SIDE]", "write a side as it stands, for the next encounter to `include`"),
    "help": Usage("[COMMAND]", "what you can type, or how to type one thing"),
    "quit": Usage("", "stop for now; the fight is saved"),
}


def first_word(line: str) -> tuple[str, str]:
    """The first word, folded, and the rest as it was typed."""
    first, rest = [*line.split(maxsplit=1), "", ""][:2]
    return fold(first), rest.strip()


def is_answer(combat: Combat, line: str) -> bool:
    return any(fold(choice.command) == fold(line) for choice in (combat.prompt.choices if combat.prompt else ()))


def play_command(combat: Combat, line: str) -> str | None:
    """Which of `PLAY_COMMANDS` the line starts with. Without `PREFIX`, the rules' actions and answers come first."""
    word = first_word(line)[0]
    if word.startswith(PREFIX):
        word = word.removeprefix(PREFIX)
    elif word in map(fold, combat.rules.actions) or is_answer(combat, line):
        return None
    return word if word in PLAY_COMMANDS else None


def as_typed(combat: Combat, word: str) -> str:
    """One of `PLAY_COMMANDS` as it must be typed just now."""
    return word if play_command(combat, word) else PREFIX + word
