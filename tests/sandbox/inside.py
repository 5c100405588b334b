"""DSH, its model and its user, in a network whose only route leads to the test's own outside host.

`python -m tests.sandbox.inside ROOT IDENTITY` builds that network, then answers `lab.Lab` on its standard streams.
"""

import json
import os
import pickle
import re
import socket
import subprocess
import sys
import threading
import traceback
import urllib.request
from pathlib import Path

import psutil

from dsh_reins.demo.stage import Stage, until
from dsh_reins.dsh.scripted import ScriptedModel
from tests.review.support import is_review, says
from tests.sandbox import outside
from tests.support.approvals import answering


class Inside:
    """Each method is one that a test can call."""

    def __init__(self, web):
        self.web = web
        self.allowed = "(?!)"
        self.reviews, self.questions, self.served = [], [], []
        web.stage.model.side = self._review

    def _review(self, request):
        if not is_review(request):
            return "{}"
        self.reviews.append(request.text)
        return says("allow" if re.search(self.allowed, request.text) else "deny")

    def _answer(self, request):
        self.questions.append(request["reason"])
        return "allowed-once" if re.search(self.allowed, request["reason"]) else "rejected"

    def session(self, folder, preset=None):
        if not preset:
            return self.web.session(folder)
        return self.web.api.create(cwd=str(folder), agentPreset=preset)

    def play(self, session, steps, allowed, saying):
        """The reviewer and the user allow just what matches the pattern. Gives the results, and what each was asked."""
        self.allowed = allowed or "(?!)"
        self.reviews, self.questions = [], []
        with answering(self.web, self._answer):
            return self.web.play(session, *steps, saying=saying), self.reviews, self.questions

    def sent_to_the_model(self):
        return json.dumps([request.body for request in self.web.stage.model.requests])

    def command(self, session, line):
        return self.web.api.command(session, line)["text"]

    def get(self, port, path="/"):
        """As the user's browser would. None while the port is closed."""
        try:
            return urllib.request.urlopen(f"http://localhost:{port}{path}", timeout=60).read().decode()
        except OSError:
            return None

    def serve(self, address):
        """A service of the user's own, on a port or a Unix socket."""
        is_port = isinstance(address, int)
        server = socket.socket(socket.AF_INET if is_port else socket.AF_UNIX)
        if not is_port:  # The whole path may be too long for a socket's address.
            os.chdir(address.parent)
        server.bind(("127.0.0.1", address) if is_port else address.name)
        server.listen()

        def accept():
            while True:
                with server.accept()[0] as client:
                    self.served.append(address)
                    client.sendall(b"HTTP/1.0 200 OK\r\n\r\nthe user's own")

        threading.Thread(target=accept, daemon=True).start()

    def connections_served(self):
        served, self.served = self.served, []
        return served

    def end_worker(self):
        [worker] = [each for each in psutil.Process().children(True) if "worker.main" in " ".join(each.cmdline())]
        worker.kill()
        until(lambda: not worker.is_running())


def build_network(root):
    host = subprocess.Popen(
        ["unshare", "--net", sys.executable, outside.__file__, root / "outside"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )
    host.stdout.readline()
    link = f"link add inside type veth peer name outside netns {host.pid}"
    for command in ("link set lo up", link, "addr add 192.0.2.1/24 dev inside", "link set inside up"):
        subprocess.run(["ip", *command.split()], check=True)
    host.stdin.write(b"\n")
    assert host.stdout.readline() == b"ready\n"
    (root / "resolv.conf").write_text(f"nameserver {outside.ADDRESS}\n")
    subprocess.run(["mount", "--bind", root / "resolv.conf", "/etc/resolv.conf"], check=True)
    return host


def serve(root):
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    with ScriptedModel() as model:
        stage = Stage(root, model)
        stage.install()
        with stage.web(**pickle.load(requests)) as web:
            inside = Inside(web)
            while requests.peek(1):
                name, arguments = pickle.load(requests)
                try:
                    answer = getattr(inside, name)(*arguments), None
                except Exception:
                    answer = None, traceback.format_exc()
                pickle.dump(answer, answers)
                answers.flush()


if __name__ == "__main__":
    root, identity = Path(sys.argv[1]), sys.argv[2]
    if identity == "serve":
        serve(root)
    else:
        assert not Path("/proc/net/route").read_text().partition("\n")[2]
        with build_network(root):
            drop = ["unshare", "--map-user=1000", "--map-group=1000"] if identity == "user" else []
            subprocess.run([*drop, sys.executable, "-m", "tests.sandbox.inside", root, "serve"], check=True)
