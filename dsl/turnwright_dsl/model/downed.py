"""Which bans mean that a combatant is down, though still in the fight."""

from collections.abc import Iterator

from turnwright_dsl.model import steps as s
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Status, TotalBan
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.trees import descendants


def lasting_bans(ruleset: Ruleset, reads: Reads) -> Iterator[TotalBan]:
    """Those that leave nothing to do, and that time does not lift, unless by ending one of their statuses."""
    for ban in ruleset.total_bans:
        is_timed = any(each.cause == "moment" for each in reads.of(ban.holds, None))
        if not (is_timed or reads.can_fail(ban.holds)):
            yield ban


def statuses_behind(ruleset: Ruleset, reads: Reads, ban: TotalBan) -> list[Status]:
    """The one that it stands in, or those that its condition asks about."""
    causes = {ban.status} if ban.status else {each.cause for each in reads.of(ban.holds, None)}
    return [each for each in ruleset.statuses.values() if each in causes]


def wears_off(ruleset: Ruleset, status: Status) -> bool:
    """One that a `whenever` applies is how those rules fell someone, even if they may roll to get up."""
    timed = (each for each in ruleset.hooks if each.holder is status and each.event.sort in ("turn", "scope"))
    is_shaken_off = any(isinstance(step, s.Remove) for hook in timed for step in descendants(hook, s.Step))
    felling = (step for watch in ruleset.watches for step in descendants(watch, s.Step) if isinstance(step, s.Apply))
    return bool(status.lasts) or (is_shaken_off and all(step.status is not status for step in felling))
