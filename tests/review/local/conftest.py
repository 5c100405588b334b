import subprocess

import pytest

from dsh_reins.dsh.calls import Call


class Project:
    """A real git repository under a scratch home, and the policy that judges calls in it."""

    def __init__(self, app):
        self.app, self.home = app, app.home.path.parent
        self.root = self.home / "shop"
        self.root.mkdir(parents=True)
        self.git("init", "-q")

    def git(self, *args):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
        subprocess.run(["git", *identity, *args], cwd=self.root, check=True, capture_output=True)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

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
