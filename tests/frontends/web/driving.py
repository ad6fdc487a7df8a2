"""Starting the server as a user would, with the built page or a stand-in for it, and calling its engine."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

_START = """
import pathlib, sys
from turnwright.frontends.cli import main
from turnwright.frontends.web import server
server.page_folder = lambda page=pathlib.Path(sys.argv.pop()): page
main()
"""


@contextmanager
def _stand_in():
    with TemporaryDirectory() as page:
        Path(page, "index.html").write_text("<title>Turnwright</title>")
        yield page


def _started(page, folder, port):
    command = [sys.executable, "-c", _START, "web", "--no-browser", "--port", str(port), str(folder), str(page)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@contextmanager
def workbench(folder, port=0, page=None):
    """The address of a server on `folder`, which must stop on Ctrl+C, having complained of nothing."""
    with _stand_in() as stand_in, _started(page or stand_in, folder, port) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, server.stderr.read()
            yield address[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                complaints = server.communicate(timeout=30)[1]
            finally:
                server.kill()
            sys.stderr.write(complaints)
    assert (server.returncode, complaints) == (0, "")


@contextmanager
def open_tab(address):
    with connect(address.replace("http:", "ws:") + "engine", proxy=None, max_size=None) as socket:
        yield Tab(socket)


class Tab:
    def __init__(self, socket):
        self.socket, self._ids, self._received = socket, count(1), []

    def send(self, method, **params):
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        self.socket.send(json.dumps(request, indent=1))
        return request["id"]

    def cancel(self, request):
        self.socket.send(json.dumps({"jsonrpc": "2.0", "method": "cancel", "params": {"id": request}}))

    def wait_for(self, is_wanted):
        while not (found := [each for each in self._received if is_wanted(each)]):
            self._received.append(json.loads(self.socket.recv(timeout=120)))
        self._received.remove(found[0])
        return found[0]

    def response(self, request):
        return self.wait_for(lambda message: message.get("id", "none") == request)

    def call(self, method, **params):
        response = self.response(self.send(method, **params))
        assert "result" in response, response
        return response["result"]
