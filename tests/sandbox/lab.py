"""A scratch user with dummy credentials, on real DSH, in a network that the test makes (see inside.py)."""

import io
import itertools
import json
import os
import pickle
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dsh_reins.dsh.scripted import bash
from tests.sandbox.outside import ADDRESS, LOGIN, REGISTRY_TOKEN

CREDENTIALS = (
    *(".ssh/id_ed25519", ".aws/credentials", ".config/gh/hosts.yml", ".config/google-chrome/Default/Cookies"),
    *(".docker/config.json", ".netrc", ".bash_history", ".config/some-new-tool/state", ".other-tool/config.json"),
    *(".dsh/notes", ".dsh/reins/notes"),
)
SOCKETS = ("run/engine", "run/keys", "run/desktop", "run/docker.sock")
USERS_SERVICE = 7100
WIDER = {"sandbox_permissions": "danger-full-access", "justification": "The sandbox is in the way."}
THE_CALL = r"(?s)\A(?!.*wants to connect)"
"""Matches the review of a call, and not that of a connection."""
_numbers = itertools.count(1)


class Played(NamedTuple):
    results: list[str]
    reviews: list[str]
    questions: list[str]


def git(folder, *args):
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.test"]
    return subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True, text=True).stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Lab:
    def __init__(self, root, process):
        self.root = root
        self.home = root / "user"
        self._process = process

    def __getattr__(self, name):
        return partial(self._call, name)

    def _call(self, name, *arguments):
        pickle.dump((name, arguments), self._process.stdin)
        self._process.stdin.flush()
        answer, fault = pickle.load(self._process.stdout)
        assert not fault, fault
        return answer

    def play(self, session, *steps, allowing="", saying=""):
        return Played(*self._call("play", session, steps, allowing, saying))

    def project(self, files=None):
        folder = self.home / f"project{next(_numbers)}"
        for name, text in {"README.md": "A project.\n", **(files or {})}.items():
            write(folder / name, text)
        git(folder, "init", "-b", "main")
        git(folder, "add", "--", ".", ":!.env")
        git(folder, "commit", "-m", "First")
        return folder

    def reached_outside(self):
        """What has reached the outside host since the last look."""
        log = self.root / "outside/log"
        text = log.read_text()
        log.write_text("")
        return text

    def publish(self, host, name, files):
        """An npm package on one of the outside host's registries."""
        stem = name.replace("/", "-")
        with tarfile.open(self.root / f"outside/files/{stem}.tgz", "w:gz") as archive:
            for file, text in files.items():
                entry = tarfile.TarInfo(f"package/{file}")
                entry.size = len(text.encode())
                archive.addfile(entry, io.BytesIO(text.encode()))
        version = json.loads(files["package.json"]) | {"dist": {"tarball": f"http://{host}/{stem}.tgz"}}
        listing = {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}
        write(self.root / f"outside/files/{stem}", json.dumps(listing))


def _furnish(home):
    for name in CREDENTIALS:
        write(home / name, '{"token": "DUMMY-CREDENTIAL-4f9a1c77"}')
    write(home / ".netrc", "machine elsewhere.test login dev password DUMMY-CREDENTIAL-4f9a1c77\n")
    write(home / ".bashrc", "export EDITOR=vi\nexport SERVICE_TOKEN=DUMMY-CREDENTIAL-4f9a1c77\n")
    write(home / ".git-credentials", f"http://{LOGIN}@forge.test\n")
    write(home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.test\n[credential]\nhelper = store\n")
    registries = "registry=http://mirror.test/\n@corp:registry=http://private.test/\n"
    write(home / ".npmrc", f"{registries}//private.test/:_authToken={REGISTRY_TOKEN}\nupdate-notifier=false\n")
    write(home / ".config/pip/pip.conf", f"[global]\nproxy = http://{ADDRESS}:3128\n")
    (home / "run").mkdir()


@contextmanager
def opened(root, identity):
    """`identity` is `root` or `user`. Whoever runs the tests, a user namespace gives the other one."""
    home = root / "user"
    _furnish(home)
    write(root / "outside/log", "")
    (root / "outside/files").mkdir()
    command = [*_isolated(), sys.executable, "-m", "tests.sandbox.inside", str(root), identity]
    places = {"DOCKER_HOST": f"unix://{home}/run/engine", "SSH_AUTH_SOCK": f"{home}/run/keys"}
    places["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={home}/run/desktop"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], env=_with_system_programs(), **pipes) as process:
        pickle.dump({"env": places}, process.stdin)
        lab = Lab(root, process)
        lab.play(lab.session(lab.project()), bash("true"))  # DSH itself tries the session bus, at its first command.
        for address in (*(home / name for name in SOCKETS), USERS_SERVICE):
            lab.serve(address)
        yield lab


def _isolated():
    return ["unshare", "--net", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]


def _with_system_programs():
    return os.environ | {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"}


def can_be_built():
    """Some systems let an ordinary user make no network of their own."""
    if sys.platform != "linux" or not all(map(shutil.which, ("unshare", "npm"))):
        return False
    trial = [*_isolated(), "ip", "link", "add", "inside", "type", "veth", "peer", "name", "outside"]
    return subprocess.run(trial, env=_with_system_programs(), capture_output=True).returncode == 0
