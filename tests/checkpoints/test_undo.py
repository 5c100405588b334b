"""Taking changes back while other people work in the same folder."""

import os
import subprocess
import sys

import pytest
from msgspec import structs

from dsh_reins import vault
from dsh_reins.call_steps import Cleared
from dsh_reins.checkpoints import blame, restore, undo
from dsh_reins.errors import BadInput, Refused
from tests.checkpoints.support import shell, tree, write


def texts(root):
    return {name: found[1].decode().strip() for name, found in tree(root).items() if isinstance(found, tuple)}


def test_each_undo_goes_one_turn_further_back_and_each_redo_comes_forward(agent, root):
    agent.does("echo 1 > a")
    agent.does("echo 2 > a")
    agent.does("touch scratch", "rm scratch")
    for what, expected in (
        ("last", {"a": "1"}),
        ("last", {}),
        ("last", {}),
        ("undo", {"a": "1"}),
        ("undo", {"a": "2"}),
    ):
        agent.undo(what)
        assert texts(root) == expected
    assert not agent.files()["a"].undone
    assert agent.undo("turn", turn=2) == {"a": "revert"} and agent.undo("turn", turn=2) == {}
    with pytest.raises(BadInput, match="turn 9"):
        agent.undo("turn", turn=9)


def test_later_work_is_kept_unless_the_user_says_otherwise(agent, root):
    write(root, {"both": "0", "agents": "0"})
    agent.does("echo 1 > both; echo 1 > agents; mkdir new; echo 1 > new/a")
    write(root, {"both": "2", "new/users": "2"})
    assert [row.path for row in agent.checkpoints.preview(agent.request()).files if row.disputed] == ["both"]
    agent.undo()
    assert texts(root) == {"both": "2", "agents": "0", "new/users": "2"}
    agent.checkpoints.undo(structs.replace(agent.request(), overwrite=("both",)))
    assert texts(root)["both"] == "0"
    agent.undo("undo")
    assert texts(root)["both"] == "2"


def test_an_edit_between_two_calls_is_what_comes_back(agent, root):
    with agent.turn():
        agent.call("echo draft > a")
        write(root, {"a": "the user's rewrite"})
        agent.call("rm a")
    agent.undo()
    assert texts(root) == {"a": "the user's rewrite"}


def test_one_path_comes_back_with_its_folders(agent, root):
    write(root, {"d/e/a": "1", "d/b": "2"})
    (root / "d").chmod(0o750)
    agent.does("rm -r d; touch c")
    agent.undo(paths=("d/e/a",))
    assert texts(root) == {"d/e/a": "1", "c": ""} and (root / "d").stat().st_mode & 0o777 == 0o750
    with pytest.raises(BadInput, match="is not in"):
        agent.undo(paths=("../other",))
    agent.undo()
    assert texts(root) == {"d/e/a": "1", "d/b": "2"}


def test_nothing_is_written_through_a_link(agent, root, monkeypatch):
    outside = root.parent / "outside"
    write(root, {"d/a": "1", "e/a": "1", "f": "1", "hard": "1"})
    write(outside, {"a": "theirs", "f": "theirs"})
    agent.does("echo 2 > d/a; rm e/a; ln -sf ../outside/f f; ln -f ../outside/a hard")
    shell(root, "rm -r d; ln -s ../outside d")
    run, before = restore.Restore.run, tree(outside)
    monkeypatch.setattr(restore.Restore, "run", lambda self: (shell(root, "rmdir e; ln -s ../outside e"), run(self)))
    done = agent.checkpoints.undo(agent.request(overwrite=True))
    assert {row.path: row.action for row in done.files} == {
        "d/a": "keep",
        "e/a": "keep",
        "f": "revert",
        "hard": "revert",
    }
    assert tree(outside) == before and not (root / "f").is_symlink()


def test_a_file_that_changes_after_the_preview_or_during_the_undo_is_kept(agent, root, monkeypatch):
    agent.does("echo 1 > a; echo 1 > b")
    shown = agent.checkpoints.preview(agent.request())
    write(root, {"a": "mine"})
    with pytest.raises(Refused, match="since the preview"):
        agent.checkpoints.undo(structs.replace(agent.request(), token=shown.token))
    run = restore.Restore.run
    monkeypatch.setattr(restore.Restore, "run", lambda self: (write(root, {"b": "mine too"}), run(self)))
    assert [row.path for row in agent.checkpoints.undo(agent.request()).files if row.failed] == ["b"]
    assert texts(root) == {"a": "mine", "b": "mine too"}


