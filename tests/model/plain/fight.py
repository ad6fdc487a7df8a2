"""A whole fight: from an encounter to a list of events, each a plain mapping."""

import re
from collections import Counter
from fractions import Fraction
from itertools import count

from model.plain.actions import Actions
from model.plain.expressions import WORDS, Expressions, equal, plain
from model.plain.flow import Flow
from model.plain.hooks import Hooks
from model.plain.joining import Joining
from model.plain.luck import Luck
from model.plain.paying import Paying
from model.plain.rulebook import inside, only, text_of
from model.plain.secrets import Secrets
from model.plain.state import Context, Failure, Happening, Over, State
from model.plain.statuses import Statuses
from model.plain.steps import Steps
from model.plain.together import Together
from model.plain.turns import Turns
from model.plain.values import Values
from turnwright.engine.state.randomness import Randomness
from turnwright_dsl.syntax import nodes as n

MOST_EVENTS, MOST_HELD = 20_000, 1500


class Fight(
    Expressions, Luck, Values, Hooks, Statuses, Paying, Actions, Steps, Joining, Secrets, Flow, Turns, Together
):
    def __init__(self, book, encounter, seed, limits):
        self.book, self.encounter, self.seed, self.limits = book, encounter, seed, limits
        self.randomness, self.now = Randomness(seed), count(1).__next__
        self.state, self.events = State(), []
        self.everyone, self.parties = [], {"side": [], "group": []}
        self.stop_after = {key.casefold(): number for key, number in encounter.get("stop_after", {}).items()}
        self.options = {key: self.typed(text_of(option.choices[0])) for key, option in book.options.items()}
        self.options |= {each.name.key: self.typed(text_of(each.value)) for each in only(n.Setting, book.items)}
        self.options |= {key.casefold(): self.typed(value) for key, value in encounter.get("options", {}).items()}

        events = [event for item in book.items for event in inside(item, n.Event)]
        self.heard = {event.noun.key for event in events if event.edge == "changes"}
        self.watched = [field for field in book.fields.values() if field.key in self.heard]
        self.bound_order = [field for field in book.in_order(lambda field: field.bounds) if field.bounds]
        self.reset_order = book.in_order(
            lambda field: [field.resets and field.starts, *field.bounds], first=lambda field: field.resets
        )
        piles = {field.key for field in book.fields.values() if field.is_pile}
        self.made_from_piles = [
            field for field in self.bound_order if any(piles & set(book.made_from(each)) for each in field.bounds)
        ]
        self.starting, self.just_started, self.uncut = [], [], set()
        self.feeding = self.find_what_feeds_secrets()

        # Where the flow has got to. Those who act together share all of this.
        self.scopes, self.turn, self.moment, self.given_turns = [], None, None, []
        self.times_started, self.roll_offs, self.truths = Counter(), {}, {}
        self.on_clock, self.clock_values = {}, {}
        self.used, self.choices, self.postponed = set(), {}, {}
        self.running = []  # the actions and effects, one inside another
        self.cancelled = set()
        self.winners = None  # Those that `finish` has named, from when some act together until all is put together.
        self.depth = self.turns_taken = self.entries_taken = self.idle_rounds = self.last_id = 0

    def present(self):
        return [each for each in self.everyone if each not in self.state.gone]

    def parties_left(self, sort):
        return [party for party in self.parties[sort] if any(each.is_in(party) for each in self.present())]

    def named(self, name):
        known = self.everyone + self.parties["side"] + self.parties["group"]
        return next((each for each in known if equal(each, name)), None)

    def typed(self, written):
        """A value from an encounter or an option."""
        if isinstance(written, list):
            return [self.typed(each) for each in written]
        if re.fullmatch(r"-?\d+([./]\d+)?", str(written)):
            number = Fraction(str(written))
            return int(number) if number.denominator == 1 else number
        if not isinstance(written, str):
            return written
        return WORDS[written] if written in WORDS else self.named(written) or written

    def tell(self, event, **fields):
        if len(self.events) > MOST_EVENTS or len(self.state.held) + len(self.state.waiting) > MOST_HELD:
            raise Failure("the fight has outgrown the model")
        clock = {self.book.scopes[scope.name].name.text: plain(scope.value) for scope in self.scopes}
        self.events.append({"event": event, "clock": clock | self.on_clock, **fields})

    def sheet(self, who):
        fields = [field for field in self.book.fields.values() if field.shown and field.per == "combatant"]
        return {field.name: plain(self.state.values[who, field.key]) for field in fields}

    def play(self):
        """Raises `Failure` if a rule cannot be carried out. The events until then are in `events`."""
        try:
            self.set_up()
            self.edge(Happening(frozenset(["fight"]), "starts"))
            self.flow(self.book.flow, Context())
            self.finish(None)
        except Over as over:
            rules = self.book.statuses.values()
            held = {who: [rule.name for rule in rules if self.copies(who, rule)] for who in self.everyone}
            sheets = {who.name: self.sheet(who) | {"statuses": held[who]} for who in self.everyone}
            about = {"combatants": sheets, "standing": plain(self.present()), "secrets": self.secrets_of(self.everyone)}
            self.tell("end", winner=plain(over.winner), outcome=over.outcome, **about)

    def with_durations(self, who, rule):
        return [(copy, self.state.timers[copy]) for copy in self.copies(who, rule)]

    def set_up(self):
        entries = {}
        for entry in self.encounter["combatants"]:
            crowd = entry.get("count", 1)
            for name in [f"{entry['name']} {number + 1}" for number in range(crowd)] if crowd > 1 else [entry["name"]]:
                who = self.enlist(name, entry.get("side"), entry.get("group"), entry.get("tactics", "default"))
                entries[who] = entry
        stats = [(who, *stat) for who, entry in entries.items() for stat in entry.get("stats", {}).items()]
        given = {self.place(who, name.casefold()): self.typed(value) for who, name, value in stats}
        self.uncut, self.state.given = set(given), set(given)
        self.start_values(given)
        self.changes()
        self.tell(
            "start",
            title=self.encounter.get("title", self.book.title),
            rules=self.book.title if "title" in self.encounter else None,
            seed=self.seed,
            sides={who.name: who.side.name for who in self.everyone},
            combatants={who.name: self.sheet(who) for who in self.everyone},
            pools=[field.name for field in self.book.fields.values() if field.keyword == "pool" and field.shown],
            groups={who.name: who.group.name for who in self.everyone} if self.book.speaks_of_groups else None,
            secrets=self.secrets_of(self.everyone),
        )
        for who, entry in entries.items():
            for name, *values in map(str.split, entry.get("statuses", ())):
                rule = self.book.statuses[name.casefold()]
                before = self.with_durations(who, rule)
                self.apply(rule, who, who, self.typed(values))
                if rule.keyword == "status" and self.with_durations(who, rule) == before:
                    outcome = f"'s `{rule.name}` as it was" if before else f" without `{rule.name}`"
                    self.tell("note", text=f"the rules leave {who.name}{outcome}")
        self.uncut = set()
        for place, value in given.items():
            if self.bounded(place, value) != value:
                raise Failure(f"the given {place[1]} is out of bounds")
