"""A ruleset compiled in one mode. It holds no fight's state, so many fights and threads can share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from turnwright.engine.state.layout import Layout
from turnwright.engine.state.records import Combatant
from turnwright_dsl.model.lost_turns import CountingStatus
from turnwright_dsl.model.reads import Inputs
from turnwright_dsl.model.rules import Field, Level
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.starting_order import StartingOrder
from turnwright_dsl.model.terms import Term, Variable

Function = Callable[..., Any]
DEFAULT_TACTICS = "default"
START = "start"


@dataclass(frozen=True)
class Mode:
    """What compiled rules do besides the rules. Whatever is off costs nothing, and no mode changes a result.

    With `hosted`, each question goes to the host, who may be the referee or have fixed rolls. Without it, the
    ruleset's tactics and the seed decide everything, and since nothing can pause, the code is longer and faster.
    With `tallies`, a fight needs a ledger, and counts there what each combatant does.
    Without `inlined`, every formula is a function of its own, so that a tracer sees where it is called.
    With `open_tactics`, all tactics are looked up in the program's `tactics_tables`, which can be added to later.
    """

    events: bool = True
    hosted: bool = True
    tallies: bool = False
    inlined: bool = True
    open_tactics: bool = False
    tactics: frozenset[str] | None = None  # the keys of all that anyone will play by, if those are known


@dataclass(kw_only=True, eq=False, repr=False)
class Program:
    """Each table of functions is keyed by folded name, and each function takes the fight first."""

    ruleset: Ruleset
    layout: Layout
    mode: Mode
    fight_class: type
    starting_order: StartingOrder
    counting_lost_turns: dict[str, list[CountingStatus]]
    restless_fields: set[Field]  # those whose bounds a pile or the time moves
    turn_actions: tuple[str, ...]
    inputs: Inputs
    reader: Callable[[Term, tuple[Variable, ...]], Function]  # compiles a term, as a function of these variables

    positions: dict[str, Function]  # () runs from one safe point, and returns the function for the next
    start: dict[str, Function]  # (holder) -> a field's starting value
    clamp: dict[str, Function]  # (holder, value) -> the value within its bounds, in the order to apply them
    store: dict[str, Function]  # (holder, value, cause)
    total_hooks: dict[str, Function]  # (holder, value) runs the `changes` hooks on a total
    apply: dict[str, Function]  # (bearer, source, duration, *values)
    remove: dict[str, Function]  # (held)
    detach: dict[str, Function]  # (held) is the first half of `remove`, which runs no rule
    removal_hooks: dict[str, Function]  # (held) runs its `is removed` hooks
    may_be_legal: dict[str, Function]  # (actor, trigger, free) -> whether any use may be legal
    is_legal: dict[str, Function]  # (actor, use, free) -> whether it is, given good arguments
    arguments_fit: dict[str, Function]  # (actor, use) -> whether its arguments are good
    answer: dict[tuple[str, str], Function]  # (asked, options) -> what tactics choose
    # By the actions on offer and whether they are free, and then by tactics: (actor, trigger) -> the use they choose
    tactics_tables: dict[tuple[tuple[str, ...], bool], dict[str, Function]]
    is_turn_forbidden: dict[str, Function]  # (combatant) -> whether the turn is forbidden
    give_condition: dict[str, Function]  # (taker) -> whether a given turn happens
    candidates: dict[str, Function]  # () -> a block's eligible entries
    # Only the referee needs the next three, so they are empty with no host.
    cancel: dict[str, Function]  # (use)
    first_rank: dict[str, Function]  # (*entry) -> its rank by a block's first key, if that is a ranking
    line_holds: dict[str, Function]  # (line, combatant) -> whether the condition of a block's line of turns holds
    fill: dict[Level, Function]  # takes no fight: (record, values) puts a value in each of its slots
    run_whenevers: Function  # () runs every `whenever` that has become true
    update_dependents: Function  # (None) brings every value within its bounds
    record_readings: Function  # (combatants)
    retire: Function  # (combatant)
    revive: Function  # (combatant)
    on_join: Function  # (combatant)
    close_tallies: Function  # () for when a fight is over, however it ended

    def __post_init__(self) -> None:
        self.limits = self.ruleset.limits
        self.position_names = {function: name for name, function in self.positions.items()}
        self.secrets = {each.name: each for each in self.ruleset.fields.values() if each.known_to}
        self.status_numbers = {key: number for number, key in enumerate(self.ruleset.statuses)}
        self.arrival_slots = [slot for each in self.ruleset.fields.values() if (slot := self.layout.arrival(each))]

    def new_combatant(self, values: Sequence[object] = ()) -> Combatant:
        """One with these values in its slots, or else blanks."""
        who = self.layout.combatant()
        self.fill["combatant"](who, values or self.layout.blanks["combatant"])
        return who

    def read(self, fight: object, term: Term, bindings: Mapping[Variable, object]) -> Any:
        """The present value of any term of the ruleset, with these values for its variables."""
        return self.reader(term, tuple(bindings))(fight, *bindings.values())
