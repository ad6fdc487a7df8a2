"""Values, conditions, events and durations in plain words. Whatever has no safe wording is quoted."""

from collections.abc import Iterable

from turnwright.rendering.reference.quoting import quoted
from turnwright_dsl.check.names.options import TRUTHS, show_option
from turnwright_dsl.model.base import Variable
from turnwright_dsl.model.rules import Field, Formula, Option
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold, printable
from turnwright_dsl.syntax import nodes as n

_COMPARISONS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is one of",
    "not in": "is not one of",
}
_PEOPLE = {
    "combatants": "anyone in the fight",
    "others": "anyone else in the fight",
    "allies": "anyone else on your side",
    "foes": "anyone on another side",
    "fallen": "anyone who has left the fight",
}
_AUDIENCES = {"me": "you and the referee", "group": "your group and the referee", "side": "your side and the referee"}
_EDGES = {"is paid": "is paid for", "waits": "starts to wait", "resolves": "has taken effect"}
_Value = Option | Field | Formula


def joined(words: Iterable[str], last: str = "and") -> str:
    """a, b and c. A reference leaves nothing out of a list, however long."""
    *most, final = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


class Phrases:
    """The reader is `me`, and is called "you", unless `someone_else` says who `me` is."""

    def __init__(self, ruleset: Ruleset, someone_else: str = "") -> None:
        self._ruleset, self._someone_else = ruleset, someone_else
        self._my = f"{someone_else}'s" if someone_else else "your"
        values: dict[str, _Value] = {**ruleset.formulas, **ruleset.fields, **ruleset.options}
        self._declared = {each.span: each for each in values.values()}
        self._kinds = {kind for action in ruleset.actions.values() for kind in action.kinds}
        self._scopes = {"turn": "turn", "fight": "fight"} | {key: each.name for key, each in ruleset.scopes.items()}

    def meaning(self, expr: n.Expr) -> _Value | None:
        """The value at the top level that this names."""
        declaration = self._ruleset.references.get(expr.span)
        return self._declared.get(declaration) if declaration else None

    def is_built_in(self, name: n.Name) -> bool:
        return name.span not in self._ruleset.references

    def is_kind(self, name: n.Name) -> bool:
        return name.key in self._kinds

    def action(self, name: n.Name) -> str:
        """An action's name or a kind's, as a noun."""
        return name.text + " action" * self.is_kind(name)

    def word(self, name: n.Name) -> str:
        """A word for which an option may stand."""
        option = self.meaning(name)
        return printable(show_option(option.value)) if isinstance(option, Option) else name.text

    def scope(self, name: n.Name) -> str:
        """In the singular."""
        keys = (fold(self.word(name)).removesuffix(ending) for ending in ("", "s", "es"))
        return next((self._scopes[key] for key in keys if key in self._scopes), self.word(name))

    def value(self, expr: n.Expr) -> str:
        match expr:
            case n.Name():
                return self._name(expr)
            case n.Number() | n.Dice():
                return expr.span.text
            case n.Unary(sign="-", operand=n.Number()):
                return f"-{expr.operand.span.text}"
            case n.Text(parts=(str(text),)):
                return f"“{printable(text)}”"
            case n.Bracketed():
                return self.value(expr.inner)
            case n.Rounded() if self.meaning(expr.way):
                return f"{self.value(expr.operand)} rounded {self.word(expr.way)}"
            case n.Call() if self.is_built_in(expr.name) and not self._someone_else:
                return self._count(expr) or quoted(expr)
        return quoted(expr)

    def _name(self, name: n.Name) -> str:
        match self.meaning(name):
            case Field(level="combatant") | Formula(me=Variable()):
                return f"{self._my} {name.text}"
        if self.is_built_in(name) and name.key in ("me", "this", "combatant", "previous"):
            return "what it was before" if name.key == "previous" else quoted(name)
        return self.word(name)

    def _count(self, call: n.Call) -> str | None:
        match call.name.key, call.arguments:
            case "count", (n.Name(key="sides") as sides,) if self.is_built_in(sides):
                return "the number of sides left"
            case "count", (n.During(counted=name, scope=scope),) if self.is_kind(name) or self.is_built_in(name):
                what = f"{name.text} actions" if self.is_kind(name) else name.key.removesuffix("s") + "s"
                return f"the number of {what} that you have taken this {self.scope(scope)}"
            case "spent", (n.During(counted=pool, scope=scope),):
                return f"the {pool.text} that you have spent this {self.scope(scope)}"
        return None

    def settled(self, condition: n.Expr | None) -> bool | None:
        """Whether a condition holds, if it is plain from the options alone."""
        match condition:
            case None:
                return True
            case n.Bracketed():
                return self.settled(condition.inner)
            case n.Name() if isinstance(option := self.meaning(condition), Option):
                return bool(option.value)
            case n.Is(subject=n.Name() as name) if isinstance(self.meaning(name), Option):
                return fold(self.word(name)) == show_option(TRUTHS.get(condition.name.key, condition.name.key))
            case n.Unary(sign="not"):
                return None if (inner := self.settled(condition.operand)) is None else not inner
            case n.Binary(sign="and" | "or"):
                sides, decisive = {self.settled(condition.left), self.settled(condition.right)}, condition.sign == "or"
                return decisive if decisive in sides else None if None in sides else not decisive
        return None

    def condition(self, expr: n.Expr, within: str = "") -> str:
        if (holds := self.settled(expr)) is not None:
            return f"{quoted(expr)}, which is {'always' if holds else 'never'} so as the options are set"
        match expr:
            case n.Bracketed():
                return self.condition(expr.inner, within)
            # With both `and` and `or`, words would not show which binds first.
            case n.Binary(sign="and" | "or") if within in ("", expr.sign):
                open_sides = [each for each in (expr.left, expr.right) if self.settled(each) is None]
                return f" {expr.sign} ".join(self.condition(each, expr.sign) for each in open_sides)
            case n.Binary() if expr.sign in _COMPARISONS and not isinstance(self.meaning(expr.left), Option):
                return f"{self.value(expr.left)} {_COMPARISONS[expr.sign]} {self.value(expr.right)}"
            case n.Unary(sign="not"):
                return self._test(expr.operand, holds=False) or quoted(expr)
        return self._test(expr, holds=True) or quoted(expr)

    def _test(self, expr: n.Expr, holds: bool) -> str | None:
        match expr:
            case n.Call(name=n.Name(key="has"), arguments=(n.Name() as status,)) if self.is_built_in(expr.name):
                return f"you {'have' if holds else 'do not have'} the status {status.text}"
            case n.Call(name=n.Name(key="any"), arguments=(n.Call(name=inner, arguments=(n.Name() as action,)),)):
                if inner.key == "waiting" and self.is_built_in(inner) and self.is_built_in(expr.name):
                    return f"you have {'some' if holds else 'no'} {self.action(action)} waiting"
            case n.Is(subject=n.Name(key="turn") as turn) if self.is_built_in(turn):
                return f"this is {'the' if holds else 'not the'} {expr.name.text} turn"
            case n.Name() if self.meaning(expr):
                return f"{self.value(expr)} is {'yes' if holds else 'no'}"
        return None

    def provided(self, condition: n.Expr | None, lead: str = ", if ") -> str:
        return lead + self.condition(condition) if condition and not self.settled(condition) else ""

    def domain(self, domain: n.Domain) -> str:
        if isinstance(domain, n.RangeDomain):
            end = f"to {self.value(domain.high)}" if domain.high else "up"
            return f"a number from {self.value(domain.low)} {end}"
        match items := domain.items:
            case n.Name() if items.key in _PEOPLE and self.is_built_in(items):
                return _PEOPLE[items.key]
            case n.Member(owner=n.Name(key="side" | "group") as team, name=n.Name(key="members")):
                if self.is_built_in(team):
                    return f"you or anyone else {'on' if team.key == 'side' else 'in'} your {team.key}"
            case n.Items(items=tuple(choices)):
                return joined(map(self.value, choices), "or")
            case n.Where(items=n.Name() as people) if people.key in _PEOPLE and self.is_built_in(people):
                return f"{_PEOPLE[people.key]} for whom {quoted(items.condition)}"
        return f"one of {self.value(items)}"

    def secret(self, known: n.KnownTo) -> str:
        audience = _AUDIENCES.get(fold(self.word(known.audience)), "the referee")
        return f"known only to {audience}, until a rule reveals it"

    def event(self, event: n.Event) -> str:
        noun, edge = self.word(event.noun), _EDGES.get(event.edge, event.edge)
        if (verb := edge.removesuffix("s")) in ("join", "leave"):
            who = {"i": self._someone_else, "me": self._someone_else, "combatant": "anyone"}.get(event.noun.key, noun)
            return f"{who} {verb}s the fight" if who else f"you {verb} the fight"
        if event.noun.key == "this":
            return f"it {edge}"
        is_shared = edge in ("starts", "ends") and not event.turn and fold(noun) != "turn"
        if edge == "changes":
            is_shared = getattr(self.meaning(event.noun), "level", "") != "combatant"
        elif event.turn:
            noun += " turn"
        elif edge not in ("starts", "ends", "is applied", "is removed"):
            noun = self.action(event.noun)
        whose = "the" if is_shared else "anyone's"
        if event.whose:
            whose = self._my if isinstance(event.whose, n.Mine) else f"{self.value(event.whose)}'s"
        return f"{whose} {'next ' * bool(event.next)}{noun} {edge}"

    def trigger(self, trigger: n.Trigger) -> str:
        return self.event(trigger.event) + self.provided(trigger.condition)

    def length(self, length: n.Length) -> str:
        count, scope, written = self.value(length.count), self.scope(length.scope), self.word(length.scope)
        plural = scope + "s" if fold(written) == fold(scope) else written
        return f"{count} {scope if count == '1' else plural}"

    def duration(self, duration: n.Duration, bearers: str = "yours") -> str:
        if isinstance(duration, n.Until):
            times = f"it has happened {self.value(duration.times)} times that " if duration.times else ""
            return f"until {times}{self.event(duration.event)}"
        is_turns = self.scope(duration.length.scope) == "turn"
        present = "one that has begun" if is_turns else "the one in progress"
        whose, counting = f" of {bearers}" * is_turns, "not counting" if duration.next else "counting"
        return f"for {self.length(duration.length)}{whose}, {counting} {present}"
