"""Saying why a statement cannot be read: the common mistakes first, and last of all what could have stood there."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from turnwright_dsl.diagnostics import Diagnostic, Related
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import closest, listing
from turnwright_dsl.syntax.failure import Failure
from turnwright_dsl.syntax.grammar import END, LINE_END, NAME, keywords_among, literals
from turnwright_dsl.syntax.lalr import block_starts, start_of
from turnwright_dsl.syntax.lexer import BRACKETS, UNFINISHED
from turnwright_dsl.syntax.phrasebook import EXAMPLES, rephrased

_MOST_GUESSES = 8
# These take almost any words after them, so that they fit says nothing of what was meant.
_UNLIKELY_STARTERS = {"after", "before", "drop", "waits", "requires"}
# Their advice is only what the grammar allows, so an example of the line says more.
_VAGUE = {"unexpected-word", "unfinished-line", "missing-keyword", "missing-sign"}
_DESCRIPTIONS = {NAME: "a name", "NUMBER": "a number", "TEXT": "text in double quotes"}
_DICE = "`2d6`, `4d6kh3`, `4d6dl1` or `4dF`"
# The grammar takes these after almost any value, but they are seldom what was left out.
_RARE_JOINERS = {"starting", "highest", "lowest"}
_OTHER_PLACES = {
    "if": "to watch for a condition all through the fight, write `whenever`",
    "pay": "for a price that is due before the action, write `costs POOL: AMOUNT`",
    "costs": "to pay as a step, write `pay AMOUNT from POOL`",
}
_ASSIGNMENTS = {
    "=": "write `set {0} to {1}`, or `let {0} = {1}` to name a new value",
    ":=": "write `set {0} to {1}`",
    "+=": "write `add {1} to {0}`",
    "-=": "write `subtract {1} from {0}`",
    "*=": "write `set {0} to {0} * ({1})`",
    "/=": "write `set {0} to {0} / ({1})`",
    "++": "write `add 1 to {0}`",
}
_STRAY_ADVICE = {
    "%": "write a percentage as a fraction, such as `x * 25 / 100`; percentile dice are `d%`",
    **dict.fromkeys(["^", "**"], "multiply it out, as in `x * x`"),
    **dict.fromkeys("'’", "to say whose, always add `'s`; for text, put `\"` at each end"),
    "?": "to choose between two values, write `if(condition, one, other)`",
}


def explain(failure: Failure) -> Diagnostic:
    found = next((found for diagnose in _COMMON_MISTAKES if (found := diagnose(failure))), None) or _unexpected(failure)
    if found.code in _VAGUE and failure.at and not failure.follows_brace and failure.lexemes[0].key in EXAMPLES:
        return replace(found, help=f"{found.help}; such a line looks like `{EXAMPLES[failure.lexemes[0].key]}`")
    return found


def missing_brace(heading_end: Span) -> Diagnostic:
    advice = "put `{` here, and `}` after the lines that belong to it"
    return Diagnostic("missing-brace", f"a `{{` is missing after {heading_end.quoted}", heading_end, advice)


def _unclosed_text(f: Failure) -> Diagnostic | None:
    for index, lexeme in enumerate(f.lexemes):
        if lexeme.terminal == "UNCLOSED_TEXT":
            advice = 'each text needs `"` at both ends, on one line'
            span = Span(f.source, lexeme.start, lexeme.start + len(f.span(index).text.rstrip()))
            return Diagnostic("unclosed-text", "this text has no closing quote", span, advice)
    return None


def _assignment(f: Failure) -> Diagnostic | None:
    """`hp = 3` and `hp += 1`."""
    last = len(f.lexemes) - 2
    index = next((i for i in range(1, last + 1, 2) if f.lexemes[i].key != "."), 0)
    if not index or f.at > index or not f.lexemes[0].may_be_name or f.span(index).text not in _ASSIGNMENTS:
        return None
    if f.lexemes[0].key and f.at == 1 and f.lexemes[1].key == "=" and NAME in f.expected:
        return None  # `stat = 3` lacks a name.
    sign, place = f.span(index), _words(f.span(0, index - 1))
    value = _words(f.span(index + 1, last)) if index < last else "..."
    if "formula" in f.start.expected and sign.text == "=":
        advice = f"write `formula {place} = {value}`, or `stat {place} starts {value}` if it can change"
        return Diagnostic("assignment", f"this line does not say what `{place}` is", f.span(0, index), advice)
    advice = _ASSIGNMENTS[sign.text].format(place, value)
    return Diagnostic("assignment", f"{sign.quoted} does not change a value", sign, advice)


def _wrong_joiner(f: Failure) -> Diagnostic | None:
    """`stat hp = 5`, `set hp = 5` and `costs AT = 2`."""
    if f.lexeme(f.at).key not in ("=", ":") and f.place.text != ":=":
        return None
    for word in ("starts", "to", "=", ":"):
        if f.repaired_by(f.at, 1, word):
            message = f"this line needs `{word}` where it has {f.place.quoted}"
            line = f"{_words(f.span(0, f.at - 1))}{'' if word == ':' else ' '}{word} ..." if f.at else word
            return Diagnostic("wrong-sign", message, f.place, f"write `{line}`")
    return None


def _colon_for_braces(f: Failure) -> Diagnostic | None:
    if not ("{" in f.expected and f.lexeme(f.at).key in (":", "then")):
        return None
    advice = "put `{` here instead, and `}` after the lines that belong to it"
    return Diagnostic("missing-brace", f"lines are grouped by braces, not by {f.place.quoted}", f.place, advice)


def _else(f: Failure) -> Diagnostic | None:
    if f.place.text.lower() in ("elif", "elsif", "elseif"):
        return Diagnostic("else-if", f"rule files do not use {f.place.quoted}", f.place, "write `else if` instead")
    if f.lexeme(f.at).key == "else" and (f.lexeme(f.at).first or not f.at):
        advice = "`else` goes straight after the `}` of an `if`"
        return Diagnostic("misplaced-line", "this `else` belongs to nothing", f.place, advice)
    return None


def _band(f: Failure) -> Diagnostic | None:
    """`20-29`, `40+` and `<10` in a table."""
    in_table = f.start.accepts("NUMBER") and not f.start.accepts("DICE")
    if not in_table or f.at_end or any(each.key == ":" for each in f.lexemes[: f.at]):
        return None
    before, sign, after = (f.lexeme(f.at + step) for step in (-1, 0, 1))
    if before.terminal == after.terminal == "NUMBER" and sign.key == "-":
        span, better = f.span(f.at - 1, f.at + 1), f"`{f.span(f.at - 1).text} to {f.span(f.at + 1).text}`"
    elif before.terminal == "NUMBER" and sign.key in ("+", "-"):
        span, better = f.span(f.at - 1, f.at), f"`{f.span(f.at - 1).text} and {'up' if sign.key == '+' else 'under'}`"
    elif after.terminal == "NUMBER" and sign.key in ("<", "<=", ">", ">="):
        span, better = f.span(f.at, f.at + 1), f"`{f.span(f.at + 1).text} and {'up' if '>' in sign.key else 'under'}`"
        better += "" if "=" in sign.key else ", but mind that this takes in the number itself"
    else:
        return None
    return Diagnostic("bad-band", f"a table's row cannot be written {span.quoted}", span, f"write {better}")


def _counted_dice(f: Failure) -> Diagnostic | None:
    """`(n)d6` and `n d6`."""
    sides, before = f.place.text[1:], f.lexeme(f.at - 1)
    if f.lexeme(f.at).terminal != "DICE" or not (f.place.text[0] in "dD" and sides.isdigit()):
        return None
    if before.terminal == "NUMBER":
        advice = f"write `{f.span(f.at - 1).text}d{sides}`, with no space"
        return Diagnostic("bad-dice", "these dice are in two pieces", f.span(f.at - 1, f.at), advice)
    if before.terminal == NAME and "*" in f.expected:
        first, count = f.at - 1, f.span(f.at - 1)
    elif before.key == ")":
        first = _open_brackets(f, f.at - 1)[-1]
        called = f.lexeme(first - 1).terminal == NAME
        first, count = (first - 1, f.span(first - 1, f.at - 1)) if called else (first, f.span(first + 1, f.at - 2))
    else:
        return None
    message = "only a plain number can stand before the `d` of dice"
    return Diagnostic("bad-dice", message, f.span(first, f.at), f"write `dice({_words(count)}, {sides})`")


def _empty_brackets(f: Failure) -> Diagnostic | None:
    if (f.lexeme(f.at - 1).key, f.lexeme(f.at).key) != ("(", ")"):
        return None
    advice = "leave the brackets out when there is nothing to put in them"
    return Diagnostic("empty-brackets", "these brackets are empty", f.span(f.at - 1, f.at), advice)


def _bad_number(f: Failure) -> Diagnostic | None:
    if f.lexeme(f.at).terminal == "BAD_NUMBER":
        advice = f"a name cannot start with a digit; to multiply, write `2 * x`; dice look like {_DICE}"
        return Diagnostic("bad-number", f"{f.place.quoted} is not a number, dice or a name", f.place, advice)
    if f.lexeme(f.at).key == "." and f.lexeme(f.at + 1).terminal == "NUMBER":
        span = f.span(f.at, f.at + 1)
        return Diagnostic("bad-number", f"{span.quoted} needs a digit before its point", span, f"write `0{span.text}`")
    for comma in (f.at - 1, f.at):
        before, sign, after = (f.lexeme(comma + step) for step in (-1, 0, 1))
        if before.terminal == after.terminal == "NUMBER" and sign.key == ",":
            span, advice = f.span(comma - 1, comma + 1), "write a thousand as `1000`, and one and a half as `1.5`"
            return None if " " in span.text else Diagnostic("bad-number", "a number cannot hold a comma", span, advice)
    return None


def _stray_character(f: Failure) -> Diagnostic | None:
    if f.lexeme(f.at).terminal not in ("STRAY", "FOREIGN_SIGN"):
        return None
    text = f.place.text
    shown = (
        f"`{text}`" if text.isprintable() else f"an invisible character ({unicodedata.name(text, 'a control code')})"
    )
    advice = _STRAY_ADVICE.get(text, "take it out, or start a comment with `#`")
    return Diagnostic("stray-character", f"{shown} has no meaning here", f.place, advice)


def _misspelt_keyword(f: Failure) -> Diagnostic | None:
    for index in f.suspects:
        if not f.lexemes[index].may_be_name:
            continue
        word, possible = f.span(index), keywords_among(f.state_before(index).expected)
        if word.text.lower() in possible or (index and f.lexemes[index].key and _starts_line(f, index)):
            continue
        fitting = [each for each in possible if f.repaired_by(index, 1, each)]
        meant = closest(word.text, fitting) or next((each for each in fitting if _is_typo(word.text, each)), None)
        # With another mistake further on no repair fits, but a line's first word can only be a keyword.
        if not meant and f.at == 0 and not f.lexemes[0].key:
            meant = closest(word.text, possible)
        if meant:
            advice = f"did you mean `{meant}`?"
            return Diagnostic("misspelt-keyword", f"{word.quoted} has no meaning here", word, advice)
    return None


def _is_typo(typed: str, keyword: str) -> bool:
    """Two letters swapped, or one left out: `closest` misses these in very short words."""
    typed = typed.lower()
    return sorted(typed) == sorted(keyword) or typed in (keyword[1:], keyword[:-1])


def _reserved_word(f: Failure) -> Diagnostic | None:
    for index in f.suspects:
        key = f.lexemes[index].key
        if key.isalpha() and f.repaired_by(index, 1, NAME):
            message = f"{f.span(index).quoted} has a meaning of its own here, so it cannot be a name"
            advice = f"choose another name, such as `{key}_value`; if you meant the keyword, finish what follows it"
            return Diagnostic("reserved-word", message, f.span(index), advice)
    return None


def _open_brackets(f: Failure, before: int) -> list[int]:
    opened: list[int] = []
    for index, lexeme in enumerate(f.lexemes[:before]):
        if lexeme.key in BRACKETS:
            opened.append(index)
        elif lexeme.key in BRACKETS.values():
            opened.pop()
    return opened


def _order_key(f: Failure) -> Diagnostic | None:
    """Any word can start `A before B`, but that is seldom what an unknown key was meant to be."""
    if f.lexemes[0].key != "order" or keywords_among(f.expected) != ["before"]:
        return None
    word, keys = f.span(f.at - 1), listing(keywords_among(f.state_before(f.at - 1).expected))
    advice = f"a key starts with {keys}, or is `A before B`"
    return Diagnostic("unexpected-word", f"{word.quoted} is not a key of an order", word, advice)


def _bracket(f: Failure) -> Diagnostic | None:
    opened, found = _open_brackets(f, f.at), f.lexeme(f.at).key
    is_closer = found in BRACKETS.values()
    if not opened:
        advice = "take it out, or add the bracket that opens it"
        return Diagnostic("surplus-bracket", f"this `{found}` closes nothing", f.place, advice) if is_closer else None
    opener = f.span(opened[-1])
    closer = BRACKETS[opener.text]
    if is_closer and found != closer:
        message = f"`{opener.text}` is closed by `{closer}`, not `{found}`"
        advice = f"put `{closer}` here"
        return Diagnostic("unclosed-bracket", message, f.place, advice, (Related(opener, "opened here"),))
    keys = [each.key for each in f.lexemes[opened[-1] :]]
    if keys.count(opener.text) <= keys.count(closer):
        return None
    related = (Related(f.span(f.at - 1), "it may belong after this"),) if f.at - 1 > opened[-1] else ()
    return Diagnostic("unclosed-bracket", f"this `{opener.text}` is never closed", opener, f"add `{closer}`", related)


def _misplaced_line(f: Failure) -> Diagnostic | None:
    if f.at:
        return None
    word = f.place
    if f.follows_brace:
        return _crowded_line(f) if any(state.fits(f.lexemes[:50]) for state in block_starts().values()) else None
    if f.lexemes[0].key in UNFINISHED and f.lexemes[0].first and LINE_END in f.expected:
        advice = f"to carry on the line above, move {word.quoted} to the end of that line"
        return Diagnostic("misplaced-line", f"a line cannot start with {word.quoted}", word, advice)
    homes = [state for state in block_starts().values() if state.fits(f.lexemes[:50])]
    if not homes or not f.start.accepts(LINE_END):
        return None
    advice = "it is a declaration: move it out of these braces, or look for a missing `}` above"
    for sign, home in (("let", "`do { ... }`, `when ... { ... }` or an `effect`"), ("expect", "a `test`")):
        if any(state.accepts(sign) for state in homes):
            advice = f"it belongs inside {home}"
    if other := _OTHER_PLACES.get(f.lexemes[0].key):
        advice += f"; {other}"
    if f.lexemes[0].key == "do" and f.start.accepts("let"):
        advice = "steps go straight inside these braces, so take out `do { }`"
    if f.lexemes[0].key in ("turn", "optional", "order", "clock"):
        advice = "it belongs inside `turns main { ... }`"
    if any(state.accepts("NUMBER") for state in homes):
        advice = "it looks like a row, which belongs inside a `table`"
    return Diagnostic("misplaced-line", f"a line that starts with {word.quoted} cannot stand here", word, advice)


def _missing_piece(f: Failure) -> Diagnostic | None:
    if not f.at:
        likely = (word for word in keywords_among(f.expected) if word not in _UNLIKELY_STARTERS)
        starters = [word for word in likely if f.repaired_by(0, 0, word)]
        if not f.lexemes[0].may_be_name or LINE_END not in f.expected or not 0 < len(starters) <= _MOST_GUESSES:
            return None
        message = f"a keyword is missing before {f.place.quoted}"
        return Diagnostic("missing-keyword", message, f.place, f"start the line with {listing(starters)}")
    before, rest = f.span(f.at - 1), f.lexemes[f.at : f.at + 50]
    if "{" in f.expected:
        inside = f.state_before(f.at).after("{")
        if f.at_end or (inside and f.lexeme(f.at).key and inside.fits(rest)):
            return missing_brace(before)
    if f.repaired_by(f.at, 0, ",") and f.lexeme(f.at).terminal != NAME:
        return _missing_comma(f)
    if not f.at_end and f.lexeme(f.at).key and _starts_line(f, f.at):
        return _crowded_line(f)
    possible = (each for each in f.expected if not ("*" in f.expected and each in _RARE_JOINERS))
    fitting = [each for each in possible if each in literals() and f.repaired_by(f.at, 0, each)]
    if "," in fitting and "+" not in fitting:
        return _missing_comma(f)
    if "+" in fitting and f.lexeme(f.at).key not in UNFINISHED:
        advice = f"put a sign such as `+` or `*` between them{', or a comma' if ',' in fitting else ''}"
        return Diagnostic("missing-sign", f"nothing joins {before.quoted} and {f.place.quoted}", f.place, advice)
    split_name = len(fitting) > 2 and f.lexeme(f.at - 1).terminal == NAME and f.lexeme(f.at).terminal != "NUMBER"
    if fitting and not f.at_end and not split_name:
        message = f"something is missing between {before.quoted} and {f.place.quoted}"
        code = "missing-keyword" if any(map(str.isalpha, fitting)) else "missing-sign"
        return Diagnostic(code, message, f.place, f"put {listing(sorted(fitting))} before it")
    return None


def _starts_line(f: Failure, index: int) -> bool:
    """Whether the statement would read as two, if it were broken before this lexeme."""
    return f.state_before(index).accepts(LINE_END) and f.start.fits(f.lexemes[index : index + 50])


def _crowded_line(f: Failure) -> Diagnostic:
    return Diagnostic("crowded-line", f"{f.place.quoted} must start a new line", f.place, "break the line before it")


def _missing_comma(f: Failure) -> Diagnostic:
    advice = f"put `,` after {f.span(f.at - 1).quoted}"
    return Diagnostic("missing-comma", f"a comma is missing before {f.place.quoted}", f.place, advice)


def _unexpected(f: Failure) -> Diagnostic:
    wanted = _describe(f.expected)
    if f.at_end and (f.lexemes[-1].key != "{" or LINE_END not in f.expected):
        message = f"something is missing after {f.place.quoted}" if f.at else "there is nothing here"
        spare = f", or take out the {f.place.quoted}" if f.lexeme(f.at - 1).key in UNFINISHED else ""
        return Diagnostic("unfinished-line", message, f.place, f"go on with {wanted}{spare}")
    span = f.span(f.at)
    if f.at == 0 and LINE_END in f.expected and NAME not in f.expected and not f.follows_brace:
        advice = f"start it with a keyword such as {_usual_starters(f)}; if it is a note, start it with `#`"
        return Diagnostic("unexpected-word", f"a line cannot start with {span.quoted} here", span, advice)
    advice = f"what can come next is {wanted}"
    if not f.at_end and f.repaired_by(f.at, 1):
        advice = f"take it out; {advice}"
    two_words = f.lexeme(f.at - 1).terminal == NAME and f.lexeme(f.at).may_be_name
    if two_words and "+" not in f.expected and f.repaired_by(f.at - 1, 2, NAME):
        advice += "; a name is one word, like `hit_points`"
    if f.lexeme(f.at).key == "-" and f.repaired_by(max(0, f.at - 1), 3, NAME):
        advice = "a name cannot hold `-`: join its words with `_`"
    if "TEXT" in f.expected and NAME not in f.expected and f.lexeme(f.at).may_be_name:
        advice = 'put `"` at each end of the text'
    return Diagnostic("unexpected-word", f"{span.quoted} cannot stand here", span, advice)


def _describe(terminals: list[str]) -> str:
    """Terminals in a game master's words, with all that can start or extend a value summed up."""
    left, parts = set(terminals), []
    if "DICE" in left:
        parts.append("a value")
        left -= set(start_of("expr").expected)
    elif "*" in left:
        parts.append("a sign such as `+`")
        left = {each for each in left - _RARE_JOINERS if each in (END, "to") or not start_of("expr").after(NAME, each)}
    parts += [description for terminal, description in _DESCRIPTIONS.items() if terminal in left]
    if spellings := sorted(left & literals().keys()):
        parts.append(listing(spellings))
    if left & {LINE_END, END}:
        parts.append("the end of the line" if LINE_END in left else "nothing more")
    return ", or ".join(parts)


def _usual_starters(f: Failure) -> str:
    possible = keywords_among(f.expected)
    if "stat" not in possible:
        return listing(("set", "add", "subtract", "apply", "if") if "add" in possible else possible)
    return "`stat`, `action`, `status` or `when` or, inside braces, `costs`, `do`, `modify` or `try`"


def _words(span: Span) -> str:
    return span.quoted[1:-1]


_COMMON_MISTAKES: tuple[Callable[[Failure], Diagnostic | None], ...] = (
    _unclosed_text,
    _assignment,
    _band,
    _else,
    _wrong_joiner,
    _colon_for_braces,
    _counted_dice,
    _empty_brackets,
    _bad_number,
    _stray_character,
    rephrased,
    _misplaced_line,
    _misspelt_keyword,
    _order_key,
    _reserved_word,
    _bracket,
    _missing_piece,
)
