"""The tests in a rule file."""

from turnwright_dsl.syntax.nodes.expressions import Name, Text, Word
from turnwright_dsl.syntax.nodes.sorts import Expr, Item, Node, TestStep


class Setting(Item, TestStep):
    name: Name
    value: Word


class Pair(Node):
    name: Name
    value: Word


class Detail(Node):
    keyword: str
    value: Word | tuple[Word, ...]


class Given(TestStep):
    who: Name | Text
    stats: tuple[Pair, ...] | None
    details: tuple[Detail, ...]

    @property
    def is_later(self) -> bool:
        return any(each.keyword == "later" for each in self.details)


class Play(TestStep):
    who: Name | Text
    commands: tuple[Text, ...]


class Refuse(TestStep):
    who: Name | Text
    command: Text
    saying: Text | None


class PassUntil(TestStep):
    condition: Expr


class ExpectTurns(TestStep):
    order: tuple[Name | Text, ...]


class Expect(TestStep):
    condition: Expr


class Test(Item):
    title: Text
    steps: tuple[TestStep, ...]
