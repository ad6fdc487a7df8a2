"""What each step does."""

from dataclasses import replace

from model.plain.expressions import arithmetic, listed
from model.plain.state import Combatant, Copy, Deed, Failure, Over, Turn
from turnwright_dsl.syntax import nodes as n

LONGEST_LOOP = 5000


class Steps:
    def run(self, steps, at):
        for step in steps:
            at = self.step(step, at) or at

    def step(self, step, at):
        """Gives a new context if the step names something."""
        match step:
            case n.Let():
                return at.naming(**{step.name.key: self.value(step.value, at)})
            case n.Ask():
                return at.naming(**{step.name.key: self.ask(step, at)})
            case n.Set(place=n.Call()) | n.Add(place=n.Call()) | n.Subtract(place=n.Call()):
                self.change_item(step, step.place, at)
            case n.Remove(status=n.Call(arguments=(items, *_))) if self.field_named(items):
                self.change_item(step, step.status, at)
            case n.Remove(bearer=n.Expr()) if self.field_named(step.bearer) and not self.is_status(step.status):
                self.change(n.Subtract(step.span, step.status, step.bearer), at)
            case n.Set() | n.Add() | n.Subtract() | n.Reset():
                self.change(step, at)
            case n.Pay():
                self.pay(step, at)
            case n.PayFor():
                for deed in listed(self.value(step.subject, at)):
                    self.keep_paying(deed)
            case n.Reveal():
                self.reveal(step.subject, at)
            case n.Branch():
                self.run(step.steps if self.holds(step.condition, at) else step.else_steps, at)
            case n.ForEach(items=n.Expr()):
                for item in self.staying(self.value(step.items, at), step.items):
                    self.run(step.steps, at.naming(**{step.name.key: item}))
            case n.ForEach() | n.ForEachWhere():
                contexts = {who: replace(at, me=who).naming(combatant=who, it=who) for who in self.present()}
                chosen = [who for who in contexts if self.holds(getattr(step, "condition", None), contexts[who])]
                for who in self.staying(chosen):
                    self.run(step.steps, contexts[who])
            case n.While():
                for _ in range(LONGEST_LOOP):
                    if not self.holds(step.condition, at):
                        return None
                    self.run(step.steps, at)
                raise Failure("a loop without end")
            case n.Apply():
                values = [self.value(each, at) for each in step.arguments or ()]
                for who in self.people(step.bearer, at):
                    self.apply(self.book.statuses[step.name.key], who, at.me, values, step.duration, at)
            case n.Remove():
                self.remove(step, at)
            case n.Cancel(subject=n.Name(key="turn")) | n.End(name=n.Name(key="turn")):
                self.end_turn()
            case n.Postpone():
                if self.turn:
                    self.turn.postponing = True
            case n.Cancel():
                for thing in listed(self.value(step.subject, at)):
                    self.cancel(thing)
            case n.Resolve():
                for deed in listed(self.value(step.subject, at)):
                    self.resolve_waiting(deed)
            case n.Offer():
                self.offer(step, at)
            case n.Give():
                name = step.name.key if step.turn else next(iter(self.book.turns))
                self.given_turns += [(Turn(name, who), step.provided) for who in self.people(step.taker, at)]
            case n.End():
                for scope in self.scopes:
                    if scope.name == self.options.get(step.name.key, step.name.key):
                        self.end_turn()
                        self.put_off(setattr, scope, "ending", True)
            case n.Retire():
                for who in self.people(step.subject, at):
                    if self.turn and self.turn.actor is who:
                        self.turn.ending = True
                    self.put_off(self.retire, who)
            case n.Revive():
                for who in listed(self.value(step.subject, at)):
                    self.put_off(self.revive, who)
            case n.Summon():
                self.summon(step, at)
            case n.Finish():
                winner = self.value(step.winner, at) if step.winner else None
                self.finish(self.named(winner) if isinstance(winner, str) else winner)
            case n.Say():
                self.tell_note(self.value(step.text, at))
            case _:
                raise NotImplementedError(step)
        return None

    def end_turn(self):
        if self.turn:
            self.turn.ending = True

    def staying(self, items, node=None):
        """Passes over those who have left by the time that they are reached, unless the list is made from `fallen`."""
        return (item for item in items if item not in self.state.gone or self.book.is_of_fallen(node))

    def people(self, node, at):
        value = self.value(node, at) if node else at.me
        people = [who for each in listed(value) if (who := self.named(each) if isinstance(each, str) else each)]
        return self.staying(people, node) if isinstance(value, list) else people

    def field_named(self, node):
        """The stat, pool, deck or bag that `NAME` or `WHO.NAME` stands for, if any."""
        name = node.name if isinstance(node, n.Member) else node
        return self.book.fields.get(name.key) if isinstance(name, n.Name) else None

    def places_aimed_at(self, node, at):
        owners = self.owners_of(node, at)
        for place in self.places(node, owners, at):
            if not isinstance(owners, list) or list(self.staying([place[0]], node.owner)):
                yield place

    def owners_of(self, node, at):
        return self.value(node.owner, at) if isinstance(node, n.Member) else at

    def places(self, node, owners, at):
        if isinstance(node, n.Name):
            is_own = (at.this, node.key) in self.state.values and at.this
            return [(at.this, node.key) if is_own else self.place(at.me or at.party, node.key)]
        key, owners = node.name.key, listed(owners)
        return [(each, key) if isinstance(each, Deed | Copy) else self.place(each, key) for each in owners]

    def change(self, step, at):
        amount = None if isinstance(step, n.Reset) else self.value(step.value, at)
        for place in self.places_aimed_at(step.place, at):
            if isinstance(step, n.Add | n.Subtract):
                old = self.state.values[place]
                if amount is None and not self.present() and not isinstance(old, list):
                    raise Failure("a hook has emptied a list that could not be empty")
                by = listed(amount) if isinstance(old, list) else amount
                value = arithmetic(old, "+" if isinstance(step, n.Add) else "-", by)
            else:
                value = self.start_of(place) if isinstance(step, n.Reset) else amount
                if self.moment and (
                    isinstance(step, n.Reset)
                    or place[1] not in self.book.made_from(step.value, through_bounds=False, this=at.this)
                ):
                    self.moment.note_set(place)
            self.write(place, value, "reset" if isinstance(step, n.Reset) else "rule")
            if self.book.fields.get(place[1]) in self.watched:
                self.catch_up(place)
        self.catch_up()

    def change_item(self, step, call, at):
        amount = None if isinstance(step, n.Remove) else self.value(step.value, at)
        stored, *number = call.arguments
        places = list(self.places_aimed_at(stored, at))
        position = self.value(number[0], at) if number else None
        for place in places:
            items = list(self.state.values[place])
            index = {"first": 1, "last": len(items), "item": position or 0}[call.name.key] - 1
            if index not in range(len(items)):
                continue
            if isinstance(step, n.Remove):
                del items[index]
            elif isinstance(step, n.Set):
                items[index] = amount
            else:
                items[index] = arithmetic(items[index], "+" if isinstance(step, n.Add) else "-", amount)
            self.store(place, items, "rule")

    def ask(self, step, at):
        asked, choices = self.value(step.asked, at), self.domain(step.domain, at)
        if isinstance(choices, range):
            return self.answer(asked, step.name, choices) if choices else choices.start
        return self.answer(asked, step.name, list(dict.fromkeys(choices))) if choices else None

    def is_status(self, node):
        return isinstance(node, n.Name) and node.key in self.book.statuses

    def remove(self, step, at):
        if self.is_status(step.status) and (step.bearer or step.status.key not in at.names):
            for who in self.people(step.bearer, at):
                self.remove_all(self.copies(who, self.book.statuses[step.status.key]))
        else:
            self.remove_all(listed(self.value(step.status, at)))

    def finish(self, winner):
        winner = winner.side if isinstance(winner, Combatant) else winner
        if self.winners is not None:
            self.winners.append(winner)
            self.end_turn()
            return
        left = {each.side for each in self.present()}
        raise Over("finished", winner or (left.pop() if len(left) == 1 else None))
