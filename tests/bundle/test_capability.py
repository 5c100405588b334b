"""A new capability joins a copy of Reins by adding files, and changes none."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import dsh_reins

FILES = {
    "notes/__init__.py": "",
    "notes/declaration.py": """
from msgspec import Struct
from dsh_reins.capability import Capability

class NoteSettings(Struct, frozen=True, forbid_unknown_fields=True):
    word: str = "unset"

CAPABILITY = Capability(
    name="notes", order=99, settings={"notes": NoteSettings}, health={"notes": "notes.title"},
    commands={"notes": "notes.title"}, read_only=("notes",), chat=("note",), joins_calls=True,
    routes=("notes",), messages=("notes",),
)
""",
    "wiring/notes.py": """
from dsh_reins.call_steps import Amendment, Preparation
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.notes.declaration import NoteSettings

class build:
    def __init__(self, app):
        self.word = app.config.section("notes", NoteSettings).word
    def health(self):
        return [Check("notes", Text("notes.title"), "ok", Text("notes.title"))]
    def before(self, cleared):
        return Preparation(self.word, "ending")
    def after(self, call, result):
        return Amendment((self.word,))
""",
    "locale/notes.py": 'TEXTS = {"title": ("Keep notes", "Notes"), "chat_note": ("note TEXT", "note TEXT")}',
    "chat/notes.py": "from dsh_reins.locale import Text\ndef note(app, session, text): yield Text('notes.title')",
    "cli/notes.py": "import click\ncommand = click.Command('notes', callback=lambda: print('noted'))",
    "worker/routes/notes.py": "from dsh_reins.worker.routing import page\n@page\ndef word(app): return app.notes.word",
}
USE_IT = """
import json, os, pathlib
from click.testing import CliRunner
from msgspec import Raw
from dsh_reins import chat, pipeline
from dsh_reins.app import App
from dsh_reins.call_steps import Result
from dsh_reins.cli import Root
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.worker.routing import dispatch

app = App(Home(pathlib.Path(os.environ["DSH_HOME"])))
call = Call(tool="bash", arguments={"command": "reins notes"}, cwd=os.getcwd(), workspace=os.getcwd(), preset="other")
decision = pipeline.before(app, call)
print(json.dumps({
    "health": [row.state for row in app.health() if row.id == "notes"],
    "command": CliRunner().invoke(Root(), ["notes"]).output.strip(),
    "help": "Keep notes" in CliRunner().invoke(Root(), ["--help"]).output,
    "changes": app.policy.assess(call).rule == "changes-reins",
    "chat": [line.render("en") for line in chat.answer(app, "s1", "note")],
    "route": dispatch(app, "page:notes.word", Raw(b"null")),
    "before": decision.prepared["notes"],
    "after": pipeline.after(app, call, Result(), {"notes": decision.waiting["notes"]}).notes,
}))
"""


def test_a_capability_works_from_its_own_files_alone(tmp_path):
    package = shutil.copytree(Path(dsh_reins.__file__).parent, tmp_path / "src" / "dsh_reins")
    for name, text in FILES.items():
        assert not (package / name).exists()
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(text)
    home, project = tmp_path / "user" / ".dsh", tmp_path / "user" / "project"
    (home / "reins").mkdir(parents=True)
    project.mkdir()
    (home / "reins" / "config.toml").write_text('[notes]\nword = "set"\n')
    user = dict.fromkeys(("HOME", "USERPROFILE"), str(home.parent))
    env = {**os.environ, **user, "PYTHONPATH": str(package.parent), "DSH_HOME": str(home), "LC_ALL": "C"}
    done = subprocess.run([sys.executable, "-c", USE_IT], env=env, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "health": ["ok"],
        "command": "noted",
        "help": True,
        "changes": False,
        "chat": ["Keep notes"],
        "route": "set",
        "before": "set",
        "after": ["set"],
    }
