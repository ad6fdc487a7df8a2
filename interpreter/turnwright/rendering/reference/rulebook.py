"""The declarations in force, with what is needed to describe any of them: words, comments, and who names whom."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

from turnwright.rendering.reference.comments import Comments
from turnwright.rendering.reference.phrases import Phrases
from turnwright_dsl.check.inheritance.identity import identify
from turnwright_dsl.check.names.symbols import SymbolTable
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.source import Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import children, descendants

Named = n.Option | n.Field | n.Formula | n.Table | n.Declared | n.Effect
_GENERAL = n.Hook | n.Whenever | n.Modify | n.Forbid
# Lines of the rules, each with the declaration that it stands in.
_Lines = list[tuple[n.Node, n.Node]]


def name_of(node: Named) -> n.Name:
    return node.signature.name if isinstance(node, n.Effect) else node.name


class Rulebook:
    """Tactics are no rules, and are left out. So are kinds that no action has, and rules that the options turn off."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.symbols = cast(SymbolTable, ruleset.symbols)
        self.comments = Comments(ruleset.layer)
        self.phrases, self.givers_phrases = Phrases(ruleset), Phrases(ruleset, "the giver")
        self.has_costs = any(action.costs for action in ruleset.actions.values())
        kinds = [each for each in ruleset.items if isinstance(each, n.Declared) and each.keyword == "kind"]
        self.kinds = {each.name.key: each for each in kinds if self.phrases.is_kind(each.name)}
        unused = {*kinds} - {*self.kinds.values()}
        self.named = [each for each in ruleset.items if isinstance(each, Named) and each not in unused]
        self.general = [each for each in ruleset.items if isinstance(each, _GENERAL) and self.is_in_force(each)]
        self.flow = [each for each in ruleset.items if isinstance(each, n.Step)]

        self.uses: dict[Span, _Lines] = defaultdict(list)  # by the span of a name's declaration
        self.about_action: dict[str, _Lines] = defaultdict(list)  # its offers, bans and modifiers
        for holder in (*self.named, *self.general, *self.flow):
            for line, node in self._walk(holder):
                if isinstance(node, n.Name) and (declaration := ruleset.references.get(node.span)):
                    self.uses[declaration].append((holder, line))
                for key in {key for name in self._actions_named(node) for key in self._members(name)}:
                    self.about_action[key].append((holder, node))

    def only_for_tactics(self) -> set[n.Node]:
        """The stats, formulas, tables and options that tactics read, and no rule does."""
        items = [each for each in self.ruleset.items if not isinstance(each, n.Test | n.Setting)]
        tactical = self._with_values_read(each for each in items if isinstance(each, n.Tactics))
        return tactical - self._with_values_read(each for each in items if each not in tactical)

    def _with_values_read(self, roots: Iterable[n.Node]) -> set[n.Node]:
        values: dict[Span | None, n.Node] = {
            name_of(each).span: each
            for each in self.named
            if identify(each).keyword in ("stat", "formula", "table", "option")
        }
        found = set(waiting := list(roots))
        while waiting:
            names = (each for each in descendants(waiting.pop(), n.Node) if isinstance(each, n.Name))
            read = {value for each in names if (value := values.get(self.ruleset.references.get(each.span)))}
            waiting += read - found
            found |= read
        return found

    def _walk(self, holder: n.Node) -> Iterator[tuple[n.Node, n.Node]]:
        """Each node in force, with the line that it is part of."""
        waiting = [(holder, holder)]
        while waiting:
            line, node = waiting.pop()
            inner = [*children(node, n.Node)]
            if isinstance(node, n.Branch) and (holds := self.phrases.settled(node.condition)) is not None:
                inner = [node.condition, *(node.steps if holds else node.else_steps)]
            if self.is_in_force(node):
                yield (line := node if isinstance(node, n.Item | n.Step) else line), node
                waiting += ((line, each) for each in reversed(inner))

    def _actions_named(self, node: n.Node) -> list[n.Name]:
        match node:
            case n.Offer():
                return [*node.names]
            case n.Forbid():
                return [each for each in node.names if self.symbols.is_group_before_turn(each)]
            case n.Modify(modified=modified) if modified.member or modified.cost_of:
                return [modified.cost_of or modified.name]
        return []

    def _members(self, name: n.Name) -> frozenset[str]:
        if name.key in self.symbols.groups:
            return self.symbols.groups[name.key][1]
        is_all = name.key.startswith("action")
        return frozenset(key for key, each in self.ruleset.actions.items() if is_all or each.is_reaction)

    def is_in_force(self, node: n.Node) -> bool:
        match node:
            case n.Hook() | n.Resets():
                return self.phrases.settled(node.trigger.condition) is not False
            case n.Requires():
                return not self.phrases.settled(node.condition)
            case n.Costs() | n.Waits() | n.Modify() | n.Forbid() | n.Whenever() | n.TurnLine() | n.ResolveLine():
                return self.phrases.settled(node.condition) is not False
        return True

    def title_of(self, holder: n.Node) -> str:
        """What to call a declaration, or a rule with no name, from another's entry."""
        match holder:
            case n.Declared(keyword="kind"):
                return f"any {holder.name.text} action"
            case n.Hook():
                return f"the rule for when {self.phrases.event(holder.trigger.event)}"
            case n.Step():
                return "the order of play"
        if isinstance(holder, Named):
            return f"the {identify(holder).keyword} {name_of(holder).text}"
        return "a general rule"