def test_an_undo_waits_for_every_turn_in_the_folder(agent, agents, root, monkeypatch):
    monkeypatch.setattr(undo, "_ENDING_SECONDS", 0)
    agent.does("mkdir sub; touch a")
    for busy in (agent, agents("other"), agents("below", root=root / "sub")):
        with busy.turn(), pytest.raises(Refused, match="still working"):
            agents().undo()
    with agents("elsewhere", root=root.parent / "other").turn():
        assert "a" in agent.undo()


def test_a_commit_is_taken_back_unless_the_repository_has_moved_on(agent, root):
    shell(root, "git init -q .; echo 1 > a; git add a; git commit -qm first")
    agent.does("echo 2 > a; git commit -qam second")
    shell(root, "sleep 0.01; touch a; git status")  # An editor does this all the time.
    assert agent.undo() == {"a": "revert", ".git": "revert"}
    assert shell(root, "git log --format=%s; git status --short") == "first\n"
    agent.does("echo 3 > a; git commit -qam third")
    shell(root, "git switch -qc mine; echo b > b; git add b; git commit -qm mine")
    assert agent.undo() == {"a": "revert", ".git": "keep"}
    agent.undo(overwrite=True)
    assert shell(root, "git fsck --full >&2; git log --format=%s mine") == "mine\nthird\nfirst\n"


def test_a_new_cache_goes_with_its_call_and_a_moved_one_comes_back(agent, root):
    write(root, {"app/node_modules/.package-lock.json": "{}", "app/a": "1"})
    before = tree(root)
    agent.does("mv app moved; mkdir -p new/__pycache__; touch new/__pycache__/a.pyc")
    agent.undo()
    assert tree(root) == before
    agent.does("mkdir node_modules; touch node_modules/.package-lock.json b")
    write(root, {"node_modules/patched.js": "mine"})
    os.utime(root / "node_modules/patched.js", (2e9, 4e9))
    assert agent.undo() == {"b": "remove", "node_modules": "keep"}


def test_a_chain_is_one_history_and_the_agent_is_told_once(app, agents, root):
    first, second = (agents(session, chain=["g1", "g2"]) for session in ("g1", "g2"))
    app.lineage.add_generation("g1", "g2")
    first.does("echo 1 > a")
    first.does("echo 1 > b")
    second.does("echo 2 > c")
    assert second.undo("turn", turn=2) == {"b": "remove"}
    assert first.undo("turn", turn=1) == {"a": "remove"}
    assert first.changes.files_changed(["g2"]) == {"g2": 1} and first.undo("all") == {"c": "remove"}
    second.does()
    assert [text.splitlines()[1] for _, text in second.news] == [f'- removed: "{name}"' for name in "bac"]
    second.checkpoints.told("g2", second.news[-1][0])
    second.does()
    assert second.news == []


def test_damaged_content_costs_only_its_own_file(agent, root):
    write(root, {"a": "first", "b": "second"})
    agent.does("echo x > a; rm b")
    kept = agent.checkpoints.folders.vault
    with kept.store.write(vault.SCHEMA) as db:
        db.execute("UPDATE pieces SET sealed = x'00' WHERE name = ?", (kept.key().name_of(b"first"),))
    assert [row.path for row in agent.checkpoints.undo(agent.request()).files if row.failed] == ["a"]
    assert texts(root) == {"a": "x", "b": "second"}


def test_a_diff_shows_the_changed_lines_without_secrets_or_escapes(agent, root):
    write(root, {"a": "".join(f"line {number}\n" for number in range(1, 41)), ".env": "API_TOKEN=abcd1234efgh5678\n"})
    agent.does(r"sed -i 's/^line 9$/\x1b[31m九/; /^line 30$/d' a; echo B=1 >> .env; chmod +x .env; printf '\0' > bin")
    diffs = {path: agent.checkpoints.diff(file.first, file.last) for path, file in agent.files().items()}
    changed = [(line.sign, line.old, line.new, line.text) for line in diffs["a"].lines if line.sign in "+-"]
    assert changed == [("-", 9, None, "line 9"), ("+", None, 9, r"\x1b[31m九"), ("-", 30, None, "line 30")]
    assert [line.text for line in diffs[".env"].lines] == ["API_TOKEN=[redacted]", "B=1"]
    assert "Mode" in diffs[".env"].notes[0].render("en") and "0 → 1 bytes" in diffs["bin"].notes[0].render("en")


