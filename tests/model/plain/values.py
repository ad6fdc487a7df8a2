"""Stats and pools: how they start, what modifiers and bounds make of them, and what a change sets off."""

from fractions import Fraction

from model.plain.expressions import arithmetic, plain
from model.plain.state import Combatant, Context, Copy, Deed, Failure, Happening, Party
from turnwright_dsl.syntax import nodes as n


class Values:
    def place(self, owner, key):
        match self.book.fields[key].per:
            case "fight":
                return None, key
            case "side" | "group" as sort:
                return getattr(owner, sort, owner), key
        return owner, key

    def all_places(self, field):
        """Those of the fallen are left out, since nothing but a step aimed at them moves them."""
        if field.per in self.parties:
            return [(party, field.key) for party in self.parties_left(field.per)]
        return [(holder, field.key) for holder in ([None] if field.per == "fight" else self.present())]

    def context_of(self, holder):
        return Context(party=holder) if isinstance(holder, Party) else Context(holder)

    def in_force(self, sort, who, matters):
        """Each `modify` or `forbid` that matters and bears on someone, in the order written, with its context."""
        for clause, status in self.book.clauses(sort):
            if matters(clause):
                contexts = map(self.inside, self.acting(who, status)) if status else [Context(who)]
                yield from ((clause, at) for at in contexts)

    def modified(self, value, who, aims_here, deed=None):
        amounts = {"by": [], "times": [], "to": []}
        for modify, at in self.in_force(
            n.Modify, who, lambda each: aims_here(each.modified) and not self.circles(each)
        ):
            at = at.naming(**{(modify.modified.cost_of or modify.modified.name).key: deed}) if deed else at
            if self.holds(modify.condition, at):
                amounts[modify.how].append(self.value(modify.value, at))
        for amount in amounts["by"]:
            value = arithmetic(value, "+", amount)
        for amount in amounts["times"]:
            value = arithmetic(value, "*", amount)
        return amounts["to"][-1] if amounts["to"] else value

    def circles(self, node):
        """Whether a modifier or a bound is made from a stat whose start is being worked out."""
        return any(key in self.book.made_from(node, "top level") for key in self.starting)

    def bounded(self, place, value, may_rise=True):
        field, at = self.book.fields[place[1]], self.context_of(place[0])
        for bound, tighter in ((may_rise and field.max, min), (field.min, max)):
            if bound and value is not None and not self.circles(bound):
                limit = self.value(bound, at)
                value = value if limit is None else tighter(value, limit)
        return value

    def read(self, place):
        holder, key = place
        field, stored = self.book.fields[key], self.state.values[place]
        if place in self.just_started and place not in self.uncut:
            stored = self.bounded(place, stored)
        if not self.book.modifiers_of(key):
            return stored
        who = holder if isinstance(holder, Combatant) else None
        value = self.modified(stored, who, lambda aim: aim.name.key == key and not aim.cost_of)
        if isinstance(value, Fraction) and not field.is_exact:
            value = self.rounded(value, field.rounded)
        return self.bounded(place, value)

    def start_of(self, place):
        return self.value(self.book.fields[place[1]].starts, self.context_of(place[0]))

    def start_values(self, given):
        """Starts every value that has not started yet."""
        started = self.just_started = []
        for field in self.book.starting_order():
            for place in [place for place in self.all_places(field) if place not in self.state.values]:
                self.starting = [field.key]
                if place not in given and not field.starts:
                    raise Failure(f"{field.name} must be given")
                self.state.values[place] = given[place] if place in given else self.start_of(place)
                started.append(place)
        self.starting, self.just_started = [], []
        for field in self.bound_order:
            for place in [place for place in started if place[1] == field.key and place not in self.uncut]:
                self.state.values[place] = self.bounded(place, self.state.values[place])

    def write(self, place, wanted, cause):
        """Stores a value and announces it. Nothing follows from it until `catch_up`."""
        if isinstance(wanted, list):
            if len(wanted) > self.limits.list_size:
                raise Failure("a list without end")
            wanted = self.without_the_fallen(wanted)
        if place[0] in self.state.gone and place in self.state.seen:
            self.state.seen[place] = self.read(place)
        old, new = (
            self.state.values[place],
            wanted if isinstance(place[0], Deed | Copy) else self.bounded(place, wanted, cause != "cost"),
        )
        self.state.values[place] = new
        self.hide_again(place)
        if self.moment and getattr(self.book.fields.get(place[1]), "is_pile", False):
            self.moment.share(place, new)
        elif self.moment:
            self.moment.note_change(place, old, new if cause == "limit" else wanted, new, cause)
        if cause != "limit":
            self.state.arrivals[place] = self.now()
        if new != old:
            self.state.given.discard(place)
            self.tell_change(place, old, cause)

    def tell_change(self, place, old, cause):
        (holder, key), values = place, {"old": plain(old), "new": plain(self.state.values[place])}
        if isinstance(holder, Deed | Copy):
            name = {each.name.key: each.name.text for each in holder.rule.parameters}.get(key)
            if holder in self.state.held and name:
                self.tell("status_change", who=holder.bearer.name, status=holder.rule.name, field=name, **values)
        elif self.book.fields[key].shown:
            about = {"who": plain(holder), "field": self.book.fields[key].name}
            self.tell("change", **about, **values, cause=cause, known_to=plain(self.knowers(place)))

    def store(self, place, value, cause):
        self.write(place, value, cause)
        self.catch_up(place)

    def reset(self, place, cause="reset"):
        if self.moment:
            self.moment.note_set(place)
        self.store(place, self.start_of(place), cause)

    def cut(self, only=None):
        """Brings every value within its bounds, and gives the places that this changed."""
        cut = []
        for field in self.bound_order if only is None else only:
            for place in self.all_places(field):
                stored = self.state.values[place]
                if place not in self.uncut and self.bounded(place, stored) != stored:
                    self.write(place, stored, "limit")
                    cut.append(place)
        return cut

    def changes(self, own=None):
        """The watched places that read otherwise than when last looked at, with what they read then."""
        changed = {}
        places = [place for field in self.watched for place in self.all_places(field)]
        for place in places + [own] * (own in self.state.seen and own not in places):
            value = self.read(place)
            if self.state.seen.get(place, value) != value:
                changed[place] = self.state.seen[place]
            self.state.seen[place] = value
        return changed

    def catch_up(self, own=None, only=None):
        """Bounds cut, and then the `changes` hooks run: of the cut, of what modifiers moved, and of `own`."""
        if self.starting:
            return
        cut, changed = self.cut(only=only), self.changes(own)
        cut = [place for place in cut if not self.book.modifiers_of(place[1])]
        for place in sorted(changed, key=lambda each: (each == own, cut.index(each) if each in cut else len(cut))):
            self.announce(Happening(frozenset([place[1]]), "changes", place[0], previous=changed[place]))
