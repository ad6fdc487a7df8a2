"""Writing small functions out where they are called. Python then drops the branches that constant arguments settle."""

import ast
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import Any

from turnwright.engine.commands import lineup
from turnwright.engine.compile.code import Block
from turnwright.engine.compile.unit import Unit
from turnwright.engine.decisions import chance
from turnwright.engine.runtime import roster, timers

_LARGEST_FUNCTION = 700  # nodes
_MOST_IN_ALL = 12_000
_DEEPEST_CALLS = 4
_DEEPEST_LOOPS = 12  # Python allows 20


def _is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(node.test, ast.Constant) and node.test.value is ...


def inline_calls(u: Unit, module: ast.Module, positions: Collection[str], others: Collection[str]) -> None:
    """Work on the positions, on the other functions, and on what all of those still call, nearest first."""
    functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
    inliner = _Inliner(u, functions, positions)
    reached = [*positions, *others]
    for name in reached:
        function = functions[name]
        function.body = inliner.expanded(function.body, (name,), 0)
        reached += [each for each in inliner.still_called if each not in reached]


class _Callee:
    """A function that can be written out has `fits`, a `body` with no `return`, and maybe a `result`."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self.parameters = [each.arg for each in function.args.args]
        *start, last = function.body
        self.result = last.value if isinstance(last, ast.Return) else None
        self.body = _without_returns(start if self.result else function.body)
        nodes = [node for part in (*self.body, self.result) if part for node in _nodes_of(part)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.size = len(nodes)
        self.loops = sum(isinstance(node, ast.For) for node in nodes)
        self.used = {name.id for name in names}
        self.assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        # Beside a `while` loop, the cost of a call is nothing.
        self.fits = self.size <= _LARGEST_FUNCTION and not any(
            isinstance(node, ast.Return | ast.While) for node in nodes
        )


def _nodes_of(root: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but without the contexts and operators, which are half of a tree."""
    nodes = [root]
    for node in nodes:
        yield node
        for name in node._fields:
            part = getattr(node, name, None)
            if type(part) is list:
                nodes += part
            elif isinstance(part, ast.AST) and part._fields:
                nodes.append(part)


def _without_returns(body: Block) -> Block:
    """Each `if TEST: return` becomes a test around the rest."""
    for index, line in enumerate(body):
        match line:
            case ast.If(body=[ast.Return(value=None)], orelse=[]):
                done: Block = [ast.copy_location(ast.Pass(), line)]
                rest = ast.If(line.test, done, _without_returns(body[index + 1 :]))
                return [*body[:index], ast.copy_location(rest, line)]
    return body


class _Inliner:
    def __init__(self, u: Unit, functions: Mapping[str, ast.FunctionDef], positions: Collection[str]) -> None:
        self._room = _MOST_IN_ALL
        self.still_called: dict[str, None] = {}
        self._functions = functions
        self._positions = positions
        self._is_placed = u.code.is_placed
        self._deepest = u.ruleset.limits.hook_depth
        running_rules = timers.expire, chance.draw, lineup.summon, roster.remove_lapsed_statuses
        self._running_rules = {u.code.global_name(each) for each in running_rules}
        self._callees: dict[str, _Callee] = {}
        self._copies = count(1)

    def expanded(self, body: Block, callers: tuple[str, ...], loops: int) -> Block:
        """Emitters share nodes freely, so none is changed in place."""
        result: Block = []
        for line in body:
            match line:
                case ast.Expr() | ast.Assign() if isinstance(call := line.value, ast.Call):
                    result += self._call(line, call, callers, loops) or [line]
                case ast.If() | ast.For() | ast.While():
                    inner = loops + (not isinstance(line, ast.If))
                    parts: dict[str, Any] = {
                        part: self.expanded(getattr(line, part), callers, inner) for part in ("body", "orelse")
                    }
                    if _is_guard(line) and self._is_shallow(parts["body"], callers):
                        spending, _, _, *guarded, _ = parts["body"]
                        result += [spending, *guarded]
                    else:
                        result.append(type(line)(**vars(line) | parts))
                case _:
                    result.append(line)
        return result

    def _is_shallow(self, body: Block, callers: tuple[str, ...]) -> bool:
        """A position runs at no depth, so code in it that sets off no other rule is known to be within the limit."""
        if callers[0] not in self._positions or len(callers) > self._deepest:
            return False
        for node in (node for line in body for node in _nodes_of(line)):
            match node:
                case ast.Expr(value=ast.Call(func=called)) if not isinstance(called, ast.Name):
                    return False
                case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in self._functions:
                    return False
                case ast.If() if _is_guard(node):
                    return False
                case ast.Name(id=name) if name in self._running_rules:
                    return False
        return True

    def _call(self, line: ast.stmt, call: ast.Call, callers: tuple[str, ...], loops: int) -> Block | None:
        name = getattr(call.func, "id", "")
        if name not in self._functions:
            return None
        if name not in self._callees:
            self._callees[name] = _Callee(self._functions[name])
        callee = self._callees[name]
        too_deep = name in callers or len(callers) > _DEEPEST_CALLS or loops + callee.loops > _DEEPEST_LOOPS
        if too_deep or not callee.fits or callee.size > self._room:
            self.still_called[name] = None
            return None
        self._room -= callee.size
        suffix, start = f"_in_{next(self._copies)}", []
        names: dict[str, ast.expr] = {each: ast.Name(each + suffix) for each in (*callee.assigned, *callee.parameters)}
        for parameter, argument in zip(callee.parameters, call.args, strict=True):
            constant = isinstance(argument, ast.Constant)
            plain = isinstance(argument, ast.Name) or (constant and isinstance(vars(argument)["value"], bool | None))
            if parameter not in callee.assigned and (plain or (constant and parameter not in callee.used)):
                names[parameter] = argument
            else:
                target = ast.copy_location(ast.Name(parameter + suffix, ast.Store()), call)
                start.append(ast.copy_location(ast.Assign([target], argument), call))
        body = start + self.expanded(self._copy(callee.body, names, call), (*callers, name), loops)
        if callee.result or isinstance(line, ast.Assign):
            result = self._copy(callee.result or ast.copy_location(ast.Constant(None), call), names, call)
            body.append(type(line)(**vars(line) | {"value": result}))
        return body

    def _copy(self, node: Any, names: Mapping[str, ast.expr], call: ast.Call) -> Any:
        if type(node) is list:
            return [self._copy(each, names, call) for each in node]
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        fields = vars(node) | {name: self._copy(getattr(node, name, None), names, call) for name in node._fields}
        if isinstance(node, ast.Name) and node.id in names:
            new = names[node.id]
            if not isinstance(new, ast.Name):
                return new
            fields["id"] = new.id
        # A fault in code that has no place of its own in the rules is laid at its caller.
        if "lineno" in fields and not self._is_placed(fields["lineno"]):
            fields["lineno"] = fields["end_lineno"] = call.lineno
        return type(node)(**fields)
