import os
import subprocess
import sys

import lark
import pytest

from turnwright import bundled
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax.grammar import END, NAME, Tree, grammar, keywords, reserved_words
from turnwright_dsl.syntax.lexing import readings, scan, stand_in, with_line_ends
from turnwright_dsl.syntax.table import grammar_text
from turnwright_dsl.syntax.tabulating import build_parser

# Prints whether the table was worked out afresh or loaded.
PROBE = """
import sys
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source
from turnwright_dsl.syntax.parser import parse_file
assert parse_file(Source("", "language 1\\nSTAT hp"), Limits()).items[1].name.text == "hp"
print("built" if "lark" in sys.modules else "loaded")
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache folder with XDG_CACHE_HOME")


def start_process(cache_home):
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache_home)}
    done = subprocess.run([sys.executable, "-c", PROBE], env=environment, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout.strip()


def test_the_grammar_has_no_conflicts():
    assert build_parser(grammar_text(), strict=True).options.strict


def outline(tree):
    if isinstance(tree, Tree):
        return tree.label, tree.start, tree.end, [outline(child) for child in tree.children]
    if isinstance(tree, lark.Tree):
        return tree.data, tree.meta.start_pos, tree.meta.end_pos, [outline(child) for child in tree.children]
    return tree and str(tree)


def test_our_walk_of_the_table_makes_the_trees_that_lark_does():
    parser = build_parser(grammar_text(), propagate_positions=True)
    for path in bundled.rule_files().values():
        text = path.read_text("utf-8")
        code = (each for each in scan(Span(Source("", text), 0, len(text))) if each.terminal != "COMMENT")
        lexemes = [*with_line_ends(code), stand_in(END)]
        theirs = parser.parse_interactive("", "file")
        for lexeme, terminal, _ in readings(grammar().beginning("file"), lexemes):
            typed = lexeme.key if lexeme.key and terminal != NAME else text[lexeme.start : lexeme.end]
            expected = theirs.feed_token(lark.Token(terminal, typed, lexeme.start, 1, 1, 1, 1, lexeme.end))
        assert outline(grammar().tree("file", text, lexemes)) == outline(expected), path.name


def test_the_keywords_that_can_stand_where_a_name_may():
    assert sorted(reserved_words()) == [
        *("and", "arrival", "choice", "from", "highest", "latest", "listed", "lowest", "my", "newest", "next", "not"),
        *("oldest", "optional", "or", "otherwise", "preferring", "random", "roll", "rounded", "the", "together"),
        *("turns", "when"),
    ]


def test_keywords():
    assert {"stat", "otherwise", "expect"} <= keywords()
    assert not {"round", "hp", "+"} & keywords()


@on_linux
def test_the_cache_is_used_and_mends_itself(tmp_path):
    assert [start_process(tmp_path), start_process(tmp_path)] == ["built", "loaded"]
    [cache] = (tmp_path / "turnwright").iterdir()
    cache.write_bytes(cache.read_bytes()[: cache.stat().st_size // 2])
    assert [start_process(tmp_path), start_process(tmp_path)] == ["built", "loaded"]


@on_linux
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "turnwright").write_text("in the way")
    assert [start_process(tmp_path), start_process(tmp_path)] == ["built", "built"]
