"""Statuses and effects: coming, stacking, lasting and going."""

import math
from dataclasses import replace

from model.plain.expressions import plain
from model.plain.hooks import belongs, fits, is_mine, noun_of
from model.plain.state import Copy, Happening, Timer
from turnwright_dsl.syntax import nodes as n

ANYONE = object()


class Statuses:
    def policy(self, rule):
        key = next((each.policy.key for each in rule.all(n.Stacking)), "newest")
        return self.options.get(key, key)

    def copies(self, who, rule):
        return [copy for copy in self.state.held if copy.bearer is who and copy.rule is rule]

    def acting(self, who, rule):
        """The copies that act."""
        copies = self.copies(who, rule)
        if copies and self.policy(rule) == "strongest":
            return [max(copies[::-1], key=lambda copy: self.state.values[copy, rule.parameters[0].name.key])]
        return copies if self.policy(rule) == "stack" else copies[-1:]

    def status_event(self, copy, edge):
        self.announce(Happening(copy.rule.names, edge, copy.bearer, copy))

    def timer(self, duration, at, bearer):
        if isinstance(duration, n.ForLength):
            scope, count = self.scope_named(duration.length.scope.key), self.value(duration.length.count, at)
            return Timer(
                scope, "ends", bearer if scope == "turn" else ANYONE, count, self.in_progress() if duration.next else ()
            )
        event = duration.event
        whose = at.me if is_mine(event) else self.whose(event, at) if event.whose else ANYONE
        count = self.value(duration.times, at) if duration.times else 1
        return Timer(noun_of(event, at), event.edge, whose, count, self.in_progress() if event.next else ())

    def in_progress(self):
        turns = [turn for turn in (self.turn, *self.postponed.values()) if turn and turn.has_started]
        return (*self.scopes, *self.running, *turns)

    def scope_named(self, key):
        """`rounds` is `round`, and an option may stand for a scope."""
        key = self.options.get(key, key)
        return next(each for each in (key, key[:-1], key[:-2], key[:-3] + "y") if each in {*self.book.scopes, "turn"})

    def apply(self, rule, bearer, source, values, duration=None, at=None):
        given = [self.timer(duration, at, bearer)] if duration else []
        if not self.is_in_time(bearer, given):
            return
        copy = Copy(rule, bearer, source or bearer)
        for index, parameter in enumerate(rule.parameters):
            self.state.values[copy, parameter.name.key] = values[index] if index < len(values) else None
        for key, stat in rule.own(n.Field).items():
            self.state.values[copy, key] = self.own_start(stat, copy)
        self.state.open.add(copy)
        self.status_event(copy, "comes up")
        if copy not in self.state.open or bearer in self.state.gone:
            return
        self.state.open.discard(copy)
        if rule.keyword == "effect":
            self.running.append(copy)
            self.tell_applied(copy, known_to=plain(self.knowers_of_what_runs(copy.source)))
            self.nested(rule.all(n.Do)[0].steps, self.inside(copy))
            self.running.pop()
            self.status_event(copy, "is applied")
            return
        timers = given or [self.timer(each.duration, self.inside(copy), bearer) for each in rule.all(n.Lasts)]
        self.arrive(copy, [timers] if timers else [])

    def is_in_time(self, bearer, timers):
        gone = self.state.gone
        return bearer not in gone and all(timer.left > 0 and timer.whose not in [None, *gone] for timer in timers)

    def own_start(self, stat, thing):
        starts = next(each.value for each in stat.attributes if getattr(each, "keyword", "") == "starts")
        return self.value(starts, self.inside(thing))

    def tell_applied(self, copy, known_to=None):
        rule = copy.rule
        values = {each.name.text: plain(self.state.values[copy, each.name.key]) for each in rule.parameters}
        about = {"who": copy.bearer.name, "status": rule.name, "values": values, "source": copy.source.name}
        self.tell("apply", **about, effect=rule.keyword == "effect", known_to=known_to)

    def arrive(self, copy, durations):
        if not self.is_in_time(copy.bearer, durations[0] if durations else []):
            return
        if self.moment:
            self.moment.note_arrival(copy)
        earlier, policy = self.copies(copy.bearer, copy.rule), self.policy(copy.rule)
        if earlier and policy in ("ignore", "extend"):
            if policy == "extend" and self.moment and not self.moment.is_own(earlier[0]):
                self.moment.extensions.append((copy, durations))
            elif policy == "extend":
                self.state.timers[earlier[0]] = extended(self.state.timers[earlier[0]], durations)
            return
        replaced = [old for old in earlier if policy == "refresh" and self.take_away(old)]
        self.state.held.append(copy)
        self.state.timers[copy] = durations
        self.tell_applied(copy)
        self.catch_up()
        for old in replaced:
            self.status_event(old, "is removed")
        if copy.bearer not in self.state.gone:
            self.status_event(copy, "is applied")

    def take_away(self, copy):
        """Gives whether it was announced, which it is only for the first of those who act together."""
        self.state.held.remove(copy)
        if self.moment and not self.moment.note_removal(copy):
            return False
        self.tell("remove", who=copy.bearer.name, status=copy.rule.name, left=len(self.copies(copy.bearer, copy.rule)))
        return True

    def remove_all(self, copies):
        for copy in copies:
            if copy in self.state.held:
                announced = self.take_away(copy)
                self.catch_up()
                if announced:
                    self.status_event(copy, "is removed")

    def in_order(self, copies):
        rules = list(self.book.statuses.values())
        return sorted(copies, key=lambda copy: (rules.index(copy.rule), self.everyone.index(copy.bearer)))

    def count_down(self, happening, counts=lambda copy, timer: True):
        """Counts a happening towards every duration, and gives the copies whose time it runs out."""

        def is_counted(copy, timer):
            is_its_event = fits(happening, timer.noun, timer.edge) and happening.subject not in timer.skipped
            return is_its_event and (timer.whose is ANYONE or belongs(happening, timer.whose)) and counts(copy, timer)

        return self.shorten(self.present() + self.owners(happening), is_counted, 1)

    def shorten(self, bearers, is_counted, by):
        ended = []
        for copy in self.state.held:
            if copy.bearer in bearers and self.state.timers[copy]:
                old, *later = self.state.timers[copy]
                new = [replace(each, left=max(0, each.left - by)) if is_counted(copy, each) else each for each in old]
                self.state.timers[copy] = [new, *later]
                ended += [copy] if any(is_counted(copy, each) and not each.left for each in new) else []
        return self.in_order(ended)

    def is_over(self, copy):
        """Whether a copy's time is up. If it was extended, the next duration starts instead."""
        running, *later = self.state.timers[copy] or [[]]
        if copy not in self.state.held or all(timer.left > 0 for timer in running):
            return False
        if self.moment and self.policy(copy.rule) == "extend" and (later or not self.moment.is_own(copy)):
            return False
        later = [timers for timers in later if all(timer.whose not in self.state.gone for timer in timers)]
        self.state.timers[copy] = later or [running]
        return not later

    def expire(self, copies):
        self.remove_all(filter(self.is_over, copies))

    def end_durations_on(self, leaver):
        """A duration that waits for an event of someone who has left runs out."""
        self.expire(self.shorten(self.present(), lambda _, timer: timer.whose is leaver, math.inf))

    def can_forbid(self, rule):
        moved = {rule.key, *(each.modified.name.key for each in rule.all(n.Modify))}
        return {
            name.key
            for forbid, status in self.book.clauses(n.Forbid)
            if status is rule or (forbid.condition and moved & set(self.book.made_from(forbid.condition)))
            for name in forbid.names
        }

    def lose_turn(self, turn):
        """Counts a forbidden turn for the statuses that can forbid it."""

        def counts(copy, timer):
            banned = self.can_forbid(copy.rule)
            names = set(self.book.turns) if timer.noun == "turn" else {str(timer.noun).removesuffix(" turn")}
            return copy.bearer is turn.actor is timer.whose and ("turns" in banned or names <= banned)

        edges = ("comes up", "starts", "ends")
        ended = [copy for edge in edges for copy in self.count_down(self.turn_happening(turn, edge), counts)]
        self.expire(self.in_order(ended))

    def bans(self, who, names):
        forbids = self.in_force(n.Forbid, who, lambda forbid: any(name.key in names for name in forbid.names))
        return [(forbid, at) for forbid, at in forbids if self.holds(forbid.condition, at)]


def combined(before, first, second):
    """A copy's durations after two who acted together have each counted, or added to, those from `before`."""
    if not (first and second):
        return []
    each = zip(before[0], first[0], second[0], strict=True)
    running = [replace(old, left=one.left + other.left - old.left) for old, one, other in each]
    return [running, *max(first[1:], second[1:], key=len)]


def extended(durations, more):
    """Durations in the same unit add up, and another starts when the first runs out."""
    if not durations or not more:
        return []

    def unit(timer):
        return timer.noun, timer.edge, timer.whose

    added = {unit(timer): timer.left for timer in more[0]}
    if len(durations) == 1 and added.keys() == {*map(unit, durations[0])}:
        longer = [[replace(timer, left=timer.left + added[unit(timer)]) for timer in durations[0]]]
    else:
        longer = [*durations, [replace(timer, skipped=()) for timer in more[0]]]
    return extended(longer, more[1:]) if more[1:] else longer
