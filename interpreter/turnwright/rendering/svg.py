"""The timeline as a picture: a lane for each combatant, across the ruleset's own clock."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from turnwright import events as e
from turnwright.rendering import wording
from turnwright.rendering.markup import add
from turnwright.rendering.picture.bands import NAME_SIZE, NO_ONE, draw_band
from turnwright.rendering.picture.marks import LABEL_SIZE, REMARK_SIZE
from turnwright.rendering.picture.placement import MARGIN, lay_out
from turnwright.rendering.picture.scene import Scene
from turnwright.rendering.picture.shapes import draw_legend
from turnwright.rendering.picture.text_fit import measure, short_names, shortened
from turnwright.rendering.timeline import timeline_of

_WIDTH, _NARROWEST = 940, 340
_WIDEST_NAME = 190
_TALLEST = 30_000  # Browsers and converters fail on much more.
_BORDER = 16
_BETWEEN_BANDS = 20


def write(events: list[e.Event], width: int | None = None) -> str:
    picture = draw(events, width)
    for part in picture.iter():
        part.tail = "\n" if part.tag in ("g", "style") else None
    return tostring(picture, encoding="unicode") + "\n"


def draw(events: list[e.Event], width: int | None = None) -> Element:
    timeline, entries = timeline_of(events)
    scene = Scene(timeline, entries)
    width = max(width or _WIDTH, _NARROWEST)
    fit = min(width // 5, _WIDEST_NAME)
    names = short_names(timeline.sides, NAME_SIZE, fit)
    needed = [measure(name, NAME_SIZE) for name in (NO_ONE, *names.values())]
    needed += [min(measure(timeline.affiliation(name) or name, REMARK_SIZE), fit) for name in timeline.sides]
    needed += [min(measure(name, REMARK_SIZE), fit) for name in {name for entry in entries for name in entry.clock}]
    names_width = max(needed) + 2 * MARGIN
    left = _BORDER + names_width
    room: float = width - left - _BORDER
    bands = lay_out(scene, room, _TALLEST)
    # A short fight gets a narrow picture, with room for a last label to overhang.
    room = max(min(room, max(band.width for band in bands) + 180), _NARROWEST - left, *(band.width for band in bands))
    width = round(left + room + _BORDER)

    picture = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "turnwright", "role": "img"})
    title, summary = _captions(events)
    picture.set("aria-label", add(picture, "desc", f"Timeline: {title}. {summary}").text or "")
    add(picture, "style").text = (files("turnwright.rendering.picture") / "style.css").read_text(encoding="utf-8")
    paper = add(picture, "rect", class_="paper", x="0.5", y="0.5", width=width - 1, rx=8)
    add(picture, "text", shortened(title, 19, width - 2 * _BORDER), class_="title", x=_BORDER, y=30)
    add(picture, "text", shortened(summary, LABEL_SIZE, width - 2 * _BORDER), x=_BORDER, y=48)

    shown = {mark.shape for band in bands for column in band.columns for mark in column.marks}
    shown |= {"turn"} | {segment.span.mark.shape for band in bands for segment in band.segments}
    shown |= {"secret"} if scene.has_secret else set()
    y = 68 + draw_legend(picture, shown, _BORDER, 60, width - _BORDER)
    for band in bands:
        group = add(picture, "g", class_="band", transform=f"translate({left} {y:.0f})")
        draw_band(group, band, timeline, names, names_width, room)
        y += band.height + _BETWEEN_BANDS
    if sum(len(band.columns) for band in bands) < len(scene.columns):
        add(picture, "text", "The fight goes on, too long to draw. The text timeline has all of it.", x=_BORDER, y=y)
        y += _BETWEEN_BANDS
    paper.set("height", f"{y - 1:.0f}")
    picture.attrib |= {"width": str(width), "height": f"{y:.0f}", "viewBox": f"0 0 {width} {y:.0f}"}
    return picture


def _captions(events: list[e.Event]) -> tuple[str, str]:
    start = next((event for event in events if isinstance(event, e.Start)), None)
    end = events[-1] if events and isinstance(events[-1], e.End) else None
    facts = [wording.verdict(end), end.note] if end else ["Unfinished"]
    if start and start.rules:
        facts.insert(0, start.rules)
    if start and start.seed is not None and any(isinstance(event, e.Roll | e.Draw | e.Answer) for event in events):
        facts.append(f"seed {start.seed}")
    return start.title if start else "Timeline", " · ".join(filter(None, facts))
