"""What is still to be set up, as plain JSON data, and back again."""

from collections.abc import Iterable
from typing import Any

from turnwright.engine.state.setup import Crowd, Entrant, Located, SharedStat
from turnwright_dsl.spelling import fold


def write_entrant(entrant: Entrant) -> dict[str, Any]:
    return {
        "name": entrant.name.value,
        "side": entrant.side,
        **({"group": entrant.group} if entrant.group else {}),
        "stats": {name.value: _write_value(given) for name, given in entrant.stats},
        "statuses": [each.value for each in entrant.statuses],
        "rolls": [each.value for each in entrant.rolls],
        "tactics": entrant.tactics.value if entrant.tactics else None,
        **({"id": entrant.id.value} if entrant.id else {}),
        **({"secret": [each.value for each in entrant.secret]} if entrant.secret else {}),
        **({"crowd": entrant.crowd._asdict()} if entrant.crowd else {}),
        "exact": entrant.is_exact,
    }


def read_entrant(data: dict[str, Any]) -> Entrant:
    return Entrant(
        name=Located(data["name"]),
        side=data["side"],
        group=data.get("group"),
        stats=tuple((Located(name), _read_value(value)) for name, value in data["stats"].items()),
        statuses=tuple(map(Located, data["statuses"])),
        rolls=tuple(map(Located, data["rolls"])),
        tactics=Located(data["tactics"]) if data["tactics"] else None,
        id=Located(data["id"]) if "id" in data else None,
        secret=tuple(map(Located, data.get("secret", ()))),
        crowd=Crowd(**data["crowd"]) if "crowd" in data else None,
        is_exact=data.get("exact", False),
    )


def write_shared_stats(stats: Iterable[SharedStat]) -> dict[str, Any]:
    """By level, then by holder, then by name."""
    data: dict[str, Any] = {}
    for level, holder, name, given in stats:
        data.setdefault(level, {}).setdefault(holder.value, {})[name.value] = _write_value(given)
    return data


def read_shared_stats(data: dict[str, Any]) -> list[SharedStat]:
    return [
        SharedStat(level, Located(holder), Located(name), _read_value(value))
        for level, holders in data.items()
        for holder, stats in holders.items()
        for name, value in stats.items()
    ]


def write_bestiary(kinds: Iterable[Entrant]) -> dict[str, Any]:
    """The kinds are one level down, so that comparing two snapshots meets one shared object and looks no further."""
    by_name = {fold(each.name.value): write_entrant(each) for each in kinds}
    return {"kinds": by_name} if by_name else {}


def read_kind(bestiary: dict[str, Any], name: str) -> Entrant | None:
    data = bestiary["kinds"].get(fold(name)) if bestiary else None
    return None if data is None else read_entrant(data)


def kind_names(bestiary: dict[str, Any]) -> list[str]:
    return [each["name"] for each in bestiary["kinds"].values()] if bestiary else []


def _write_value(given: Located[object]) -> object:
    return list(given.value) if isinstance(given.value, tuple) else given.value


def _read_value(value: Any) -> Located[Any]:
    return Located(tuple(value) if isinstance(value, list) else value)
