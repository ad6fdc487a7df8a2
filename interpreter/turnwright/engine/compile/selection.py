"""Emitting the search for what is next.

An order of rankings alone is one scan. Any other finds those tied on its first key, for `decisions/selection.py`.
"""

import ast
from collections.abc import Callable, Iterator
from itertools import groupby

from turnwright.engine.commands.rulings.places import first_ranking
from turnwright.engine.compile import postponing
from turnwright.engine.compile.bounds import emit_update_dependents, piles
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.terms import LINE
from turnwright.engine.compile.unit import ME, THIS, Env, F, Unit
from turnwright.engine.decisions import selection, together
from turnwright.engine.runtime import timers
from turnwright.engine.state.layout import Identifier
from turnwright_dsl.model import flow as m
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.types import TRUTH

LINE_NUMBER = Identifier("line")
_BEST, _BEST_LINE, _BEST_USE = Identifier("best"), Identifier("best_line"), Identifier("best_use")
_MOST_CHAINED_KEYS = 12
_LAST = float("-inf")


def entry_env(u: Unit, block: m.Turns, line: object = LINE_NUMBER, use: object = THIS) -> Env:
    return u.env((block.me, ME), (block.action, use), (LINE, line))


def emit_stamp(u: Unit, block: m.Turns, scope: str | None) -> Expr:
    """A number that changes whenever the scope starts or, with none, whenever the block runs."""
    if scope == "fight":
        return u.code.value(0)
    return u.code.expr("f.SLOT", SLOT=u.layout.starts(scope) if scope else runs_slot(u, block))


def runs_slot(u: Unit, block: m.Turns) -> Identifier:
    return u.layout.slot("fight", f"runs of {block.key}")


def _emit_for_each_entry(u: Unit, block: m.Turns, found: Callable[[int, object], Block]) -> Block:
    """Runs what `found` makes, from a line's number and its waiting action if any, for each eligible entry."""
    code, body = u.code, []
    for number, line in enumerate(block.lines):
        use = None if line.actions is None else THIS
        template = "for me in f.roster: FOUND" if use is None else "for this in f.waiting:\n  me = this.actor\n  FOUND"
        with code.at(line.span):
            tests = _emit_eligibility_tests(u, block, number)
            body += code.block(template, FOUND=code.when(tests, found(number, use)))
    return body


def emit_scan_cost(u: Unit, block: m.Turns) -> Block:
    return u.emit_spend(u.code.expr("20 + LINES * (len(f.roster) + len(f.waiting))", LINES=len(block.lines)))


def emit_selection(u: Unit, block: m.Turns, if_none: Block, if_interrupted: Block) -> Block:
    """Sets `line`, `me` and `this` to the entry that is next."""
    by_rules = _emit_selection_by_rules(u, block, if_none, if_interrupted)
    if not (u.mode.hosted and block.lines):
        return by_rules
    template = """
        entry = f.moves and PICK(f, BLOCK, KEYS)
        if entry is None: INTERRUPTED
        if entry:
            line, me, this = entry
        else:
            BY_RULES
    """
    holes = {"PICK": selection.pick_with_moves, "BLOCK": block, "KEYS": _tie_break_table(u, block, block.keys)}
    return u.code.block(template, INTERRUPTED=if_interrupted, BY_RULES=by_rules, **holes)


def _emit_selection_by_rules(u: Unit, block: m.Turns, if_none: Block, if_interrupted: Block) -> Block:
    rankings = [key for key in block.keys if isinstance(key, m.Ranking)]
    if 0 < len(rankings) == len(block.keys) <= _MOST_CHAINED_KEYS:
        return _emit_best_scan(u, block, rankings, if_none)
    first = first_ranking(block)
    template = """
        SCAN
        if not tied: NONE
        entry = tied[0] if len(tied) == 1 else BREAK_TIE(f, tied, KEYS)
        if entry is None: INTERRUPTED
        line, me, this = entry
    """
    scan, keys = _emit_tied_scan(u, block, first), _tie_break_table(u, block, block.keys[1 if first else 0 :])
    return u.code.block(
        template, SCAN=scan, NONE=if_none, BREAK_TIE=selection.break_tie, KEYS=keys, INTERRUPTED=if_interrupted
    )


