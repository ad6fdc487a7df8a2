"""A line on each built-in function and name."""

from turnwright_dsl.check.expressions import functions, state_functions
from turnwright_dsl.editing.positions import Position

_FUNCTIONS = {
    "if": "The second value if the condition holds, and otherwise the third.",
    "min": "The smallest of some numbers, or of one list of them.",
    "max": "The largest of some numbers, or of one list of them.",
    "abs": "A number without its minus sign.",
    "remainder": "What is left over when one whole number is divided by another.",
    "sum": "The total of a list of numbers.",
    "count": "How many items a list has, or how often an action has been taken in a scope.",
    "any": "Whether a list has any item. Of a list of `yes` and `no`, whether any is `yes`.",
    "first": "The first item of a list, or `unknown` if it is empty.",
    "last": "The last item of a list, or `unknown` if it is empty.",
    "item": "The item at a position, counted from 1, or `unknown` if there is none.",
    "position": "Where an item is in a list, counted from 1, or `unknown` if it is not there.",
    "reverse": "A list in the opposite order.",
    "least": "The item with the lowest key. In a key, `it` is the item. Further keys settle ties.",
    "most": "The item with the highest key. In a key, `it` is the item. Further keys settle ties.",
    "sorted": "A list in order of its keys, lowest first unless a key ends in `highest first`. `it` is the item.",
    "copies": "A list with each item repeated. In the count, `it` is the item.",
    "combine": "Every way to join one item from each list, as text: the cards of a deck from its ranks and suits.",
    "dice": "A roll of dice whose number or sides come from a formula.",
    "exploding": "A roll in which a die that shows its highest face is rolled again and added.",
    "keep_highest": "A roll in which only the highest dice count.",
    "keep_lowest": "A roll in which only the lowest dice count.",
    "faces": "The dice of a roll, as a list.",
    "successes": "How many dice of a roll show at least a number.",
    "draw": "Takes an item from a deck or bag. An empty deck is shuffled afresh; an empty bag gives `unknown`.",
    "random": "An item of a list, picked by chance, or `unknown` if it is empty.",
    "has": "Whether a combatant holds a status.",
    "held": "The list of a combatant's copies of a status.",
    "waiting": "The list of actions of some name or kind that are waiting to resolve.",
    "spent": "How much of a pool has been paid in a scope, as costs or with `pay`.",
    "knows": "Whether a combatant may know a secret value or action just now.",
}
# The forms of the functions that can follow `WHO.`.
METHODS = {**state_functions.FUNCTIONS, "knows": "knows(SECRET)"}

NAMES = {
    "me": "The combatant that this rule is about.",
    "this": "The action or status whose braces this stands in.",
    "it": "The item in hand, inside `where`, `least`, `most`, `sorted` or `copies`.",
    "yes": "What a condition is when it holds.",
    "no": "What a condition is when it does not hold.",
    "unknown": "No value: a stat that is not set, or the first of an empty list.",
    "combatants": "Everyone who is in the fight.",
    "fallen": "Everyone who has left the fight.",
    "groups": "The groups that still have someone in the fight.",
    "sides": "The sides that still have someone in the fight.",
    "fight": "The fight as a whole.",
    "gm": "The game master.",
    "turn": "The turn that is under way.",
    "group": "A combatant's group. Someone who was put in none is a group of one.",
    "side": "A combatant's side.",
    "others": "Everyone else in the fight.",
    "allies": "The others on a combatant's side.",
    "foes": "Those who are on another side.",
}

PROPERTIES = {
    **{name: NAMES[name] for name in ("group", "side", "others", "allies", "foes")},
    "name": "The name of a combatant, group, side, action or status, as text.",
    "members": "The combatants of a group or a side.",
    "winner": "The side that won the fight, or `unknown`.",
    "over": "Whether the fight has finished.",
    "actor": "The combatant whose action or turn this is.",
    "bearer": "The combatant who holds a status.",
    "source": "The combatant who applied a status.",
}


# The names that exist only in or under a statement that starts with some keyword.
_BOUND = {
    "when": {
        "combatant": "The combatant whose event this is.",
        "previous": "In a `changes` hook, the value before the change.",
        "cause": "In a hook on a stat's `changes`, the action that made the change, or `unknown`.",
    },
    "status": {"source": PROPERTIES["source"]},
    "effect": {"source": PROPERTIES["source"]},
    "turns": {"entry": "The turn or waiting action that is being ranked."},
    "turn": {"given": "Whether a `give` step has handed out this turn."},
    "answer": {"choices": "The list of what may be answered."},
}


def names_at(position: Position) -> dict[str, str]:
    bound = (_BOUND.get(heading.keyword, {}) for heading in position.headings())
    return {name: line for names in (*bound, NAMES) for name, line in names.items()}


def describe_name(name: str) -> str:
    return next(names[name] for names in (NAMES, PROPERTIES, *_BOUND.values()) if name in names)


def function_names() -> list[str]:
    return list({**functions.FUNCTIONS, **METHODS})


def describe_function(name: str) -> tuple[str, str]:
    """Its forms, a line each, and what it gives."""
    forms = [f"{name}({functions.FUNCTIONS[name][0]})"] if name in functions.FUNCTIONS else []
    forms += [METHODS[name]] if name in METHODS else []
    return "\n".join(forms), _FUNCTIONS.get(name, "")
