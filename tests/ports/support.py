"""Real servers for tests. Each runs only while its ticket file exists, so none has to be signalled to clean up."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from dsh_reins.demo.stage import until

SERVER = """
import json, os, signal, socket, sys, time
ticket, options = sys.argv[1], dict(word.partition("=")[::2] for word in sys.argv[2:])
host = options.get("host", "127.0.0.1")
listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
if "share" in options:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
listener.bind((host, int(options.get("port", 0))))
listener.listen()
if "stubborn" in options:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if "daemon" in options:
    os.fork() and os._exit(0)
    os.setsid()
    os.fork() and os._exit(0)
if "fork" not in options or os.fork():
    with open(ticket + ".new", "w") as file:
        json.dump({"port": listener.getsockname()[1], "pid": os.getpid()}, file)
    os.replace(ticket + ".new", ticket)
else:
    while not os.path.exists(ticket):
        time.sleep(0.01)
for _ in range(3000):
    if not os.path.exists(ticket):
        break
    time.sleep(0.2)
"""


class Server:
    def __init__(self, script, ticket, options):
        self.ticket = ticket
        self.argv = [sys.executable, "-I", "-S", str(script), str(ticket), *options]
        self.command = shlex.join(self.argv)
        self.quiet = f"{self.command} >/dev/null 2>&1"

    def _facts(self):
        until(self.ticket.exists, 60)
        return json.loads(self.ticket.read_text())

    @property
    def port(self):
        """Waits until it listens."""
        return self._facts()["port"]

    @property
    def pid(self):
        """Its own idea of it, which inside the sandbox is not the machine's."""
        return self._facts()["pid"]


class Servers:
    def __init__(self, folder: Path):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "serve.py").write_text(SERVER)
        self.made = []
        self.children = []

    def new(self, *options):
        """One for an agent to start."""
        self.made.append(Server(self.folder / "serve.py", self.folder / f"ticket-{len(self.made)}", options))
        return self.made[-1]

    def start(self, *options, **popen):
        server = self.new(*options)
        server.process = subprocess.Popen(server.argv, **{"cwd": self.folder, **popen})
        self.children.append(server.process)
        assert server.port
        return server

    def close(self):
        for server in self.made:
            server.ticket.unlink(missing_ok=True)
        for child in self.children:
            child.kill()
            child.wait()


def session_in(web, mode, **request):
    """A session in one of DSH's own permission modes, where only the hard guard applies."""
    session = web.api.create(cwd=str(web.stage.workspace), **request) if request else web.session()
    assert web.api.command(session, f"/permission {mode}")["kind"] == "success"
    return session


def calls_of(stage, session):
    return [event.data for event in stage.events(session, "tool/call")]


def by_port(listeners):
    return {listener["port"]: listener for listener in listeners}


def in_panel(web):
    return by_port(web.api.reins("ports.panel", fresh=True)["view"]["listeners"])


def in_cli(reins, stage):
    return by_port(json.loads(reins("ports", "--json", on=stage).stdout)["listeners"])
