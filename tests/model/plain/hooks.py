"""What an event sets off: durations, resets and hooks. And `whenever`."""

from model.plain.rulebook import only
from model.plain.state import Combatant, Context, Copy, Deed, Failure
from turnwright_dsl.syntax import nodes as n

DEEPEST = 50
EDGES = {"join": "joins", "leave": "leaves"}


def noun_of(event, at):
    """The word that an event must answer to, or the very action or status."""
    if event.noun.key == "this":
        return at.this
    return f"{event.noun.key} turn" if event.turn else event.noun.key


def is_mine(event):
    return isinstance(event.whose, n.Mine) or event.noun.key == "i"


def fits(happening, noun, edge):
    return happening.edge == EDGES.get(edge, edge) and (
        noun in happening.names or noun is happening.subject is not None
    )


def belongs(happening, who):
    owner = happening.owner
    return who is not None and (owner in (who, None) or (isinstance(who, Combatant) and who.is_in(owner)))


class Hooks:
    def announce(self, happening):
        ended = self.count_down(happening)
        if happening.edge == "starts":
            self.expire(ended)
        self.run_resets(happening)
        for rule in self.book.actions.values():
            for hook in rule.all(n.Hook):
                is_own = hook.trigger.event.noun.key == "this"
                for deed in [happening.subject] if is_own else list(self.state.waiting):
                    if getattr(deed, "rule", None) is rule and (is_own or deed in self.state.waiting):
                        self.run_hook(hook, happening, self.inside(deed))
        for rule in self.book.statuses.values():
            for hook in rule.all(n.Hook):
                self.run_status_hook(rule, hook, happening)
        for hook in self.book.hooks:
            for who in self.owners(happening) if is_mine(hook.trigger.event) else [None]:
                self.run_hook(hook, happening, Context(who))
        self.expire(ended)

    def is_heard(self, happening):
        """Someone who has left is heard from only as they leave."""
        return happening.owner not in self.state.gone or happening.edge == "leaves"

    def owners(self, happening):
        if isinstance(happening.owner, Combatant):
            return [happening.owner] if self.is_heard(happening) else []
        return [each for each in self.present() if belongs(happening, each)]

    def run_status_hook(self, rule, hook, happening):
        if hook.trigger.event.noun.key == "this":
            if isinstance(happening.subject, Copy) and happening.subject.rule is rule:
                self.run_hook(hook, happening, self.inside(happening.subject))
            return
        if not fits(happening, noun_of(hook.trigger.event, None), hook.trigger.event.edge):
            return
        bearers = self.owners(happening) if is_mine(hook.trigger.event) else self.present()
        for copy in [copy for who in bearers for copy in self.state.held if copy in self.acting(who, rule)]:
            if copy in self.state.held and (copy.bearer not in self.state.gone or happening.edge == "leaves"):
                self.run_hook(hook, happening, self.inside(copy))

    def triggered(self, trigger, happening, at):
        """The context for a hook's steps, if the happening is the one that it waits for."""
        event = trigger.event
        if not fits(happening, noun_of(event, at), event.edge):
            return None
        if is_mine(event) and not belongs(happening, at.me or at.party):
            return None
        if isinstance(event.whose, n.Expr) and not belongs(happening, self.whose(event, at)):
            return None
        if isinstance(happening.owner, Combatant):
            at = at.naming(combatant=happening.owner)
        if isinstance(happening.subject, Deed | Copy) and event.noun.key != "this":
            at = at.naming(**{event.noun.key: happening.subject})
        if isinstance(happening.subject, Deed):
            at = at.naming(**{"the action": happening.subject, "the stage": happening.edge})
        if happening.edge == "changes":
            at = at.naming(previous=happening.previous, cause=self.innermost_deed())
        return at if self.holds(trigger.condition, at) else None

    def whose(self, event, at):
        who = self.value(event.whose, at)
        return self.named(who) if isinstance(who, str) else who

    def run_hook(self, hook, happening, at):
        if at := self.triggered(hook.trigger, happening, at):
            self.nested(hook.steps, at)

    def nested(self, steps, at):
        self.depth += 1
        if self.depth > DEEPEST:
            raise Failure("hooks set one another off without end")
        self.run(steps, at)
        self.depth -= 1

    def run_resets(self, happening):
        for field in self.reset_order:
            for trigger in field.resets:
                of_groups = [(party, field.key) for party in self.parties["group"] if field.per == "group"]
                for place in of_groups or self.all_places(field):
                    holder = place[0]
                    at = self.context_of(holder)
                    if is_mine(trigger.event) and not isinstance(holder, Combatant):
                        mine = [each for each in self.owners(happening) if holder is None or each.is_in(holder)]
                        at = Context(mine[0]) if mine else None
                    if not at or holder in self.state.gone or not self.triggered(trigger, happening, at):
                        continue
                    if happening.edge == "starts" and place in self.state.given:
                        self.state.given.discard(place)
                    else:
                        self.reset(place)

    def look(self):
        """Runs each `whenever` that has turned from no to yes, until none has."""
        if self.winners is not None or only(Deed, self.running):
            return
        rules = self.book.whenevers
        personal = [rule for rule in rules if self.book.is_personal(rule.condition)]
        for _ in range(1000):
            ran = [self.watch(rule, each) for rule, each in self.watching_within()]
            ran += [self.watch(rule, who) for rule in personal for who in self.present()]
            if not any(ran) and not any(self.watch(rule, None) for rule in rules if rule not in personal):
                self.cut_short()
                return
        raise Failure("`whenever` rules set one another off without end")

    def watching_within(self):
        """Each `whenever` of an action or a status, with each use or copy that it watches when its place comes."""
        for rule in [*self.book.actions.values(), *self.book.statuses.values()]:
            for whenever in rule.all(n.Whenever):
                for who in self.present() if rule.keyword == "status" else [None]:
                    uses = [each for each in self.uses_of(rule) if who is None or each.bearer is who]
                    yield from ((whenever, each) for each in uses if each in self.uses_of(rule))

    def uses_of(self, rule):
        if rule.keyword == "status":
            return [copy for who in self.present() for copy in self.acting(who, rule)]
        return [deed for deed in self.state.waiting if deed.rule is rule]

    def watch(self, rule, subject):
        if subject in self.state.gone:
            return False
        at = self.inside(subject) if isinstance(subject, Deed | Copy) else Context(subject)
        before, self.truths[rule, subject] = self.truths.get((rule, subject)), self.holds(rule.condition, at)
        if before or not self.truths[rule, subject]:
            return False
        self.nested(rule.steps, at)
        return True
