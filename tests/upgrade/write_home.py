"""Writes `c774e16.tar.xz`: a home as that commit leaves it after a day's use on real DSH.

It needs that commit's code, and its test helpers. Nobody should have to run it again: the point of the archive is
that it never changes.

    git worktree add ../c774e16 c774e16
    PYTHONPATH=../c774e16/src:../c774e16 python tests/upgrade/write_home.py
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from archive import content, pack

import dsh_reins
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.scripted import ScriptedModel, bash, call
from tests.aside import support as asides
from tests.handoff.support import hand_off, idle
from tests.plugins.support import installed, plugin
from tests.review.support import is_review, says

SETTINGS = """\
# My own settings.
version = 1

[guard]
allow = ["~/datasets"]

[reviewer]
instructions = "build.example.com is ours."
audit_entries = 5000
question_seconds = 120

[rules]
budget = 6000

[handoff]
summary = false

[plugins]
snapshots = 12

[[review.rules]]
verdict = "deny"
command = "make deploy"
reason = "Deploys go through CI."
"""
FIRST_MESSAGE = (
    "Write the notes. Never commit without asking me. Always use tabs. "
    "Do not touch the vendor folder. 不要删除日志文件。"
)


def reviewer(request):
    if not is_review(request):
        return "Scripted session"
    if "git commit" in request.text.rpartition("PENDING_ACTION")[2]:
        return says("deny", "The user said not to commit.")
    return says("allow", "It is what the user asked for.")


def reins(stage, *args):
    env = stage.env | {"PYTHONPATH": str(Path(dsh_reins.__file__).parents[1])}
    subprocess.run([sys.executable, "-m", "dsh_reins", *map(str, args)], env=env, cwd=stage.workspace, check=False)


def edit_rules(web, session):
    ids = {row["text"]: row["id"] for row in web.api.reins("rules.view", session=session)["rules"]}
    web.api.reins("rules.edit", session=session, id=ids["Always use tabs."], text="Always use four spaces.")
    web.api.reins("rules.drop", session=session, id=ids["Do not touch the vendor folder."])
    web.api.reins("rules.add", session=session, text="Never push to main.")


def allow(web, session):
    for row in web.api.reins("review.log", session=session, only="reviewed")["rows"]:
        for program, scope in (("frobnicate", "session"), ("quuxify", "always")):
            if program in row["action"]:
                web.api.reins("review.allow", id=row["id"], scope=scope)
    assert web.api.command(session, "/reins allow ../archive")["kind"] == "success"


def converse(stage):
    with stage.web() as web:
        first = web.session()
        steps = [call("write", file_path="说明.md", content="Draft.")]
        steps += map(bash, ("frobnicate build", "quuxify sync", "git commit -m work", "grep -r x ~", "make deploy"))
        web.play(first, *steps, saying=FIRST_MESSAGE)
        edit_rules(web, first)
        allow(web, first)

        kept = asides.start(web, first, call("read", file_path="说明.md"), "The notes are a draft.")
        web.api.reins("aside.rename", aside=kept, text="About the notes")
        archived = asides.start(web, first, "Nothing to add.")
        web.api.reins("aside.archive", aside=archived, archived=True)

        second = hand_off(web, first, "Finish the notes")
        idle(web, second, 2)
        web.play(second, bash("ls"), saying="Never install dependencies.")
        third = hand_off(web, second)
        alone = web.session()
        web.play(alone, "Noted.", saying="Do not edit the README.")
    return {"chain": [first, second, third], "alone": alone, "aside": kept, "archived": archived}


def change_plugins(stage):
    """The installed bundle names this machine's Python, so it goes first, with the snapshots that hold it."""
    reins(stage, "uninstall")
    shutil.rmtree(stage.home.reins / "snapshots", ignore_errors=True)
    for name in ("kept-plugin", "removed-plugin"):
        reins(stage, "plugins", "add", "--yes", plugin(stage.root / "sources", name, files=[("说明.txt", name)]))
    reins(stage, "plugins", "remove", "removed-plugin")
    installed(stage.home.profile("web"), "crashing-plugin", "export function apply() { process.exit(3) }")
    reins(stage, "plugins", "bisect", "--set-aside", "--yes")


def forget_machine(user):
    """What DSH made up for this run, and the cached trials, which are keyed on this machine's DSH."""
    shutil.rmtree(user / ".cache", ignore_errors=True)
    for name in (".credentials.yaml", ".anonymous-user-id"):
        (user / ".dsh" / name).unlink()
    with closing(sqlite3.connect(user / ".dsh/reins/state.db", isolation_level=None)) as db:
        db.execute("DELETE FROM plugin_cache")


def main():
    with tempfile.TemporaryDirectory(dir=Path.home()) as root, ScriptedModel() as model:
        stage = Stage(Path(root), model)
        model.side = reviewer
        stage.install()
        for folder in (stage.home.reins, stage.user_home / "archive", stage.user_home / "datasets"):
            folder.mkdir(exist_ok=True)
        (stage.home.reins / "config.toml").write_text(SETTINGS, encoding="utf-8")
        (stage.user_home / "sessions.json").write_text(json.dumps(converse(stage)))
        change_plugins(stage)
        forget_machine(stage.user_home)
        pack(stage.user_home, Path(__file__).with_name("c774e16.tar.xz"))
        local = [root, sys.prefix, str(Path(dsh_reins.__file__).parents[2])]
        for path in filter(Path.is_file, stage.user_home.rglob("*")):
            assert not any(place.encode() in content(path) for place in local), path


if __name__ == "__main__":
    main()
