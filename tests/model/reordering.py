"""Shuffles a rule file's declarations, but for those whose order the manual gives a meaning."""

import re

STORED = ("stat", "pool", "deck", "bag")
CHANCE = re.compile(r"\b(\d*d(\d+\w*|F)|random|draw|dice)\b")


def declarations(text):
    """The two lines of the heading, and then each top-level declaration."""
    return re.split(r"(?m)^(?=[^\s}])", text)[1:]


def reordered(text, random):
    language, title, *parts = declarations(text)
    sorts = [ordered_as(part, parts) for part in parts]
    left, result = list(range(len(parts))), []
    while left:
        free = [one for place, one in enumerate(left) if not any(sorts[one] & sorts[each] for each in left[:place])]
        left.remove(chosen := random.choice(free))
        result.append(parts[chosen])
    return "".join([language, title, *result])


def ordered_as(part, parts):
    """Two declarations keep their order if they have one of these in common."""
    keyword, name = re.match(r"(\w+) (\w*)", part).groups()
    is_hooked = bool(re.search(rf"\b{name} changes", "".join(parts)))
    reasons = {
        "the flow runs in the order written": keyword in ("each", "turns"),
        "so do top-level hooks": keyword == "when",
        "so does `whenever`": keyword == "whenever",
        "so do actions' hooks": keyword in ("action", "reaction", "kind") and re.search(r"(?m)^  when (?!this)", part),
        "so do statuses' hooks, and their endings": keyword == "status",
        "the last `to` overrides": re.search(r"(?m)^ *modify .* to ", part),
        "starting values use luck in turn": keyword in STORED and moves_luck(part, parts),
        "changes run their hooks in turn": keyword in (*STORED, "formula") and is_hooked,
        "resets come in turn": keyword in STORED and " resets when " in part and resets_can_meet(parts),
    }
    return {reason for reason, holds in reasons.items() if holds}


def moves_luck(part, parts):
    """Whether it uses luck, or reads a value that must then start before it, where several do."""
    values = [each for each in parts if each.startswith((*STORED, "formula")) and each != part]
    names = "|".join(re.match(r"\w+ (\w+)", each)[1] for each in values)
    several_do = sum(uses_luck(each, parts) for each in values) > 1
    return uses_luck(part, parts) or (several_do and re.search(rf"\b({names})\b", part))


def uses_luck(part, parts):
    """Whether it rolls or draws, or reads a pile that others may draw from."""
    piles = {each.split()[1] for each in parts if each.startswith(("deck", "bag")) and each != part}
    return bool(CHANCE.search(part) or piles & set(re.findall(r"\w+", part)))


def resets_can_meet(parts):
    """Whether their order can show: to a hook, a condition, a third value's bounds, or a draw between setters."""
    resetting = [part for part in parts if " resets when " in part]
    names = "|".join(part.split()[1] for part in resetting)
    bounded = [part for part in parts if part not in resetting and re.search(r", (min|max) (?!-?\d+(,|$))", part)]
    readers = [part for part in parts if part.startswith("formula") or "modify " in part] + bounded
    return (
        any(" changes" in part or "together" in part for part in parts)
        or any(re.search(r" resets when .* and ", part) for part in resetting)
        or (bounded and re.search(rf"\b({names})\b", "".join(readers)))
    )
