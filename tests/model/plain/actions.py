"""Actions and reactions: what is legal, what tactics choose, and an action's stages."""

from itertools import cycle

from model.plain.expressions import listed, plain, position
from model.plain.paying import pool_in_parts
from model.plain.rulebook import only
from model.plain.state import Combatant, Context, Deed, Failure, Happening, Taken
from turnwright_dsl.syntax import nodes as n

NUMBERS_TRIED = 200


class Actions:
    def deed(self, rule, actor, values, answers):
        deed = Deed(rule, actor, answers)
        for index, parameter in enumerate(rule.parameters):
            self.state.values[deed, parameter.name.key] = values[index] if index < len(values) else None
        return deed

    def domain(self, domain, at):
        """The values allowed, as a list or a range."""
        if isinstance(domain, n.Among):
            return listed(self.value(domain.items, at))
        low = self.value(domain.low, at) if domain else -(10**12)
        return range(low, (self.value(domain.high, at) if domain and domain.high else 10**12) + 1)

    def arguments_fit(self, deed):
        for parameter in deed.rule.parameters:
            place = deed, parameter.name.key
            if self.state.values[place] is None:
                if not parameter.optional:
                    return False
                continue
            self.state.values[place] = found(self.state.values[place], self.domain(parameter.domain, self.inside(deed)))
            if self.state.values[place] is None:
                return False
        return True

    def is_legal(self, deed, free=False):
        rule, at = deed.rule, self.inside(deed)
        if deed.actor in self.state.gone or any(self.bans(deed.actor, {*rule.names, "actions", f"{rule.keyword}s"})):
            return False
        if not self.arguments_fit(deed) or not all(self.holds(each.condition, at) for each in rule.all(n.Requires)):
            return False
        taken = self.state.taken + (self.moment.taken if self.moment else [])
        for owner, limit in rule.clauses:
            if isinstance(limit, n.Limit):
                uses = sum(owner in each.names for each in self.since(limit.scope.key, [deed.actor], taken))
                if uses >= self.value(limit.most, at):
                    return False
        return self.can_pay(deed, self.costs(deed, free))

    def every_deed(self, rule, actor, answers, values=()):
        """An action with each choice of arguments in turn."""
        deed = self.deed(rule, actor, values, answers)
        if len(values) == len(rule.parameters):
            yield deed
            return
        parameter = rule.parameters[len(values)]
        choices = self.domain(parameter.domain, self.inside(deed)) if parameter.domain else range(NUMBERS_TRIED)
        for value in [None] * bool(parameter.optional) + list(choices[:NUMBERS_TRIED]):
            yield from self.every_deed(rule, actor, answers, (*values, value))

    def tried(self, who, rules, answers=None, free=False):
        """The first legal `try` of someone's tactics."""
        for line in only(n.Try, self.book.tactics_lines(who.tactics)):
            rule = self.book.actions[line.name.key]
            at = Context(who, names={rule.trigger: answers} if rule.trigger else {})
            if rule in rules and self.holds(line.condition, at):
                deed = self.deed(rule, who, [self.value(each, at) for each in line.arguments or ()], answers)
                if self.is_legal(deed, free):
                    return deed
        return None

    def answer(self, asked, question, choices, meaning=lambda answer: answer):
        """What tactics answer. A party answers through its first member, and the referee for the unknown or gone."""
        if len(choices) == 1:
            return meaning(choices[0])
        who = next((each for each in self.present() if each.is_in(asked)), None)
        answer = choices[0]
        for line in only(n.Answer, self.book.tactics_lines(who.tactics if who else "default")):
            parts = [part for part in (line.value, line.condition) if part]
            if line.name.key != question.key or (not who and any(map(self.book.is_personal, parts))):
                continue
            if len(choices) > self.limits.steps:
                raise Failure("too many choices to look through")
            at = Context(who, names={"choices": list(choices)})
            if self.holds(line.condition, at) and (fitting := found(self.value(line.value, at), choices)) is not None:
                answer = fitting
                break
        self.tell_made("answer", who, question, question=question.text, answer=plain(meaning(answer)))
        return meaning(answer)

    def offer(self, step, at):
        free, sealed = "free" in step.manners, "sealed" in step.manners
        rules = [
            rule
            for name in step.names
            for rule in self.book.actions.values()
            if rule.keyword != "kind" and name.key in rule.names
        ]
        answers = at.names.get("the action", at.this if isinstance(at.this, Deed) else None)
        rules = [
            rule for rule in rules if not rule.trigger or (answers and rule.trigger in {*answers.rule.names, "action"})
        ]
        takers, sealed_choices, passes = listed(self.value(step.takers, at)), [], 0

        def accepts(who):
            if answers in self.cancelled and at.names.get("the stage") != "is cancelled":
                return False
            deed = self.tried(who, rules, answers, free)
            if not deed and "required" in step.manners:
                every = (each for rule in rules for each in self.every_deed(rule, who, answers))
                deed = next((each for each in every if self.is_legal(each, free)), None)
            if deed and sealed:
                sealed_choices.append(deed)
            elif deed:
                self.take(deed, offered=True, free=free)
            return bool(deed)

        for who in cycle(takers) if "until all pass" in step.manners else takers:
            accepted = accepts(who)
            passes = 0 if accepted else passes + 1
            if accepted and "repeatedly" in step.manners:
                while accepts(who):
                    pass
                passes = 1
            if passes == len(takers) or (accepted and "until taken" in step.manners):
                break
        for deed in sealed_choices:
            if self.is_legal(deed, free):
                self.take(deed, offered=True, free=free)
            else:
                self.tell_dropped(deed)

    def tell_dropped(self, deed):
        self.tell_note(f"{deed.actor.name} chose {deed.rule.name}, but can no longer take it", deed)

    def deed_event(self, deed, edge):
        self.announce(Happening(deed.rule.names | {"action"}, edge, deed.actor, deed))

    def about(self, deed):
        values = [self.state.values[deed, each.name.key] for each in deed.rule.parameters]
        target = next(iter(only(Combatant, values)), None)
        return {"actor": deed.actor.name, "action": deed.rule.name, "target": plain(target)}

    def arguments(self, deed):
        values = {each.name.text: self.state.values[deed, each.name.key] for each in deed.rule.parameters}
        return {name: plain(value) for name, value in values.items() if value is not None}

    def tell_stage(self, event, deed, **fields):
        self.tell(event, **self.about(deed) | fields, known_to=plain(self.knowers(deed)))

    def take(self, deed, offered=False, free=False):
        self.running.append(deed)
        if len(only(Deed, self.running)) > 50:
            raise Failure("reactions set one another off without end")
        costs = self.costs(deed, free)
        waits = [each for each in deed.rule.all(n.Waits)[-1:] if self.holds(each.condition, self.inside(deed))]
        if self.declare_and_pay(deed, costs, offered):
            if waits or self.owed(deed) > 0:
                self.wait(deed, waits and waits[0].length)
            else:
                self.resolve(deed)
        self.running.pop()
        if not deed.answers:
            self.look()

    def innermost_deed(self):
        """One whose own stats are still starting has not been declared."""
        for deed in only(Deed, self.running)[-1:]:
            if all((deed, key) in self.state.values for key in deed.rule.own(n.Field)):
                return deed
        return None

    def declare_and_pay(self, deed, costs, offered):
        """Whether the action is still going ahead afterwards."""
        rule = deed.rule
        for key, stat in rule.own(n.Field).items():
            self.state.values[deed, key] = self.own_start(stat, deed)
        if pool_in_parts(rule):
            self.state.values[deed, "owed"] = 0
        self.state.open.add(deed)
        self.deed_event(deed, "is declared")
        if not self.can_pay(deed, costs):
            self.cancel(deed)
        if deed not in self.state.open:
            return False
        amounts = self.due_now(deed, costs)
        fields = self.book.fields
        cost = {fields[pool].name: amount for pool, amount in amounts.items() if not fields[pool].known_to}
        self.tell_stage("action", deed, cost=cost, arguments=self.arguments(deed), offered=offered)
        self.state.taken.append(Taken(deed.actor, rule.names | {"actions"}, {}, self.now()))
        for pool, amount in amounts.items():
            self.charge(deed.actor, pool, amount, loan=costs[pool][1])
        self.catch_up()
        if deed in self.state.open:
            self.deed_event(deed, "is paid")
        return deed in self.state.open

    def wait(self, deed, length):
        if length:
            scope = self.scope_named(length.scope.key)
            deed.due = scope, self.times_started[scope] + self.value(length.count, self.inside(deed))
        self.last_id = deed.id = self.last_id + 1
        namesakes = [each for each in self.uses_of(deed.rule) if each.actor is deed.actor]
        deed.number = 1 + max((each.number for each in namesakes), default=0)
        self.state.waiting.append(deed)
        number = deed.number if namesakes and self.book.names_waiting_actions else None
        owed = self.owed(deed)
        is_shown = owed and not self.book.fields[pool_in_parts(deed.rule)].known_to
        self.tell_stage("wait", deed, id=deed.id, number=number, owed=owed if is_shown else None)
        self.catch_up()
        self.deed_event(deed, "waits")

    def stop_waiting(self, deed):
        if deed in self.state.waiting:
            self.state.waiting.remove(deed)
            self.catch_up()

    def resolve_waiting(self, deed):
        if deed in self.state.waiting:
            if self.moment and not self.moment.note_removal(deed):
                self.stop_waiting(deed)
                return
            self.running.append(deed)
            self.stop_waiting(deed)
            self.resolve(deed)
            self.running.pop()
            self.look()

    def resolve(self, deed):
        self.deed_event(deed, "comes up")
        if deed in self.state.open:
            self.state.open.discard(deed)
            self.tell_stage("resolve", deed, id=deed.id)
            for do in deed.rule.all(n.Do):
                self.run(do.steps, self.inside(deed))
            self.deed_event(deed, "resolves")

    def cancel(self, thing):
        if thing not in self.state.open:
            return
        if self.moment and self.moment.puts_off_cancel(thing):
            self.put_off(self.cancel, thing)
            return
        self.state.open.discard(thing)
        if isinstance(thing, Deed):
            if self.moment and thing in self.state.waiting and not self.moment.note_removal(thing):
                self.stop_waiting(thing)
                return
            self.cancelled.add(thing)
            self.tell_stage("cancel", thing, id=thing.id, target=None)
            self.stop_waiting(thing)
            self.deed_event(thing, "is cancelled")


def found(value, choices):
    """The choice that a value stands for, or None."""
    if isinstance(choices, range):
        return value if isinstance(value, int) and value in choices else None
    at = position(choices, value)
    return choices[at - 1] if at else None
