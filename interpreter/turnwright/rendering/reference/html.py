"""The reference as one page that needs nothing else."""

from collections.abc import Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element

from turnwright.rendering.markup import add, add_lines, whole_page
from turnwright.rendering.reference.document import Entry, Fact, Reference, pieces


def write(reference: Reference) -> str:
    main = Element("main")
    add(main, "h1", reference.title)
    _add_notes(main, reference.notes)
    for entry in reference.entries:
        _add_entry(main, entry, "h2")
    contents = add(main, "nav", aria_label="Contents") if reference.sections else main
    for number, section in enumerate(reference.sections, 1):
        add(contents, "a", section.title, href=f"#part-{number}")
        element = add(main, "section", id=f"part-{number}")
        add(element, "h2", section.title)
        if section.lead:
            _add_words(add(element, "p", class_="lead"), section.lead)
        cards = add(element, "div", class_="cards" if section.entries[0].title else "whole")
        for entry in section.entries:
            _add_entry(cards, entry, "h3")
    return whole_page(reference.title, files(__package__).joinpath("page.css").read_text("utf-8"), main)


def _add_entry(parent: Element, entry: Entry, heading: str) -> None:
    article = add(parent, "article")
    if entry.title:
        add(add(article, heading, entry.title + " "), "small", entry.sort)
    _add_notes(article, entry.notes)
    _add_facts(article, entry.facts)


def _add_facts(parent: Element, facts: Sequence[Fact], is_ranked: bool = False) -> None:
    listing = add(parent, "ol" if is_ranked else "ul") if facts else parent
    for fact in facts:
        item = add(listing, "li")
        if fact.label:
            _add_words(add(item, "b"), f"{fact.label}: ")
        _add_words(item, fact.words)
        _add_notes(item, fact.notes)
        if fact.quote:
            add_lines(item, fact.quote)
        _add_facts(item, fact.parts, fact.is_ranked)


def _add_notes(parent: Element, notes: Sequence[str]) -> None:
    for note in notes:
        _add_words(add(parent, "p", class_="note"), note)


def _add_words(parent: Element, words: str) -> None:
    for piece, is_code in pieces(words):
        add(parent, "code" if is_code else "span", piece)
