"""Saying what a study's figures rest on: what was never used, fights with no proper end, and the tactics."""

from collections.abc import Iterator, Mapping, Sequence

from turnwright.simulation.data import Unused
from turnwright.simulation.reports.labels import Labelled, label_phrase
from turnwright.simulation.tactics import is_tactics_name
from turnwright_dsl.spelling import counted, in_words, listing

ADAPT = "let the sides adapt to each version first"
_MOST_EXPLAINED = 3
# For each field of a summary: what happened to those fights, and how they are counted.
_UNFINISHED = {
    "failed": ("failed", "A failed fight is nobody's win and counts only up to the error, so mend that first."),
    "cut_off": ("had to be cut off", "A fight that does not end is nobody's win, and counts only up to the limit."),
    "stopped": ("reached `stop_after`", "A stopped fight counts as a draw, though it would have gone on."),
}
_UNSETTLED = {"circle": "They mix several tactics", "unsettled": "They were still finding counters"}


def about_unused(unused: Sequence[Unused]) -> Iterator[str]:
    for each in unused[:_MOST_EXPLAINED]:
        yield f"With these tactics, the fights never used the change to `{each.name}`: {each.reason}."
    if rest := unused[_MOST_EXPLAINED:]:
        yield f"They never used the change to {listing(each.name for each in rest)} either."


def about_unfinished(summaries: Labelled) -> Iterator[str]:
    fights = summaries[0][1].fights
    for field, (happened, consequence) in _UNFINISHED.items():
        counts = [(getattr(summary, field), label_phrase(label)) for label, summary in summaries]
        most, worst = max(counts, key=lambda each: each[0])
        if not most:
            continue
        if len(counts) > 2:
            text = f" at each value, up to {most:,} {happened}, the most being {worst}"
        else:
            # Both counts are given, since a change may be what caused them, or what cured them.
            (count, first), *rest = counts
            text = f", {count:,} {happened} {first}".rstrip() + "".join(f" and {n:,} {second}" for n, second in rest)
        yield f"Of {counted(fights, 'fight')}{text}. {consequence}"


def about_tactics(summaries: Labelled) -> str:
    if summaries[0][1].adapted:
        return _about_adapting(summaries)
    text = {_tactics_phrase(summary.tactics): label for label, summary in reversed(summaries)}
    plays = [f"{how} ({label_phrase(label)})" for how, label in reversed(text.items())] if len(text) > 1 else text
    remedy = ADAPT if len(summaries) > 1 else "a playtest looks for it"
    return f"This holds for {', against '.join(plays)}. Other play may give another answer: {remedy}."


def _about_adapting(summaries: Labelled) -> str:
    text = "This holds for the tactics that the sides found by adapting. The intervals leave out what they missed."
    for settling, what in _UNSETTLED.items():
        labels = [label for label, each in summaries if each.adapted and each.adapted.settling == settling]
        text += f" {what} {in_words(map(label_phrase, labels))}".rstrip() + "." if labels else ""
    return text


def _tactics_phrase(tactics: Mapping[str, str]) -> str:
    players: dict[str, list[str]] = {}
    for name, each in tactics.items():
        players.setdefault(f"the tactics `{each}`" if is_tactics_name(each) else each, []).append(name)
    if len(players) == 1:
        return next(iter(players))
    return "; ".join(f"{how} for {in_words(names)}" for how, names in players.items())
