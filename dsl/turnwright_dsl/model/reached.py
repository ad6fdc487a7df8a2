"""What taking an action can run, other than by hooks."""

from collections.abc import Iterator

from turnwright_dsl.model import steps as s
from turnwright_dsl.model.rules import Action, Status
from turnwright_dsl.trees import descendants


def steps_reached(action: Action) -> Iterator[s.Step]:
    """Its own, and those of the effects that it applies."""
    reached: list[Action | Status] = [action]
    for shape in reached:
        for step in (each for outer in shape.steps for each in descendants(outer, s.Step)):
            yield step
            reached += [step.status] if isinstance(step, s.Apply) and step.status not in reached else []
