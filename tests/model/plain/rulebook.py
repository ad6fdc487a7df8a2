"""A rule file's declarations, sorted by what they declare."""

from dataclasses import dataclass
from functools import cache

from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

PERSONAL_WORDS = {"me", "others", "allies", "foes", "side", "group", "name"}
PERSONAL_FUNCTIONS = {"has", "held", "waiting", "knows"}


def only(sort, items):
    return [item for item in items if isinstance(item, sort)]


def unlabelled(items):
    return [item.item if isinstance(item, n.Labelled) else item for item in items]


def inside(node, sort):
    return only(sort, descendants(node, n.Node))


def text_of(word):
    return n.spelling_of(word)


class Field:
    """A stat, pool, deck or bag."""

    def __init__(self, node):
        attributes = node.attributes or ()
        values = {each.keyword: each.value for each in only(n.ValueAttribute, attributes)}
        words = {each.keyword: each.word.key for each in only(n.WordAttribute, attributes)}
        self.name, self.key, self.keyword = node.name.text, node.name.key, node.keyword
        self.is_pile = node.keyword in ("deck", "bag")
        self.starts, self.min, self.max = values.get("starts"), values.get("min"), values.get("max")
        self.per = words.get("per", "fight" if self.is_pile else "combatant")
        self.rounded = words.get("rounded")
        self.is_exact = bool(only(n.Exact, attributes))
        self.known_to = next((each.audience.key for each in only(n.KnownTo, attributes)), None)
        self.shown = not self.is_pile and not only(n.Hidden, attributes)
        self.resets = [each.trigger for each in only(n.Resets, attributes)]
        self.bounds = [bound for bound in (self.min, self.max) if bound]


@dataclass(eq=False)
class Rule:
    """An action, reaction, kind, status or effect, with all that it has from its kinds."""

    keyword: str
    name: str
    key: str
    names: frozenset
    parameters: list
    clauses: list  # each with the key of the action or kind that it is written in
    trigger: str | None = None

    def __post_init__(self):
        self.all, self.own = cache(self.all), cache(self.own)

    def all(self, sort):
        return [clause for _, clause in self.clauses if isinstance(clause, sort)]

    def own(self, sort):
        """By key. An action's own come last, and so take the place of its kinds'."""
        return {clause.name.key: clause for clause in self.all(sort)}


