"""Who may know of a value, an action or an event. A list of combatants, or None for everyone."""

from model.plain.expressions import listed, plain
from model.plain.paying import pool_in_parts
from model.plain.rulebook import inside
from model.plain.state import Deed
from turnwright_dsl.syntax import nodes as n

WRITES = n.Set | n.Add | n.Subtract | n.Reset | n.Pay | n.PayFor | n.Remove | n.Summon


def narrowest(words):
    return next((word for word in ("gm", "me", "group", "side") if word in words), None)


class Secrets:
    def audience(self, word, holder):
        circle = None if word in (None, "gm") else getattr(holder, word, holder)
        return word and [each for each in self.everyone if each.is_in(circle)]

    def knowers(self, secret):
        """Of a place or a deed."""
        if secret in self.state.revealed:
            return None
        if isinstance(secret, Deed):
            return self.audience(
                next((each.audience.key for each in secret.rule.all(n.KnownTo)[::-1]), None), secret.actor
            )
        return self.audience(self.book.fields[secret[1]].known_to, secret[0])

    def secrets_named(self, node, at):
        if self.field_named(node):
            return self.places_aimed_at(node, at)
        return listed(self.value(node, at))

    def knows(self, who, node, at):
        audiences = [self.knowers(secret) for secret in self.secrets_named(node, at)]
        return bool(audiences) and all(each is None or who in each for each in audiences)

    def reveal(self, node, at):
        for secret in self.secrets_named(node, at):
            if self.knowers(secret) is None:
                continue
            self.state.revealed.add(secret)
            if isinstance(secret, Deed):
                self.tell("reveal_action", **self.about(secret), arguments=self.arguments(secret), id=secret.id)
            else:
                field, value = self.book.fields[secret[1]], plain(self.state.values[secret])
                self.tell("reveal_value", who=plain(secret[0]), field=field.name, value=value)

    def hide_again(self, place):
        self.state.revealed.discard(place)
        if self.moment:
            self.moment.writers[place].add(self.moment.who)

    def secrets_of(self, people):
        fields = [field for field in self.book.fields.values() if field.shown and field.per == "combatant"]
        fields = [field for field in fields if field.known_to]

        def sheet(who):
            audiences = {field.name: self.knowers((who, field.key)) for field in fields}
            return {name: plain(knowers) for name, knowers in audiences.items() if knowers is not None}

        return {who.name: sheet(who) for who in people} if fields else None

    def secrets_written(self, step, in_effect=False):
        """The `known to` word of each secret that a step writes, with the part of the step that goes into it."""
        if isinstance(step, n.PayFor):
            named = {name.key for name in inside(step, n.Name)}
            rules = [rule for rule in self.book.actions.values() if in_effect or rule.names & named]
            pools = filter(None, map(pool_in_parts, rules))
            return [(word, None) for pool in pools if (word := self.book.fields[pool].known_to)]
        if isinstance(step, n.Apply):
            reached = self.book.steps_reached(step, WRITES)
            return [(word, step) for each in reached for word, _ in self.secrets_written(each, in_effect=True)]
        if isinstance(step, n.Summon):
            parts = [(each.name, each.value) for each in step.assignments or ()]
        else:
            place = step.place if not isinstance(step, n.Remove) else step.status
            if isinstance(step, n.Remove) and step.bearer and not self.is_status(step.status):
                place = step.bearer
            parts = [(place.arguments[0] if isinstance(place, n.Call) else place, step)]
        fields = [(self.field_named(name), part) for name, part in parts]
        return [(field.known_to, part) for field, part in fields if field and field.known_to]

    def knowers_of_what_runs(self, maker):
        """The innermost effect that can write a secret decides, unless an action is further in."""
        for thing in reversed(self.running):
            if isinstance(thing, Deed):
                return self.knowers(thing)
            steps = self.book.steps_reached(thing.rule.all(n.Do)[0], WRITES)
            if words := [word for step in steps for word, _ in self.secrets_written(step, in_effect=True)]:
                return self.audience(narrowest(words), maker)
        return None

    def tell_note(self, text, about=None):
        self.tell("note", text=text, known_to=plain(self.knowers(about) if about else self.knowers_of_what_runs(None)))

    def tell_made(self, event, maker, node, drawn_from=None, **fields):
        """A roll, a draw or an answer."""
        words = self.feeding.get(node) or [drawn_from and self.book.fields[drawn_from[1]].known_to]
        knowers = self.audience(narrowest(words), maker) if any(words) else self.knowers_of_what_runs(maker)
        if event == "answer" and knowers is not None:
            knowers = [each for each in self.everyone if each in knowers or each is maker]
        self.tell(event, actor=plain(maker) or "gm", **fields, known_to=plain(knowers))

    def find_what_feeds_secrets(self):
        """For each node whose outcome goes into secret values, or decides whether it does, their `known to` words."""
        feeding = {}

        def feed(part, word, body):
            for node in inside(part, n.Node) if part else ():
                if word not in feeding.setdefault(node, set()):
                    feeding[node].add(word)
                    for step in inside(body, n.Let | n.Ask) if isinstance(node, n.Name) else ():
                        if step.name.key == node.key:
                            feed(step, word, body)

        for field in self.book.fields.values():
            if field.known_to and field.starts:
                feed(field.starts, field.known_to, field.starts)
        for body in self.book.items:
            for step in inside(body, WRITES | n.Apply):
                for word, part in self.secrets_written(step):
                    feed(part, word, body)
                    for outer in inside(body, n.Branch | n.While | n.ForEach):
                        if step in inside(outer, WRITES | n.Apply):
                            feed(outer.items if isinstance(outer, n.ForEach) else outer.condition, word, body)
        return feeding
