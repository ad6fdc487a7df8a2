import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from turnwright.frontends.cli import main
from turnwright.frontends.web import server

SOCKET = "/engine"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(address, path, **headers):
    """Always to the test's own server, whatever the headers claim."""
    port = urlsplit(address).port
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        claimed = {name: value.format(port=port) for name, value in headers.items()}
        connection.request("GET", path, headers=claimed | (UPGRADE if path == SOCKET else {}))
        return connection.getresponse()
    finally:
        connection.close()


@pytest.mark.parametrize("host", ["127.0.0.1:{port}", "localhost:{port}"])
@pytest.mark.parametrize(("path", "status"), [("/", 200), (SOCKET, 101)])
def test_its_own_page_is_answered(address, host, path, status):
    assert get(address, path, Host=host, Origin=f"http://{host}").status == status


@pytest.mark.parametrize("path", ["/", SOCKET])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid:{port}"},
        {"Host": "other.invalid:{port}", "Origin": "http://other.invalid:{port}"},
        {"Host": "127.0.0.1.other.invalid:{port}"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:{port}0"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused(address, path, headers):
    assert get(address, path, **headers).status == 403


def test_the_page_may_not_be_framed_or_call_out(address):
    policy = get(address, "/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("path", ["/duel.rules", "/../campaign/duel.rules", "/engine/"])
def test_nothing_but_the_page_is_served(address, path, served):
    (served[0] / "duel.rules").write_text("language 1")
    assert get(address, path).status == 404


def test_it_listens_on_loopback_and_finds_a_free_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "_USUAL_PORT", taken.getsockname()[1])
        with server._listen(None) as listener:
            assert listener.getsockname()[0] == "127.0.0.1"
            assert listener.getsockname() != taken.getsockname()


def test_a_port_that_is_asked_for_and_taken_is_an_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["web", str(tmp_path), "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1
    assert "error[port-unavailable]" in result.stderr


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "turnwright.frontends.web.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = CliRunner().invoke(main, ["web"])
    assert result.exit_code == 1
    assert '".[web]"' in result.stderr