def _emit_best_scan(u: Unit, block: m.Turns, keys: list[m.Ranking], if_none: Block) -> Block:
    """Where no tie needs a roll or an answer, it is enough to keep the best entry so far."""
    code = u.code

    def found(number: int, use: object) -> Block:
        ours, rival = entry_env(u, block, number, use), code.value(_BEST_USE if number or use else None)
        theirs = u.env((block.me, _BEST), (block.action, rival), (LINE, _BEST_LINE if number else 0))
        # The first line of turns is scanned in listed order, which is how every order ends.
        closing = "CLOSING((NUMBER, me, USE)) < CLOSING((best_line, best, best_use))" if number or use else "False"
        wins = code.expr(closing, CLOSING=selection.default_order, NUMBER=number, USE=use)
        for key in reversed(keys[1:]):
            if number or t.mentions(key, block.me) or t.mentions(key, block.action):
                ranks = {"OURS": _emit_rank(u, key, ours), "THEIRS": _emit_rank(u, key, theirs)}
                wins = code.expr("a > b if (a := OURS) != (b := THEIRS) else WINS", WINS=wins, **ranks)
        template = """
            rank = RANK
            if best is None or rank >= top and (rank > top or WINS):
                best = me
                top = rank
                LINE_AND_USE
        """
        keep = code.block("best_line = NUMBER\nbest_use = USE", NUMBER=number, USE=use) if number or use else []
        return code.block(template, RANK=_emit_rank(u, keys[0], ours), WINS=wins, LINE_AND_USE=keep)

    template = """
        best = best_use = None
        best_line = 0
        SCAN
        if best is None: NONE
        line = best_line
        me = best
        this = best_use
    """
    return code.block(template, SCAN=_emit_for_each_entry(u, block, found), NONE=if_none)


def _emit_tied_scan(u: Unit, block: m.Turns, first: m.Ranking | None) -> Block:
    """Leaves in `tied` the eligible entries that `first` ranks highest, or with no key all of them."""
    code = u.code

    def found(number: int, use: object) -> Block:
        entry = code.expr("(LINE, me, USE)", LINE=number, USE=use)
        if first is None:
            return code.block("tied.append(ENTRY)", ENTRY=entry)
        template = """
            if (rank := RANK) >= top:
                if rank > top:
                    top = rank
                    tied = [ENTRY]
                else:
                    tied.append(ENTRY)
        """
        return code.block(template, RANK=_emit_rank(u, first, entry_env(u, block, number, use)), ENTRY=entry)

    return code.block("tied = []\ntop = LAST", LAST=_LAST) + _emit_for_each_entry(u, block, found)


def _emit_eligibility_tests(u: Unit, block: m.Turns, number: int) -> list[Expr]:
    return [*_emit_is_due(u, block, block.lines[number]), *_emit_conditions(u, block, number)]


def _emit_is_due(u: Unit, block: m.Turns, line: m.Line) -> Iterator[Expr]:
    code, actions = u.code, u.ruleset.actions
    if line.actions is None:
        yield _emit_is_unused(u, block, line)
        if line.key in u.ruleset.turn_bans:
            yield code.expr("not FORBIDDEN", FORBIDDEN=_emit_is_forbidden(u, block, line))
        return
    waits = {key: action.wait for key, action in actions.items() if action.wait}
    if not waits.keys() <= line.actions:
        yield code.expr("this.key in ACTIONS", ACTIONS=line.actions)
    for scope in dict.fromkeys(wait.scope for key, wait in waits.items() if wait.scope and key in line.actions):
        counted = frozenset(key for key, wait in waits.items() if wait.scope == scope)
        yield code.expr(
            "this.due <= f.STARTS or this.key not in COUNTED", STARTS=u.layout.starts(scope), COUNTED=counted
        )


