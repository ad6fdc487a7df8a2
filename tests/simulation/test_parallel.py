"""Sharing the fights out changes nothing, and losing a worker never gives a wrong count."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from support.simulated import PAIR, SHOOTOUT, die, shootout
from turnwright import TurnwrightError, compare, simulate
from turnwright.frontends.cli.cluster import dask_executor

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.fixture
def files(write):
    write("shootout.rules", SHOOTOUT)
    write("pair.yaml", PAIR)


def test_the_result_does_not_depend_on_who_plays_the_fights():
    def result(**manner):
        return compare(shootout(rounds=3), {"bonus": 2}, 300, **manner).report("json")

    alone = result(jobs=1)
    assert result(jobs=2) == result(jobs=3) == result() == alone
    with ThreadPoolExecutor(2) as threads:
        assert result(executor=threads) == alone
    with ProcessPoolExecutor(1, get_context("spawn")) as afresh:
        assert result(executor=afresh) == alone


def test_a_worker_that_dies_is_an_error():
    with ProcessPoolExecutor(2) as pool, pytest.raises(TurnwrightError) as raised:
        simulate(shootout(), 100, executor=pool, tactics=die)
    assert raised.value.diagnostics[0].code == "lost-worker"


def test_a_function_that_cannot_travel_is_refused():
    with pytest.raises(TurnwrightError) as raised:
        simulate(shootout(), 100, jobs=2, tactics=lambda prompt, state: None)
    assert raised.value.diagnostics[0].code == "bad-tactics"


def local_cluster(workers):
    settings = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0", "processes": False}
    return pytest.importorskip("distributed").LocalCluster(n_workers=workers, threads_per_worker=1, **settings)


def test_dask_gives_the_same_result_even_when_it_loses_a_worker(cli, files):
    with local_cluster(2) as cluster:
        command = "simulate", "pair.yaml", "--fights", 300, "--format", "json"
        assert cli(*command, "--scheduler", cluster.scheduler_address).stdout == cli(*command, "--jobs", 1).stdout
        command = "playtest", "pair.yaml", "--fights", 20, "--seed", 1, "--format", "json"
        assert cli(*command, "--scheduler", cluster.scheduler_address).stdout == cli(*command, "--jobs", 1).stdout != ""

        workers = list(cluster.workers.values())

        def lose_one(done, wanted):
            if len(workers) == 2:
                cluster.sync(workers.pop().close)

        with dask_executor(cluster.scheduler_address) as (executor, jobs):
            summary = simulate(shootout(), 2000, executor=executor, jobs=jobs, progress=lose_one)
    assert summary == simulate(shootout(), 2000, jobs=1)


def test_a_result_that_came_just_before_its_worker_was_lost_is_kept(monkeypatch):
    client = pytest.importorskip("distributed").Client
    gather = client._gather

    async def gather_and_lose(self, futures, *arguments, **settings):
        results = await gather(self, futures, *arguments, **settings)
        for each in futures:
            each._state.lose()
        return results

    monkeypatch.setattr(client, "_gather", gather_and_lose)
    with local_cluster(1) as cluster, dask_executor(cluster.scheduler_address) as (executor, _):
        assert executor.submit(divmod, 7, 2).result(60) == (3, 1)


def test_a_scheduler_that_stops_is_not_taken_for_a_worker():
    with (
        local_cluster(1) as cluster,
        pytest.raises(TurnwrightError, match="stopped before the fights were done") as raised,
        dask_executor(cluster.scheduler_address, timeout=2) as (executor, jobs),
    ):
        simulate(shootout(), 10**9, executor=executor, jobs=jobs, progress=lambda *_: cluster.close())
    assert raised.value.diagnostics[0].code == "no-scheduler"


def test_an_address_with_no_scheduler_is_an_error():
    pytest.importorskip("distributed")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(TurnwrightError) as raised, dask_executor(address, timeout=0.2):
            pass
    assert raised.value.diagnostics[0].code == "no-scheduler"


@posix
def test_ctrl_c_at_the_progress_bar_prints_the_fights_so_far(files):
    ours, theirs = os.openpty()
    command = [Path(sys.executable).with_name("turnwright"), "simulate", "pair.yaml", "--format", "json"]
    process = subprocess.Popen(
        [*command, "--fights", "1000000000", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
    )
    os.close(theirs)
    try:
        shown = b""
        while shown.count(b"/1000000000") < 5:
            shown += os.read(ours, 4096)
        os.killpg(process.pid, signal.SIGINT)
        report = json.loads(process.communicate(timeout=60)[0])
    finally:
        process.kill()
        os.close(ours)
    assert (process.returncode, report["interrupted"]) == (130, True)
    assert 0 < report["fights"] == sum(report["wins"].values()) + report["draws"]
