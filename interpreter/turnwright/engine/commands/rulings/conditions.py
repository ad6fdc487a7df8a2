"""`gm apply`, `gm note` and `gm remove`."""

import re
from contextlib import suppress
from functools import partial
from itertools import accumulate

from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.statuses import DURATION_WORDS, read_application, status_named, take_duration
from turnwright.engine.commands.words import Words, in_quotes, quoted
from turnwright.engine.runtime import announce
from turnwright.engine.runtime.timers import start_timers
from turnwright.engine.runtime.values import show
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, FreeNote, ResolvedDuration, StatusCopy
from turnwright.engine.state.setup import Located
from turnwright_dsl.spelling import closest, fold, listing

APPLY_FORM = "gm apply WHO STATUS [VALUE] [for 2 turns]"
NOTE_FORM = "gm note WHO TEXT [for 2 rounds]"
REMOVE_FORM = "gm remove WHO STATUS [VALUE]|NOTE"
LONGEST_NOTE = 200
_ENDS_IN_LENGTH = re.compile(r"(.+?),? \(?(\d+ \w+)\)?")


def read_apply(f: Fight, words: Words) -> Ruling:
    who, statuses = take_combatant(f, words), f.program.ruleset.statuses
    name = words.peek()
    if name and fold(name) not in statuses:
        known = [each.name for each in statuses.values()]
        near = closest(name, known)
        advice = f"did you mean `{near}`? " if near else f"they have {listing(known, 'and')}. " if known else ""
        noting = f"gm note {quoted(who.name, last=True)} {words.unread}"
        advice += f"{'For' if advice else 'for'} a condition of your own, write `{noting}`"
        raise words.refusal("unknown-name", f"these rules have no status called `{name}`", advice)
    return read_application(f, who, words)


def read_note(f: Fight, words: Words) -> Ruling:
    who, typed = take_combatant(f, words), words.unread
    text, duration = _take_text_and_duration(f, who, words)
    if not text:
        raise words.refusal("illegal-command", "the note has no text", f"write `{NOTE_FORM}`")
    if len(text) > LONGEST_NOTE:
        raise words.refusal("bad-value", f"a note can have at most {LONGEST_NOTE} characters")
    if len(f.notes) >= f.program.limits.list_size:
        raise CommandError(f.program.limits.exceeded("list_size", "there are too many notes", words.command.span))
    if status := f.program.ruleset.statuses.get(fold(text)):
        message = f"`{status.name}` is in these rules, and a note would only look like it"
        words.object("illegal-command", message, f"write `gm apply {quoted(who.name, last=True)} {status.name}`")
    if fold(typed) == fold(text) and (parts := _ENDS_IN_LENGTH.fullmatch(text)):
        with suppress(CommandError):
            take_duration(f, who, Words(Located(f"for {parts[2]}")))
            advice = f"write `{parts[1]} for {parts[2]}`; if it is all text, write `{in_quotes(text)}`"
            words.object("illegal-command", f"without `for`, the note `{text}` would never end", advice)
    return partial(_start_note, f, FreeNote(who, text, is_timed=duration is not None), duration)


def _take_text_and_duration(f: Fight, who: Combatant, words: Words) -> tuple[str, ResolvedDuration | None]:
    """In `looking for Ben for 2 rounds`, the text ends where the rest first reads as a duration."""
    typed, fault = words.unread, None
    if fold(words.peek()) in DURATION_WORDS:
        return "", None
    while words:
        words.take()
        if words and fold(words.unread.split()[0]) not in DURATION_WORDS:
            continue
        text = " ".join(Words(Located(typed.removesuffix(words.unread))).rest().split())
        if len(text) > LONGEST_NOTE or not (words or fault):
            return text, None
        if words:
            try:
                duration = take_duration(f, who, Words(Located(words.unread, words.command.span)))
            except CommandError as error:
                fault = error.diagnostics[0]
            else:
                words.rest()
                return text, duration
    if fault:
        raise words.refusal(fault.code, fault.message, f"{fault.help}; if it is all text, write `{in_quotes(typed)}`")
    return "", None


def _start_note(f: Fight, new: FreeNote, duration: ResolvedDuration | None) -> None:
    if old := _notes_on(f, new.bearer).get(new.status.key):
        end_note(f, old)
    f.notes += (new,)
    start_timers(f, new, [duration] if duration else [])
    announce.applied(f, new, duration)


def end_note(f: Fight, held: FreeNote) -> None:
    """No rule reads a note, so it ends for everyone at once, even among those who act together."""
    if not held.gone:
        held.gone, f.notes = True, tuple(each for each in f.notes if each is not held)
        announce.removed(f, held, 0)


def _notes_on(f: Fight, who: Combatant) -> dict[str, FreeNote]:
    return {each.status.key: each for each in f.notes if each.bearer is who}


def read_remove(f: Fight, words: Words) -> Ruling:
    who = take_combatant(f, words)
    notes, text = _notes_on(f, who), fold(Words(Located(words.unread)).rest())
    is_status = fold(words.peek()) in f.program.ruleset.statuses
    if text in notes:
        words.rest()
        return partial(end_note, f, notes[text])
    if text and not is_status and f.setting_up and f.postponed:
        words.rest()
        return lambda: None  # The note may be among the rulings that wait. This is read again after them.
    if text and notes and not is_status:
        advice = f"choose from {listing(each.status.name for each in announce.held_by(f, who))}"
        raise words.refusal("unknown-name", f"{who.name} has no status or note called `{words.rest()}`", advice)
    status = status_named(f, words)
    if status.is_effect:
        raise words.refusal("illegal-command", f"`{status.name}` happens once, so there is nothing to remove")
    # Nobody has their starting statuses until the starting values are rolled.
    if not f.setting_up and not getattr(who, f.program.layout.held(status)):
        words.object("illegal-command", f"{who.name} does not have `{status.name}`, so there is nothing to remove")
    typed, chosen = words.rest() if status.parameters else "", None
    if typed and not f.setting_up:
        copies = {held: _names_for(f, held) for held in getattr(who, f.program.layout.held(status))}
        fitting = [held for held, names in copies.items() if _bare(typed) in map(_bare, names)]
        # `Imp 2` may be all the values of one copy, and only the first value of an older one.
        chosen = sorted(fitting, key=lambda held: _bare(copies[held][-1]) != _bare(typed))[:1]
        if copies and not chosen:
            advice = f"choose from {listing(dict.fromkeys(f'{status.name} {each[-1]}' for each in copies.values()))}"
            raise words.refusal("bad-value", f"{who.name} does not have `{status.name} {typed}`", advice)

    def remove() -> None:
        for held in chosen or getattr(who, f.program.layout.held(status)):
            f.rule = None
            if f.together:
                f.together.drop_extensions(held)
            f.program.remove[status.key](f, held)

    return remove


def _names_for(f: Fight, held: StatusCopy) -> list[str]:
    """Its first value, its first two, and so on."""
    values = (getattr(held, f.program.layout.field(each)) for each in held.status.parameters)
    return [*accumulate((show(each) for each in values if each is not None), "{} {}".format)] or [""]


def _bare(values: str) -> str:
    """Without the quotes that any of them may have."""
    words, bare = Words(Located(values)), []
    while words:
        bare.append(words.take())
    return fold(" ".join(bare))