def _emit_conditions(u: Unit, block: m.Turns, number: int) -> Iterator[Expr]:
    line = block.lines[number]
    env = entry_env(u, block, number, None if line.actions is None else THIS)
    if line.has_room:
        yield postponing.emit_or_postponed(u, number, u.term(line.has_room, env))
    yield u.term(line.condition, env, True)


def _emit_is_unused(u: Unit, block: m.Turns, line: m.Line) -> Expr:
    if not line.once:
        return u.code.value(True)
    return u.code.expr(
        "me.LAST != STAMP", LAST=u.layout.last_turn(block, line), STAMP=emit_stamp(u, block, line.once_per)
    )


def emit_use_once(u: Unit, block: m.Turns, line: m.Line) -> Block:
    stamp = emit_stamp(u, block, line.once_per)
    return u.code.block("me.LAST = STAMP", LAST=u.layout.last_turn(block, line), STAMP=stamp)


def _emit_is_forbidden(u: Unit, block: m.Turns, line: m.Line) -> Expr:
    ban = u.ruleset.turn_bans[line.key]
    return u.term(t.Call(ban.span, TRUTH, ban, (t.local(block.me, ban.span),)), entry_env(u, block))


def emit_lost_turns(u: Unit, block: m.Turns) -> Block:
    """As the block ends, count each turn that only a `forbid` kept back."""
    code = u.code
    finding: Block = []
    losing: Block = []
    for number, line in enumerate(block.lines):
        if line.actions is None and (counting := u.counting_lost_turns.get(line.key)):
            holds = code.bool_op(ast.Or(), [code.expr("me.SLOT", SLOT=u.layout.held(each.status)) for each in counting])
            tests = [holds, _emit_is_unused(u, block, line), _emit_is_forbidden(u, block, line)]
            tests += _emit_conditions(u, block, number)
            finding += code.when(tests, code.block("lost.append((me, NUMBER))", NUMBER=number))
            # An earlier loss may have ended the ban, and then a later run of the block can still give this turn.
            is_banned = [_emit_is_forbidden(u, block, line)]
            using = code.when(is_banned, emit_use_once(u, block, line)) if line.once_per else []
            counting_down = code.do(timers.lose_turn, F, ME, line.key)
            losing += code.when([code.expr("line == NUMBER", NUMBER=number)], using + counting_down)
    template = """
        lost = []
        for me in f.roster: FINDING
        for me, line in lost: LOSING
    """
    return code.block(template, FINDING=finding, LOSING=losing) if finding else []


def _emit_rank(u: Unit, key: m.Ranking, env: Env) -> Expr:
    """A key as a number for which higher is better."""
    code, value = u.code, u.term(key.value, env)
    if key.value.type.optional:
        template = "LAST if (X := VALUE) is None else -X" if key.lowest else "LAST if (X := VALUE) is None else X"
        return code.expr(template, LAST=_LAST, X=code.fresh(), VALUE=value)
    return code.expr("-VALUE", VALUE=value) if key.lowest else value


