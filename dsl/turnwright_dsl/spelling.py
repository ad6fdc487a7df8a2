"""How names are matched, suggested, listed, counted and safely shown."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Inexact
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from itertools import islice

_MOST_LISTED, _MOST_IN_WORDS = 12, 6
_FINEST_SHOWN, _FINEST_PART = 10_000, 20  # the largest denominators of a decimal, and of a part such as 2/3
# Comparing spellings is slow, and no hint is worth a long wait.
_MOST_COMPARED = 200
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal: whatever the case, accents' encoding or apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def closest(name: str, known: Iterable[str]) -> str | None:
    spellings = {fold(each)[:40]: each for each in islice(known, _MOST_COMPARED)}
    typed = fold(name)[:40]
    # Two letters swapped are half of a short name, and too much for the measure of likeness.
    swaps = (typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] for at in range(len(typed) - 1))
    matches = [each for each in swaps if each in spellings and typed not in spellings]
    matches = matches or get_close_matches(typed, spellings, n=1, cutoff=0.7)
    return spellings[matches[0]] if matches else None


def listing(words: Iterable[str], last: str = "or") -> str:
    """`a`, `b` or `c`."""
    quoted = [f"`{word}`" for word in words]
    if len(quoted) > _MOST_LISTED + 1:
        quoted[_MOST_LISTED:] = [f"{len(quoted) - _MOST_LISTED} more"]
    return f"{', '.join(quoted[:-1])} {last} {quoted[-1]}" if len(quoted) > 1 else "".join(quoted)


def in_words(names: Iterable[str]) -> str:
    """Ann, Bob and Cat."""
    listed = list(names)
    if len(listed) > _MOST_IN_WORDS + 1:
        listed[_MOST_IN_WORDS:] = [f"{len(listed) - _MOST_IN_WORDS} more"]
    return f"{', '.join(listed[:-1])} and {listed[-1]}" if len(listed) > 1 else "".join(listed)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plural_of(unit: str) -> str:
    return unit + ("es" if fold(unit).endswith(("s", "x", "ch", "sh")) else "s")


def whole_number(text: str) -> int | None:
    """As people type or paste one: 5, +5, 05 or 5.0."""
    found = re.fullmatch(r"([-+]?\d{1,30})(\.0+)?", text.strip().replace("−", "-"))
    return int(found[1]) if found else None


def exact_number(text: str) -> Fraction | None:
    """As people type one: 62.5, 500/3 or 166 2/3."""
    found = re.fullmatch(r"([-+]?)(?:(\d{1,30}) +)?(\d{1,30}/0*[1-9]\d{0,29})", text := text.strip().replace("−", "-"))
    if found:
        return (int(found[2] or 0) + Fraction(found[3])) * (-1 if found[1] == "-" else 1)
    return Fraction(text) if re.fullmatch(r"[-+]?\d{1,30}(\.\d{1,30})?", text) else None


def show_number(number: Fraction | float) -> str:
    """As a person would write it: 62.5, 166 2/3, or about 74.63."""
    near = Fraction(number).limit_denominator(_FINEST_SHOWN)
    if type(number)(near) != number:
        return f"about {float(number):.2f}"
    if _FINEST_SHOWN % near.denominator == 0:
        return in_decimals(near)
    if near.denominator > _FINEST_PART:
        return f"about {float(number):.2f}"
    whole, part = divmod(abs(near), 1)
    return "-" * (near < 0) + (f"{whole} {part}" if whole else str(part))


def in_decimals(number: Fraction | int) -> str:
    """As a rule file would write it: 62.5, but 1/3."""
    try:
        return f"{Context(prec=100, traps=[Inexact]).divide(number.numerator, number.denominator):f}"
    except Inexact:
        return str(number)


def suggestion(name: str, known: Iterable[str]) -> str | None:
    """Advice for a name that is not among the known ones: the closest, or else all of them."""
    names = list(dict.fromkeys(known))
    if match := closest(name, names):
        return f"did you mean `{match}`?"
    return f"choose from {listing(names)}" if names else None


def as_rule_text(text: str) -> str:
    """A text in quotes, as a rule file would write it."""
    return '"' + re.sub(r'(["\\{}])', r"\\\1", " ".join(text.splitlines())) + '"'


def printable(text: str) -> str:
    """One line of a user's text, with whatever would steer a terminal made visible and harmless."""
    return _CONTROLS.sub(lambda match: " " if match[0] == "\t" else "\ufffd", text)
