"""Those who are still to be set up, as plain JSON data, and back again."""

from typing import Any

from turnwright.engine.state.setup import Entrant, Located


def write_entrant(entrant: Entrant) -> dict[str, Any]:
    stats = ((name.value, given.value) for name, given in entrant.stats)
    return {
        "name": entrant.name.value,
        "side": entrant.side,
        **({"group": entrant.group} if entrant.group else {}),
        "stats": {name: list(value) if isinstance(value, tuple) else value for name, value in stats},
        "statuses": [each.value for each in entrant.statuses],
        "rolls": [each.value for each in entrant.rolls],
        "tactics": entrant.tactics.value if entrant.tactics else None,
        "exact": entrant.is_exact,
    }


def read_entrant(data: dict[str, Any]) -> Entrant:
    stats = data["stats"].items()
    return Entrant(
        name=Located(data["name"]),
        side=data["side"],
        group=data.get("group"),
        stats=tuple(
            (Located(name), Located(tuple(value) if isinstance(value, list) else value)) for name, value in stats
        ),
        statuses=tuple(map(Located, data["statuses"])),
        rolls=tuple(map(Located, data["rolls"])),
        tactics=Located(data["tactics"]) if data["tactics"] else None,
        is_exact=data.get("exact", False),
    )