def test_a_file_that_a_running_program_writes_to_goes_back_only_if_the_user_says_so(agent, root):
    write(root, {"data.db": "old", "read.txt": "old"})
    agent.does("echo new | tee data.db read.txt")
    with open(root / "data.db", "a") as written, open(root / "read.txt") as read:
        server = subprocess.Popen(["sleep", "60"], stdin=read if sys.platform == "linux" else None, stdout=written)
    try:
        assert agent.undo() == {"data.db": "keep", "read.txt": "revert"}
        [row] = agent.checkpoints.preview(agent.request()).files
        assert row.disputed and "running program" in row.why.render("en")
        assert agent.undo(overwrite=True) == {"data.db": "revert"}
    finally:
        server.kill()
        server.wait()


def test_an_edit_during_a_long_command_is_in_doubt_and_can_be_kept_or_redone(agent, root, monkeypatch):
    monkeypatch.setattr(blame, "_LONG_CALL_SECONDS", 0)
    with agent.turn():
        call = agent.begin("make > log", names=["log"])
        write(root, {"log": "built", "new/draft": "mine", "new/built": ""})
        agent.end(call)
    assert {path for path, file in agent.files().items() if file.in_doubt} == {"new/draft", "new/built"}
    warning = agent.checkpoints.preview(agent.request()).warnings[0].render("en")
    assert "name them: new/built, new/draft. Reins cannot tell" in warning
    agent.checkpoints.undo(structs.replace(agent.request(), keep=("new/draft",)))
    assert texts(root) == {"new/draft": "mine"} and not agent.files()["new/draft"].undone
    agent.undo()
    assert set(tree(root)) == {"."}
    agent.undo("undo")
    assert texts(root) == {"new/draft": "mine"}


def test_a_repository_is_kept_whole_if_any_of_it_is_to_be_kept(agent, root):
    shell(root, "git init -q .; echo 1 > a; git add a; git commit -qm first")
    agent.does("echo 2 > a; git commit -qam second")
    before = tree(root / ".git")
    agent.checkpoints.undo(structs.replace(agent.request(), keep=(".git/HEAD",)))
    assert tree(root / ".git") == before and (root / "a").read_text() == "1\n"


@pytest.mark.parametrize(
    ("command", "by"),
    [
        ("sleep 5; echo 1 > a", "unknown"),
        ("until [ -e go ]; do sleep 1; done; cat b >> a", "unknown"),
        ("sleep 5; python3 x.py > a", "call"),
        ("sleep 5; echo 1 | tee a $OTHER", "call"),
        ("sleep 5; for f in *; do cp $f $f.old; done; touch a", "call"),
    ],
)
def test_a_command_that_only_waits_and_writes_what_it_names_is_not_blamed_for_more(app, agent, root, command, by):
    with agent.turn():
        call = agent.describe(command=command)
        agent.checkpoints.before(Cleared(call, app.gate.assess(call).found.effects))
        write(root, {"a": "1", "other": "mine"})
        agent.end(call)
    assert {path: file.by for path, file in agent.files().items()} == {"a": "call", "other": by}
    assert any(str(root / "other") in files.paths for files in agent.checkpoints.changed_by(call)) == (by == "call")
    assert agent.undo() == {"a": "remove", "other": "keep" if by == "unknown" else "remove"}


def test_a_change_between_calls_goes_back_only_by_name_and_can_be_redone(agent, root):
    write(root, {"d/only": "1", "mine": "1"})
    agent.does("true")
    shell(root, "rm -r d; echo 2 > mine")
    assert agent.undo("all") == {}
    with pytest.raises(BadInput, match="Name the file"):
        agent.undo("others")
    assert agent.undo("others", paths=("d/only",)) == {"d/only": "restore"}
    assert texts(root) == {"d/only": "1", "mine": "2"} and agent.undo("others", paths=("d",)) == {}
    assert [other.path for other in agent.checkpoints.listing("s").others] == ["mine"]
    agent.undo("undo")
    assert texts(root) == {"mine": "2"}
