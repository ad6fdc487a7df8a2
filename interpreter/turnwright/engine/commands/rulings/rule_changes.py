"""The ruling that stands in a fight's history where its rules were changed."""

from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words
from turnwright.engine.state.fight import Fight

VERB = "rules"


def read(f: Fight, words: Words, *, accepted: bool) -> Ruling:
    raise words.refusal("illegal-command", "the referee has no command `rules`")
