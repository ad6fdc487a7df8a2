"""Building a Python module from templates.

A template is our own Python text, with holes in capitals. A hole takes a node, an `Identifier`, or a plain value,
which becomes a constant. So no user's name or text can become an identifier, an attribute or source text.
"""

import ast
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from textwrap import dedent
from typing import Any

from turnwright.engine.state.errors import SPANS, RuleError
from turnwright.engine.state.layout import Identifier
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Span

Expr = ast.expr
Block = list[ast.stmt]
_LITERALS = frozenset({bool, int, str, type(None)})
_LOAD = ast.Load()


class _Pattern:
    """A node of a template, with its fields sorted once, since it is filled many times."""

    def __init__(self, node: Any) -> None:
        self.sort: Any = type(node)
        self.fixed: dict[str, Any] = {}
        self.parts: dict[str, _Pattern] = {}
        self.lists: dict[str, list[_Pattern]] = {}
        for name, part in ast.iter_fields(node):
            if _is_copied(part):
                self.parts[name] = _Pattern(part)
            elif isinstance(part, list) and all(map(_is_copied, part)):
                self.lists[name] = [*map(_Pattern, part)]
            else:
                self.fixed[name] = part
        self.name = self.fixed.get("id") or self.fixed.get("attr")
        # A hole that is a statement of its own, or has a star, takes a list.
        self.list_name = getattr(node.value, "id", None) if isinstance(node, ast.Expr | ast.Starred) else None


def _is_copied(part: object) -> bool:
    """Operators and contexts hold nothing, and can be shared."""
    return isinstance(part, ast.stmt) or (isinstance(part, ast.AST) and bool(part._fields))


@cache
def _parsed(template: str) -> list[_Pattern]:
    return [*map(_Pattern, ast.parse(dedent(template)).body)]


