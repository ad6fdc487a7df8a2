"""The differences between two pieces of JSON data, which can be applied in either direction."""

from collections.abc import Iterable, Iterator
from typing import Any

# `at` is a path of keys and places. `from` is left out where a key is new, and `to` where one goes.
Difference = dict[str, Any]
_ABSENT = object()


def differences(old: Any, new: Any, at: tuple[str | int, ...] = ()) -> Iterator[Difference]:
    if type(old) is dict and type(new) is dict:
        for key, before in old.items():
            if (after := new.get(key, _ABSENT)) is _ABSENT:
                yield {"at": [*at, key], "from": before}
            elif before != after:
                yield from differences(before, after, (*at, key))
        if not new.keys() <= old.keys():
            yield from ({"at": [*at, key], "to": after} for key, after in new.items() if key not in old)
    elif type(old) is list and type(new) is list and len(old) == len(new):
        for place, (before, after) in enumerate(zip(old, new, strict=True)):
            if before != after:
                yield from differences(before, after, (*at, place))
    else:
        yield {"at": list(at), "from": old, "to": new}


def patched(data: dict[str, Any], changes: Iterable[Difference], *, backwards: bool = False) -> dict[str, Any]:
    """A changed copy, which shares all that did not change. Raises `ValueError` if the data is not as expected."""
    old, new = ("to", "from") if backwards else ("from", "to")
    root = data.copy()
    copies = {id(root): root}
    for change in changes:
        *path, last = change["at"]
        holder = root
        for step in path:
            if id(holder[step]) not in copies:
                holder[step] = copy = holder[step].copy()
                copies[id(copy)] = copy
            holder = holder[step]
        found = holder.get(last, _ABSENT) if type(holder) is dict else holder[last]
        if found != change.get(old, _ABSENT):
            raise ValueError(f"the history does not agree with the state about `{last}`")
        if new in change:
            holder[last] = change[new]
        else:
            del holder[last]
    return root
