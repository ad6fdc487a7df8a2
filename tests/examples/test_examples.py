"""The programs in examples/, run as their readers would run them."""

import io
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

from turnwright import Combat

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def chat(monkeypatch, capsys):
    def run(database, *messages):
        monkeypatch.setattr(sys, "argv", ["chat_bot.py", str(database)])
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(messages)))
        runpy.run_path(str(EXAMPLES / "chat_bot.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def actions_in(database):
    with closing(sqlite3.connect(database)) as connection:
        saves = connection.execute("SELECT channel, save FROM tables").fetchall()
    return {name: [each.action for each in Combat.loads(save).events if each.event == "action"] for name, save in saves}


def test_the_chat_bot_keeps_each_channel_across_a_restart(chat, tmp_path):
    database = tmp_path / "fights.db"
    said = chat(database, "inn jo !start atb", "cave jo !start ../x", "cave jo !start atb", *["inn jo !do move"] * 2)
    assert "start one of" in said and "[inn] Ayla's turn" in said
    said = chat(database, "inn jo !undo", "inn jo !do fly", "inn jo !start beats", "cave jo !why", "road jo !auto")
    for expected in ("Undone.", "no action called `fly`", "Say !stop first", "[to jo] Ayla is next", "Say !start"):
        assert expected in said
    assert actions_in(database) == {"inn": ["move"], "cave": []}


def test_a_player_in_the_chat_cannot_referee_or_act_for_another(chat, tmp_path):
    database = tmp_path / "fights.db"
    chat(database, "inn jo !start atb", "inn jo !seat al ayla", "inn jo !seat bo Brom", "inn al !do move")
    attempts = ["al !undo", "al !do gm leave Brom", "al !seat al gm", "al !stop", "bo !do move", "eve !do move"]
    said = chat(database, *(f"inn {each}" for each in attempts))
    assert said.count("error[not-allowed]") == len(attempts)
    assert actions_in(database) == {"inn": ["move"]}


def test_the_channel_hears_no_secret(chat, tmp_path):
    database = tmp_path / "fights.db"
    chat(database, "inn jo !start two-cards", "inn jo !seat al Brute")
    said = chat(database, "inn al !do pick 27 61")
    assert "pick 27 61" in said.partition("[to al]")[2]
    assert "27" not in "".join(re.findall(r"(?ms)^\[inn\].*?(?=^\[|\Z)", said))


def test_the_node_script_plays_to_the_end():
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "`node` is not installed, so the Node example cannot run"
        )
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command, environment = ["node", EXAMPLES / "play_through.mjs"], {**os.environ, "PATH": path}
    lines = subprocess.check_output(command, env=environment, text=True, timeout=120).splitlines()
    assert lines[0].startswith("After Ayla: ")
    assert lines[1].startswith("Refused: Ayla cannot `attack Nobody`")
    assert lines[2] == "Ayla: attack Goblin 1"
    assert lines[-1] in ("Winner: heroes", "Winner: foes") and lines[-2].endswith("is out")
