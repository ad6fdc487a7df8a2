"""The protocol over the server's socket."""

import asyncio
import json

from frontends.web.driving import open_tab
from frontends.web.duel import ENCOUNTER, RULES
from turnwright.frontends.web import connection
from turnwright.frontends.web.workers import Pool

DUEL = {"encounter": "duel.yaml", "files": {"duel.rules": RULES, "duel.yaml": ENCOUNTER}}
ENDLESS = {**DUEL, "fights": 10**9, "jobs": 2}


def under_way(tab, method):
    request = tab.send(method, **ENDLESS)
    tab.wait_for(
        lambda it: it.get("method") == "progress" and it["params"]["id"] == request and it["params"]["done"] > 1
    )
    return request


def test_each_tab_has_its_own_combats_and_their_calls_keep_their_order(address):
    with open_tab(address) as one, open_tab(address) as other:
        one.send("combat.start", **DUEL)
        one.send("combat.do", combat=1, command="hit Brom")
        assert one.call("table.show", combat=1)["last_command"] == "hit Brom"
        assert other.response(other.send("table.show", combat=1))["error"]["code"] == 4


def test_a_study_holds_nothing_up_and_reports_what_it_had_when_it_was_stopped(address):
    with open_tab(address) as tab:
        study = under_way(tab, "study.simulate")
        assert tab.call("editor.check", path="duel.rules", files=DUEL["files"])["problems"] == []
        tab.cancel(study)
        result = tab.response(study)["result"]
        assert result["interrupted"] and 1 < result["fights"] < 10**9
        tab.cancel(public := under_way(tab, "encounter.simulate"))
        assert tab.response(public)["error"]["code"] == 5


def test_a_study_ends_with_its_socket(address):
    """If it went on, it would keep the server's output open, and the last test would never see that close."""
    with open_tab(address) as tab:
        under_way(tab, "study.simulate")
    with open_tab(address) as tab:
        assert "study.simulate" in tab.call("server.describe")["methods"]


def test_a_call_that_should_be_quick_is_stopped_if_it_is_not(folder, monkeypatch):
    async def answer():
        pool, sent = Pool(), asyncio.Queue()
        tab = connection.Connection(pool, sent.put)
        tab.receive(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "preview.timeline", "params": DUEL}))
        try:
            return json.loads(await sent.get())
        finally:
            await tab.close()
            await pool.close()

    monkeypatch.setattr(connection, "_PATIENCE", 0)
    assert asyncio.run(answer())["error"]["data"]["diagnostics"][0]["code"] == "too-slow"


def test_the_folder_is_served_and_nonsense_is_answered(address, served):
    with open_tab(address) as tab:
        tab.call("folder.create", path="new.csv", text="name,hp\n")
        assert (served[0] / "new.csv").read_text() == "name,hp\n"
        tab.socket.send("{")
        assert tab.response(None)["error"]["code"] == -32700
