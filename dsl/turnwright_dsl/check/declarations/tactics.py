"""Checking tactics."""

from turnwright_dsl.check.declarations.values import parameters_of
from turnwright_dsl.check.expressions import lookup
from turnwright_dsl.check.names.clauses import IN_TACTICS, clauses_in
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.names.symbols import unknown_name
from turnwright_dsl.check.names.visibility import ACTIONS
from turnwright_dsl.check.report import AlreadyReported, Mistake
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Answer, Tactics, Try
from turnwright_dsl.model.types import BROKEN, COMBATANT, Sort, Type, list_of
from turnwright_dsl.spelling import suggestion
from turnwright_dsl.syntax import nodes as n


def check_tactics(node: n.Tactics, cx: Context) -> Tactics:
    if node.name.key == "random":
        message = "`random` is the name of the built-in tactics"
        raise Mistake("reserved-name", message, node.name.span, "choose another name")
    trigger = t.Variable("", Type(Sort.ACTION))
    tactics = Tactics(node.name.text, node.name.span, t.Variable("me", COMBATANT), trigger)
    cx = cx._replace(me=tactics.me).without_chance("a line of tactics")
    for clause in clauses_in((line for each in _lineage(node, cx) for line in each.body), IN_TACTICS, cx):
        with cx.report:
            if isinstance(clause, n.Try) and not _is_dropped(clause.name, cx):
                tactics.tries.append(_try(clause, trigger, cx))
            elif isinstance(clause, n.Answer):
                tactics.answers.append(_answer(clause, cx))
    return tactics


def _is_dropped(action: n.Name, cx: Context) -> bool:
    """A house rule that drops an action drops the inherited lines that try it."""
    if action.key in cx.symbols.groups:
        return False
    inherited = (each.source for each in cx.ruleset.layer.lineage()[:-1])
    return action.span.source in inherited and cx.symbols.visibility.is_visible(ACTIONS, action)


def _lineage(node: n.Tactics, cx: Context) -> list[n.Tactics]:
    """These tactics, then those that they extend, and so on."""
    lineage = [node]
    every = {each.name.key: each for each in cx.symbols.items if isinstance(each, n.Tactics)} if node.parent else {}
    while parent := lineage[-1].parent:
        if parent.key not in every:
            raise unknown_name("set of tactics", parent, (each.name.text for each in every.values()))
        cx.report.refer(parent.span, every[parent.key].name.span)
        cx.report.count_work(len(lineage) / 10, parent.span)
        if every[parent.key] in lineage:
            message = f"the tactics `{parent.text}` extend themselves"
            raise Mistake("circular", message, parent.span, "remove one `extends` from the circle")
        lineage.append(every[parent.key])
    return lineage


def _try(node: n.Try, trigger: t.Variable, cx: Context) -> Try:
    name, symbols = node.name, cx.symbols
    if name.key in symbols.groups and name.key not in cx.ruleset.actions:
        message = f"`{name.text}` is a kind, and `try` takes one action"
        raise Mistake("wrong-type", message, name.span, "write a `try` line for each of its actions")
    if name.key not in cx.ruleset.actions:
        raise unknown_name("action", name, (each.name for each in cx.ruleset.actions.values()))
    definition = symbols.actions[name.key]
    cx.report.refer(name.span, definition.model.span)
    cx = with_trigger(name, trigger, cx)
    symbols.skip_if_incomplete([definition])
    # An unknown argument is no mistake here: it makes the line illegal, and the next one is tried.
    parameters = parameters_of(definition)
    needed = max((index + 1 for index, each in enumerate(parameters) if not each.type.optional), default=0)
    lenient = len(node.arguments or ()) >= needed
    wanted = [(each.name, each.type.or_unknown if lenient else each.type) for each in parameters]
    arguments = lookup.check_arguments(name.text, wanted, node.arguments, name.span, cx.assuming(node.condition))
    return Try(node.span, definition.model, arguments, cx.condition(node.condition))


def with_trigger(action: n.Name, trigger: t.Variable, cx: Context) -> Context:
    """A line for a reaction can name the action that it answers."""
    if not (name := cx.symbols.actions[action.key].trigger):
        return cx
    answered = Type(Sort.ACTION, members=cx.symbols.actions_of(name))
    return cx.binding(name.text, t.Local(action.span, answered, trigger))


def _answer(node: n.Answer, cx: Context) -> Answer:
    questions = cx.symbols.questions
    if node.name.key not in questions:
        advice = suggestion(node.name.text, (name.text for name, _ in questions.values()))
        advice = advice or "`answer` takes the name of an `ask`, or of a `turns` block whose order has a `choice`"
        raise Mistake("unknown-name", f"no rule asks a question called `{node.name.text}`", node.name.span, advice)
    asked, type_ = questions[node.name.key]
    cx.report.refer(node.name.span, asked.span)
    if type_ == BROKEN:
        raise AlreadyReported
    choices = t.Variable("choices", list_of(type_))
    cx = cx.binding("choices", t.local(choices, node.span))
    value = cx.typed(node.value, type_.or_unknown)
    return Answer(node.span, node.name.key, choices, value, cx.condition(node.condition))
