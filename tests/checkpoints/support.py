"""An agent whose calls are real shell commands in a scratch folder, under the real checkpoints and with no DSH."""

import itertools
import os
import stat
import subprocess
from contextlib import contextmanager

from dsh_reins.app import App
from dsh_reins.call_steps import Cleared, Result
from dsh_reins.checkpoints.history import Choice
from dsh_reins.checkpoints.overview import Overview
from dsh_reins.checkpoints.service import CheckpointNeeds, Checkpoints
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.checkpoints.undo import Request
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent
from dsh_reins.effects import Effect
from dsh_reins.review.disk.git import known_objects
from dsh_reins.vault import Vault
from dsh_reins.wiring.checkpoints import git_folder

GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_SYSTEM": os.devnull,
    **{f"GIT_{who}_{what}": "test@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}
TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"
_tickets = itertools.count(1)


class Listener(Absent):
    def __init__(self):
        self.told, self.later = [], None

    def notify(self, method, params):
        if method == "page.tell":
            self.told.append(params["text"].render("en"))

    def spawn(self, job):
        job() if self.later is None else self.later.append(job)


class Agent:
    """Each one stands for a DSH process of its own."""

    def __init__(self, home, root, session="s", chain=None, further=(), **settings):
        self.home, self.root, self.session, self.number = home, root, session, 0
        self.link, self.settings = Listener(), CheckpointSettings(**settings)
        needs = CheckpointNeeds(
            lambda: self.settings, lambda one: chain or [one], lambda _: further, known_objects, git_folder
        )
        self.checkpoints = Checkpoints(Vault(home), self.link, needs)
        self.changes = Overview(self.checkpoints.folders.store, App(Home(home)).lineage, self.link)

    def describe(self, tool="bash", **arguments):
        ticket = next(_tickets)
        place = {"session": self.session, "workspace": str(self.root), "cwd": str(self.root)}
        return Call(tool=tool, arguments=arguments, ticket=ticket, call_id=f"c{ticket}", **place)

    @contextmanager
    def turn(self):
        self.number += 1
        self.news = self.checkpoints.begin_turn(self.session, self.number, str(self.root), f"Request {self.number}")
        yield self
        self.checkpoints.end_turn(self.session, self.number, str(self.root))

    def begin(self, command="", tool="bash", names=(), kind="write", **cleared):
        call = self.describe(tool, command=command)
        effects = tuple(Effect(kind, str(self.root / name)) for name in names)
        self.checkpoints.before(Cleared(call, effects, **cleared))
        return call

    def end(self, call, job=""):
        notes = self.checkpoints.after(call, Result(job=job)).notes
        self.checkpoints.call_ended(call.session, call.call_id)
        return "".join(notes)

    def call(self, command, **options):
        """Gives what the agent is told afterwards."""
        self.last = self.begin(command, **options)
        shell(self.root, command)
        return self.end(self.last)

    def does(self, *commands, **options):
        """One turn."""
        with self.turn():
            return "".join([self.call(command, **options) for command in commands])

    def request(self, what="last", overwrite=False, **choice):
        return Request(self.session, Choice(what, **choice), overwrite_all=overwrite)

    def undo(self, *what, **choice):
        done = self.checkpoints.undo(self.request(*what, **choice))
        assert [row for row in done.files if row.failed] == []
        return {row.path: row.action for row in done.files}

    def files(self):
        turns = [turn for turn in self.checkpoints.listing(self.session).turns if turn.kind == "call"]
        return {file.path: file for turn in turns for call in turn.calls for file in call.files}

    def facts(self, name):
        return self.checkpoints.file_facts(self.describe(), str(self.root / name))


def shell(root, command, check=True):
    place = root if root.is_dir() else root.parent
    done = subprocess.run(["bash", "-ec", command], cwd=place, env=os.environ | GIT, capture_output=True, check=False)
    assert not check or done.returncode == 0, done.stderr
    return done.stdout.decode(errors="replace")


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def tree(root):
    """Every path with its kind, mode and bytes. What cannot be read has only its mode."""
    found, todo = {}, [os.fsencode(root)]
    while todo:
        place = todo.pop()
        name = os.fsdecode(os.path.relpath(place, os.fsencode(root)))
        try:
            found[name] = mode = os.lstat(place).st_mode
            if stat.S_ISDIR(mode):
                todo += [os.path.join(place, each) for each in os.listdir(place)]
            elif stat.S_ISLNK(mode):
                found[name] = mode, os.readlink(place)
            elif stat.S_ISREG(mode):
                with open(place, "rb") as file:
                    found[name] = mode, file.read()
        except (PermissionError, FileNotFoundError):
            pass
    return found
