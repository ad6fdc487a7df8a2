"""How a run is interrupted, and how a fault inside compiled rules finds its place in the rule file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from traceback import walk_tb

from turnwright.engine.state.records import ActionUse, StatusCopy
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Span

# Each compiled module keeps its spans under this name. A line number there is an index into them.
SPANS = "rule_spans"
# The checker trusts a test such as `target != unknown`, which a later step or hook can make untrue.
BECAME_UNKNOWN = Diagnostic(
    "may-be-unknown",
    "a value here had become unknown",
    help="test it again just before this",
)


class CommandError(TurnwrightError):
    """A command was refused, and nothing has changed."""


class RuleError(TurnwrightError):
    """A rule could not be carried out."""


class SecretRead(RuleError):
    """A rule needs a value that has been taken out of a viewer's copy of the fight."""


class FightOver(Exception):
    pass


class UnlocatedError(Exception):
    """Raised beneath a compiled rule, which `locating` then names."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


# What compiled rules raise when they cannot be carried out.
RULE_FAULTS = (UnlocatedError, ZeroDivisionError, RecursionError, TypeError, AttributeError)


@contextmanager
def locate_errors(limits: Limits) -> Iterator[None]:
    """Turns whatever goes wrong inside compiled rules into a `RuleError` at the rule's own line."""
    try:
        yield
    except RULE_FAULTS as error:
        frames = walk_tb(error.__traceback__)
        spans: list[Span] = [span for frame, line in frames if (span := _span_at(frame.f_globals, line))]
        diagnostic = _diagnose(error, limits)
        if diagnostic is None or not (spans or isinstance(error, UnlocatedError)):
            raise
        if spans and diagnostic.span is None:
            callers = {(span.source, span.line): span for span in reversed(spans)}
            related = tuple(Related(span, "set off from here") for span in list(callers.values())[1:3])
            diagnostic = replace(diagnostic, span=spans[-1], related=related)
        raise RuleError(diagnostic) from None


def _span_at(names: dict[str, list[Span | None]], line: int | None) -> Span | None:
    return names[SPANS][line] if SPANS in names and line else None


def _diagnose(error: Exception, limits: Limits) -> Diagnostic | None:
    if isinstance(error, UnlocatedError):
        return error.diagnostic
    if isinstance(error, ZeroDivisionError):
        return Diagnostic("division-by-zero", "this divides by zero", help="guard it, as in `if(n = 0, 0, total / n)`")
    if isinstance(error, RecursionError):
        return too_deep(limits)
    if isinstance(error, AttributeError) and isinstance(error.obj, ActionUse | StatusCopy):
        advice = "a condition or cost cannot use an action's own stats; make it a `formula`"
        return Diagnostic("may-be-unknown", "this reads a value that has not started yet", help=advice)
    return BECAME_UNKNOWN if "NoneType" in str(error) else None


def too_deep(limits: Limits) -> Diagnostic:
    advice = "look for rules that set each other off, and give one of them a condition"
    return limits.exceeded("hook_depth", "this rule keeps being set off from inside itself", help=advice)