def _tie_break_table(u: Unit, block: m.Turns, keys: tuple[m.Key, ...]) -> Identifier:
    code, env = u.code, entry_env(u, block)

    def of_entry(body: Block) -> Identifier:
        return code.define(code.fresh("rank"), [F, LINE_NUMBER, ME, THIS], body)

    def of_fight(value: Expr) -> Identifier:
        return code.define(code.fresh("read"), [F], code.block("return VALUE", VALUE=value))

    breaks = []
    for steady, run in groupby(keys, lambda key: isinstance(key, m.Ranking)):
        group = list(run)
        if steady:
            ranks = [_emit_rank(u, key, env) for key in group if isinstance(key, m.Ranking)]
            breaks.append(code.call(selection.by_rank, of_entry(code.block("return (*RANKS,)", RANKS=ranks))))
        for key in () if steady else group:
            with code.at(key.span):
                name = block.standing_name(key)
                if isinstance(key, m.RollOff):
                    stamp = of_fight(emit_stamp(u, block, key.scope))
                    roll = of_entry(u.emit_rule_span(key.span) + code.block("return DICE", DICE=u.term(key.dice, env)))
                    breaks.append(code.call(selection.by_roll_off, name, stamp, roll))
                elif isinstance(key, m.Choice):
                    chooser = of_entry(code.block("return WHO", WHO=u.term(key.chooser, env)))
                    if key.scope or key.between_groups:
                        standing = name, of_fight(emit_stamp(u, block, key.scope)), key.between_groups
                        breaks.append(code.call(selection.by_standing_choice, block, chooser, *standing))
                    else:
                        breaks.append(code.call(selection.by_choice, block, chooser))
                elif isinstance(key, m.Together):
                    breaks.append(code.value(selection.together))
                else:
                    breaks.append(code.call(selection.by_lot, block))
    return code.table(code.expr("(*BREAKS,)", BREAKS=breaks))


def emit_advance_together(u: Unit, block: m.Turns) -> Block:
    """To go before a selection, in a block whose order has `together`."""
    code = u.code

    def body() -> Block:
        lines: Block = []
        for number in range(len(block.lines)):
            test = code.bool_op(ast.And(), _emit_eligibility_tests(u, block, number))
            lines += code.block("if line == NUMBER: return TEST", NUMBER=number, TEST=test)
        return lines

    key = next((key for key in block.keys if isinstance(key, m.Together)), None)
    if key is None:
        return []
    is_eligible = code.function(("is eligible", block), "is_eligible", [F, LINE_NUMBER, ME, THIS], body, block.span)
    # A deck is the same for everyone, so what the last one drew may move the next one's bounds.
    advancing = u.emit_rule_span(key.span) + code.do(together.advance, F, is_eligible)
    return code.when([code.expr("f.together")], advancing + emit_update_dependents(u, piles(u)))


def emit_clock_value(u: Unit, block: m.Turns, clock: m.Clock) -> Expr:
    code, value = u.code, u.term(clock.value, entry_env(u, block))
    if not u.mode.hosted:
        return value
    read = _entry_function(u, "clock", u.term(clock.value, entry_env(u, block)))
    template = "OF_PLACE(f, READ, f.SHOWN, (line, me, this)) if f.clock_entry else VALUE"
    shown = u.layout.coordinates[clock.key].value
    return code.expr(template, OF_PLACE=selection.clock_of_place, READ=read, SHOWN=shown, VALUE=value)


def first_rank_function(u: Unit, block: m.Turns) -> Identifier:
    key = first_ranking(block)
    with u.code.at(block.span):
        return _entry_function(u, "rank", _emit_rank(u, key, entry_env(u, block)) if key else u.code.value(0))


def _entry_function(u: Unit, name: str, value: Expr) -> Identifier:
    return u.code.define(u.code.fresh(name), [F, LINE_NUMBER, ME, THIS], u.code.block("return VALUE", VALUE=value))


def line_holds_function(u: Unit, block: m.Turns) -> Identifier:
    def body() -> Block:
        lines: Block = []
        for number, line in enumerate(block.lines):
            if line.actions is None:
                test = u.term(line.condition, entry_env(u, block, number, None), True)
                lines += u.code.block("if line == NUMBER: return TEST", NUMBER=number, TEST=test)
        return lines

    return u.code.function(("line holds", block), "line_holds", [F, LINE_NUMBER, ME], body, block.span)


def candidates_function(u: Unit, block: m.Turns) -> Identifier:
    """A function that lists every eligible entry, for views and explanations."""
    return u.code.function(
        ("candidates", block),
        "candidates",
        [F],
        lambda: _emit_tied_scan(u, block, None) + u.code.block("return tied"),
        block.span,
    )