class Code:
    """One module in the making. Each node's line number stands for the place in the rules that it came from."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._spans: list[Span | None] = [None, None]
        self._line = 1
        self._names: dict[str, Any] = {SPANS: self._spans}
        self._known: dict[Hashable, Identifier] = {}
        self._pending: deque[Callable[[], None]] = deque()
        self._functions: Block = []
        self._tables: Block = []
        self._count = 0
        self._size = 0

    @contextmanager
    def at(self, span: Span | None) -> Iterator[None]:
        outer, self._line = self._line, len(self._spans)
        self._spans.append(span)
        yield
        self._line = outer

    @property
    def has_room(self) -> bool:
        """Whether the module is still small enough to spend size on speed."""
        return self._size < self._limits.file_size // 8

    def is_placed(self, line: int) -> bool:
        return self._spans[line] is not None

    def fresh(self, stem: str = "x") -> Identifier:
        self._count += 1
        return Identifier(f"{stem}_{self._count}")

    def global_name(self, value: object) -> Identifier:
        """A global that holds one of our own objects, such as a function of the runtime."""
        key = ("outside", id(value))
        if key not in self._known:
            name = self._known[key] = self.fresh(value.__name__ if callable(value) else "k")  # type: ignore[attr-defined]
            self._names[name] = value
        return self._known[key]

    def function(
        self, key: Hashable, stem: str, parameters: Sequence[str], body: Callable[[], Block], span: Span | None = None
    ) -> Identifier:
        """The function known by `key`. Its body is built once and later, so functions may call each other."""
        if key not in self._known:
            name = self._known[key] = self.fresh(stem)

            def build() -> None:
                with self.at(span):
                    self.define(name, parameters, body())

            self._pending.append(build)
        return self._known[key]

    def define(self, name: Identifier, parameters: Sequence[str], body: Block) -> Identifier:
        [function] = self.block("def function(): BODY", BODY=body)
        assert isinstance(function, ast.FunctionDef)
        # Python 3.15 traces a line wrongly if it is before its function's first, and coverage rests on tracing.
        function.name, function.lineno = str(name), 1
        function.args.args = [self.node(ast.arg, arg=str(each)) for each in parameters]
        self._functions.append(function)
        return name

    def table(self, value: Expr) -> Identifier:
        """A global that is worked out once every function exists."""
        name = self.fresh("table")
        self._tables += self.block("NAME = VALUE", NAME=name, VALUE=value)
        return name

    def mapping(self, entries: dict[Any, Any]) -> Expr:
        keys, values = [self.value(key) for key in entries], [self.value(value) for value in entries.values()]
        result: Expr = self.node(ast.Dict, keys=keys, values=values)
        return result

    def node(self, sort: Any, **fields: Any) -> Any:
        return self._placed(sort, fields)

    def _placed(self, sort: Any, fields: dict[str, Any]) -> Any:
        fields["lineno"] = fields["end_lineno"] = self._line
        fields["col_offset"] = fields["end_col_offset"] = 0
        node = sort.__new__(sort)
        node.__dict__ = fields  # Much quicker than the constructor, which sets them one by one.
        return node

    def value(self, value: object) -> Expr:
        if isinstance(value, ast.expr):
            return value
        if type(value) in _LITERALS or (isinstance(value, tuple | frozenset) and {*map(type, value)} <= _LITERALS):
            constant: Expr = self.node(ast.Constant, value=value)
            return constant
        known_as = value if isinstance(value, Identifier) else self.global_name(value)
        name: Expr = self.node(ast.Name, id=str(known_as), ctx=_LOAD)
        return name

    def call(self, function: object, *arguments: object) -> Expr:
        result: Expr = self.node(ast.Call, func=self.value(function), args=[*map(self.value, arguments)], keywords=[])
        return result

    def do(self, function: object, *arguments: object) -> Block:
        return [self.node(ast.Expr, value=self.call(function, *arguments))]

    def expr(self, template: str, **holes: Any) -> Expr:
        result: Expr = self._fill(_parsed(template)[0].parts["value"], holes)
        return result

    def block(self, template: str, **holes: Any) -> Block:
        return self._fill_all(_parsed(template), holes)

    def bool_op(self, operator: ast.boolop, tests: Sequence[Expr]) -> Expr:
        """`and` or `or` over any number of tests, without those whose result is already known."""
        decisive = isinstance(operator, ast.Or)
        left = [test for test in tests if not isinstance(test, ast.Constant) or bool(test.value) == decisive]
        if len(left) > 1:
            result: Expr = self.node(ast.BoolOp, op=operator, values=left)
            return result
        return left[0] if left else self.value(not decisive)

    def when(self, tests: Sequence[Expr], body: Block) -> Block:
        test = self.bool_op(ast.And(), tests)
        if isinstance(test, ast.Constant) or not body:
            return body if body and getattr(test, "value", None) else []
        return self.block("if TEST: BODY", TEST=test, BODY=body)

    def _fill(self, pattern: _Pattern, holes: dict[str, Any]) -> Any:
        sort, fields = pattern.sort, pattern.fixed.copy()
        if pattern.name in holes:
            hole = holes[pattern.name]
            if sort is ast.Name and type(fields["ctx"]) is ast.Load:
                return self.value(hole)
            assert isinstance(hole, Identifier)
            fields["id" if sort is ast.Name else "attr"] = str(hole)
        self._size += 1
        for name, part in pattern.parts.items():
            fields[name] = self._fill(part, holes)
        for name, parts in pattern.lists.items():
            fields[name] = self._fill_all(parts, holes) or ([self.node(ast.Pass)] if name == "body" else [])
        return self._placed(sort, fields)

    def _fill_all(self, patterns: list[_Pattern], holes: dict[str, Any]) -> list[Any]:
        if self._size > self._limits.file_size:
            what = "these rules are too large once kinds and hooks are spelt out for each action"
            raise RuleError(self._limits.exceeded("file_size", what, self._spans[self._line]))
        filled: list[Any] = []
        for pattern in patterns:
            if pattern.list_name in holes:
                items = holes[pattern.list_name]
                filled += items if pattern.sort is ast.Expr else map(self.value, items)
            else:
                filled.append(self._fill(pattern, holes))
        return filled

    def module(self) -> ast.Module:
        while self._pending:
            self._pending.popleft()()
        return ast.Module(self._functions + self._tables, [])

    def run(self, module: ast.Module) -> dict[str, Any]:
        try:
            compiled = compile(module, "<rules>", "exec")
        except SyntaxError as error:  # Python's own limit, of 20 loops inside one another
            span = self._spans[error.lineno or 0]
            raise RuleError.of("limit-exceeded", "too many loops stand inside one another here", span) from None
        exec(compiled, self._names)
        return self._names
