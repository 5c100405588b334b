import subprocess
from pathlib import Path

import pytest

from dsh_reins.dsh.calls import Call
from dsh_reins.protection import FileFacts, Protection


class Project:
    """A real git repository under a scratch home, and the policy that judges calls in it."""

    def __init__(self, app):
        self.app, self.home = app, app.home.path.parent
        self.root = self.home / "shop"
        self.root.mkdir(parents=True)
        self.git("init", "-q")
        self.history = {}

    def git(self, *args):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
        return subprocess.run(
            ["git", *identity, *args], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")
            self.history.pop(self.root / name, None)

    def agent_writes(self, files):
        """As `write`, but `protection` then gives these changes to the agent, as the checkpoints would."""
        for name, text in files.items():
            path = self.root / name
            known = self.history.get(path)
            if not known:
                before = self.git("hash-object", name).strip() if path.exists() else ""
                known = FileFacts(not before, True, True, before)
            self.write({name: text})
            self.history[path] = known

    def protection(self, *, contained=True, **more):
        def file_facts(path):
            if Path(path).is_dir():
                files = [each for each in Path(path).rglob("*") if each.is_file()]
                return FileFacts(all(file_facts(each).made_by_agent for each in files), True)
            return self.history.get(Path(path), FileFacts(restorable=True))

        return Protection(lambda: contained, file_facts, lambda: contained, **more)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "files")

    def configure(self, text):
        self.app.home.reins.mkdir(parents=True, exist_ok=True)
        self.app.config.path.write_text(text, encoding="utf-8")

    def call(self, tool, arguments, *, sandbox="workspace-write", call_id="c", **options):
        place = {"cwd": str(self.root), "workspace": str(self.root), "sandbox": sandbox}
        return self.app.policy.assess(
            Call(tool=tool, arguments=arguments, call_id=call_id, session="s", **place), **options
        )

    def bash(self, command, **options):
        return self.call("bash", {"command": command, "description": "test"}, **options)


@pytest.fixture
def project(app, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(app.home.path.parent))
    return Project(app)