class Rulebook:
    def __init__(self, file, read_parent):
        self.items = self.items_of(file, read_parent, set())
        self.title = text_of(only(n.Header, self.items)[-1].title)
        self.options = {item.name.key: item for item in only(n.Option, self.items)}
        self.fields = {item.name.key: Field(item) for item in only(n.Field, self.items)}
        self.formulas = {item.name.key: item for item in only(n.Formula | n.Table, self.items)}
        self.tactics = {item.name.key: item for item in only(n.Tactics, self.items)}
        self.flow = only(n.Each | n.Turns, self.items)
        self.scopes = {each.name.key: each for item in self.flow for each in inside(item, n.Each)}
        self.clocks = {clock.name.key for item in self.flow for clock in inside(item, n.Clock)}
        self.actions, self.statuses = {}, {}
        declared = [(each, item) for item in only(n.Declared, self.items) for each in item.signatures]
        self.declared = {each.name.key: (each, item) for each, item in declared if item.keyword != "status"}
        for item in only(n.Declared | n.Effect, self.items):
            for signature in [item.signature] if isinstance(item, n.Effect) else item.signatures:
                rule = self.rule(signature, item)
                (self.statuses if rule.keyword in ("status", "effect") else self.actions)[rule.key] = rule
        lines = [line for item in self.flow for line in inside(item, n.TurnLine)]
        gives = [give for item in self.items for give in inside(item, n.Give) if give.turn]
        self.turns = {each.name.key: each.name.text for each in lines + gives} or {"turn": "turn"}
        self.hooks, self.whenevers = only(n.Hook, self.items), only(n.Whenever, self.items)
        self.modifiers = [each for item in self.items for each in inside(item, n.Modify)]
        words = {name.key for item in self.items for name in inside(item, n.Name)}
        choices = [choice for item in self.flow for choice in inside(item, n.Choice)]
        self.speaks_of_groups = bool(words & {"group", "groups"}) or any(each.between_groups for each in choices)
        domains = [
            each
            for item in self.items
            for part in inside(item, n.Parameter | n.Field)
            for each in inside(part, n.Among)
        ]
        self.names_waiting_actions = any("waiting" in self.made_from(each, "none", False) for each in domains)
        for method in ("made_from", "modifiers_of", "is_personal", "clauses"):
            setattr(self, method, cache(getattr(self, method)))

    def items_of(self, file, read_parent, read):
        """The items of the files that this one extends, and then its own."""
        own, inherited = unlabelled(file.items), []
        if only(n.Extend | n.Replace | n.Drop | n.Keep | n.Insert, own):
            raise NotImplementedError("the model leaves out house rules")
        for parent in only(n.Header, own)[0].parents or ():
            if parent.text not in read:
                read.add(parent.text)
                inherited += self.items_of(read_parent(parent.text), read_parent, read)
        return inherited + [item for item in own if not isinstance(item, n.Test)]

    def rule(self, signature, item):
        name, key, parameters = signature.name.text, signature.name.key, list(signature.parameters or ())
        if isinstance(item, n.Effect):
            return Rule("effect", name, key, frozenset([key]), parameters, [(key, n.Do(item.span, item.steps))])
        kinds = self.kinds_of(item)
        for parameter in [each for kind in kinds for each in self.declared[kind][0].parameters or ()]:
            if all(parameter.name.key != each.name.key for each in parameters):
                parameters.append(parameter)
        bodies = [*((kind, self.declared[kind][1].body) for kind in kinds), (key, item.body)]
        clauses = [(owner, clause) for owner, body in bodies for clause in unlabelled(body)]
        trigger = item.trigger and item.trigger.key
        return Rule(item.keyword, name, key, frozenset([key, *kinds]), parameters, clauses, trigger)

    def kinds_of(self, item):
        """Each kind once, after its own kinds."""
        kinds = [each for kind in item.kinds for each in (*self.kinds_of(self.declared[kind.key][1]), kind.key)]
        return list(dict.fromkeys(kinds))

    def clauses(self, sort):
        """Each `modify` or `forbid` with the status that it stands in, if any. Those of the top level come first."""
        found = [(item, None) for item in only(sort, self.items)]
        for item in self.items:
            if isinstance(item, n.Declared) and item.keyword == "status":
                rules = [self.statuses[signature.name.key] for signature in item.signatures]
                found += [(clause, rule) for rule in rules for clause in rule.all(sort)]
        return found

    def tactics_lines(self, key):
        if key not in self.tactics:
            return []
        own = self.tactics[key]
        return unlabelled(own.body) + (self.tactics_lines(own.parent.key) if own.parent else [])

    def is_of_fallen(self, node):
        """Whether the items of a list come from `fallen`."""
        match node:
            case n.Name(key=key) if isinstance(self.formulas.get(key), n.Formula):
                return self.is_of_fallen(self.formulas[key].value)
            case n.Bracketed(inner=part) | n.Where(items=part) | n.Call(arguments=(part, *_)):
                return self.is_of_fallen(part)
            case n.Binary():
                return self.is_of_fallen(node.left) or (node.sign == "+" and self.is_of_fallen(node.right))
        return isinstance(node, n.Name) and node.key == "fallen"

    def modifiers_of(self, key):
        return [each for each in self.modifiers if each.modified.name.key == key and not each.modified.cost_of]

    def steps_reached(self, step, sort):
        """The steps of a sort that a step holds, or that the effects which it applies do."""
        bodies = [step]
        for body in bodies:
            applied = [self.statuses[each.name.key] for each in inside(body, n.Apply)]
            bodies += [do for rule in applied for do in rule.all(n.Do) if do not in bodies]
        return [each for body in bodies for each in inside(body, sort)]

    def made_from(self, node, through_modifiers="all", through_bounds=True, this=None):
        """The keys of all that an expression reads, also by way of formulas, modifiers and bounds."""
        found, to_read = {}, [node]
        formulas = self.formulas | this.rule.own(n.Formula | n.Table) if this else self.formulas
        followed = {"all": self.modifiers, "top level": self.items, "none": []}[through_modifiers]
        for part in to_read:
            counted = [each.counted for each in inside(part, n.During)]
            for name in inside(part, n.Name):
                if name.key not in found and not any(name is each for each in counted):
                    found[name.key], modifiers = True, self.modifiers_of(name.key)
                    to_read += [formulas[name.key]] if name.key in formulas else []
                    to_read += [each for each in modifiers if each in followed]
                    if name.key in self.fields and (through_bounds or (modifiers and followed)):
                        to_read += self.fields[name.key].bounds
        return list(found)

    def fields_read(self, parts, through_modifiers="all"):
        keys = {key for part in parts if part for key in self.made_from(part, through_modifiers, False)}
        return [field for field in self.fields.values() if field.key in keys]

    def in_order(self, parts, first=lambda field: True):
        """The fields as declared, but each after those that `parts(field)` are made from."""
        ordered, met = [], set()
        fields = sorted(self.fields.values(), key=lambda field: not first(field))

        def place(field):
            if field not in met:
                met.add(field)
                for other in sorted(self.fields_read(parts(field)), key=fields.index):
                    place(other)
                ordered.append(field)

        for field in fields:
            place(field)
        return ordered

    def starting_order(self):
        """Each starts after those that its start reads, and after what their bounds read unless that needs it."""
        ordered, under_way, met = [], [], set()

        def reached(field, links):
            found = [field]
            for each in found:
                found += [other for other in links(each) if other not in found]
            return set(found)

        def needs(field):
            """A start does not wait for what a modifier reads, if that waits for it."""
            return [
                other
                for other in self.fields_read([field.starts])
                if other in self.fields_read([field.starts], "none")
                or field not in reached(other, lambda each: self.fields_read([each.starts]))
            ]

        def start(field):
            if field not in ordered + under_way:
                under_way.append(field)
                for other in needs(field):
                    start_with_bounds(other)
                ordered.append(under_way.pop())

        def start_with_bounds(field):
            start(field)
            if field not in met:
                met.add(field)
                for other in self.fields_read(field.bounds):
                    if reached(other, needs).isdisjoint(under_way):
                        start_with_bounds(other)

        for field in self.fields.values():
            start(field)
        return ordered

    def is_personal(self, node):
        """Whether an expression needs a `me`."""
        match node:
            case n.Name(key=key) if key in self.fields:
                return self.fields[key].per != "fight"
            case n.Name(key=key) if key in self.formulas:
                formula = self.formulas[key]
                parts = [formula.subject, *(row.value for row in formula.rows)] if isinstance(formula, n.Table) else []
                return any(map(self.is_personal, parts or [formula.value]))
            case n.Name(key=key):
                return key in PERSONAL_WORDS or key in self.statuses
            case n.Member(owner=owner, arguments=arguments, name=name):
                plain = () if name.key in {*PERSONAL_FUNCTIONS, "count", "spent"} else arguments or ()
                return any(map(self.is_personal, [owner, *plain]))
            case n.Call(name=name, arguments=arguments):
                own = name.key in PERSONAL_FUNCTIONS or (name.key in self.formulas and self.is_personal(name))
                return own or any(map(self.is_personal, arguments))
            case n.During():
                return True
            case n.Is(subject=subject):
                return self.is_personal(subject)
        parts = [part for value in vars(node).values() for part in (value if isinstance(value, tuple) else [value])]
        return any(map(self.is_personal, only(n.Expr, parts)))
