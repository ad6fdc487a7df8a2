"""Having Lark work out the parse table. Only this module imports it."""

from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from turnwright_dsl.syntax.table import Production, Table


def build_parser(text: str, **options: Any) -> Lark:
    return Lark(text, parser="lalr", lexer="basic", start=["file", "expr", "duration"], **options)


def tabulate(text: str) -> Table:
    parser = build_parser(text)
    table = parser.parse_interactive("", "file").parser_state.parse_conf.parse_table
    places = {rule: place for place, rule in enumerate(parser.rules)}
    return Table(
        patterns={each.name: each.pattern.to_regexp() for each in parser.terminals},
        spellings={each.name: each.pattern.value for each in parser.terminals if each.pattern.type == "str"},
        beginnings=table.start_states,
        endings=list(table.end_states.values()),
        moves=[
            {str(symbol): to if action is Shift else ~places[to] for symbol, (action, to) in moves.items()}
            for _, moves in sorted(table.states.items())
        ],
        productions=[_production(rule) for rule in parser.rules],
    )


def _production(rule: Any) -> Production:
    options, parts = rule.options, enumerate(rule.expansion)
    kept: list[int | None] = []
    for left_out in options.empty_indices or [False] * len(rule.expansion):
        place, part = (None, None) if left_out else next(parts)
        if part is None or not part.is_term or not part.filter_out or options.keep_all_tokens:
            kept.append(place)
    label = str(rule.alias or options.template_source or rule.origin.name)
    return Production(
        rule=str(rule.origin.name),
        length=len(rule.expansion),
        label=None if label.startswith("_") else label,
        kept=kept,
        gives_way=options.expand1 and not rule.alias,
    )
