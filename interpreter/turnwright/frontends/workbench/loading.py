"""Loading the page's files after each edit, without compiling again the rules that have not changed."""

from collections import deque
from dataclasses import replace

from turnwright import Encounter, Rules
from turnwright.frontends.protocol.session import Session
from turnwright.frontends.workbench.paths import kind_of

_RECENT_RULES: deque[Rules] = deque(maxlen=4)


def encounter_at(session: Session, path: str) -> Encounter:
    encounter = session.encounter(path)
    return replace(encounter, rules=_reused(encounter.rules))


def rules_at(session: Session, path: str) -> Rules:
    """A rule file's, or an encounter's with its options."""
    return _reused(session.rules(path)) if kind_of(path) == "rules" else encounter_at(session, path).rules


def _reused(rules: Rules) -> Rules:
    def identity(each: Rules) -> object:
        return each.sources, each.options, each.limits, [layer.path for layer in each.checked.layer.lineage()]

    if earlier := next((each for each in _RECENT_RULES if identity(each) == identity(rules)), None):
        return earlier
    _RECENT_RULES.append(rules)
    return rules
