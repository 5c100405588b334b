"""What a checkpoint holds, what it leaves out, and whom it holds responsible."""

import os
import shutil
import sqlite3
import sys
import threading
import time
from contextlib import closing

import pytest

from dsh_reins.checkpoints import limits, pruning, scan
from dsh_reins.checkpoints.limits import MB
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.errors import Cancelled, Refused
from dsh_reins.protection import FileFacts
from tests.checkpoints.support import TAG, shell, tree, write

ordinary_user = pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root can read everything")


def covers(agent):
    return agent.checkpoints.covers(agent.describe())


def test_only_evidence_leaves_a_folder_out(agent, root):
    rebuildable = {
        "target/CACHEDIR.TAG": TAG,
        "web/node_modules/.package-lock.json": "{}",
        "env/lib/python3.12/site-packages/a.py": "x",
        "env/lib/python3.12/site-packages/a-1.dist-info/RECORD": "a.py,,1",
        "src/__pycache__/a.pyc": "x",
    }
    kept = ("out/a", "build/a", "node_modules/mine.js", "fake/CACHEDIR.TAG", "env/pyvenv.cfg", "env/lib/mine.py")
    write(root, rebuildable | dict.fromkeys((*kept, "site-packages/a", "b/__pycache__/notes.txt"), "x"))
    assert covers(agent)
    assert [name for name in rebuildable if agent.facts(name).restorable] == []
    agent.does("rm -rf ./*")
    assert agent.undo()["target"] == "keep"
    assert {name for name, found in tree(root).items() if isinstance(found, tuple)} == {
        *kept,
        "site-packages/a",
        "b/__pycache__/notes.txt",
    }


def test_a_mark_planted_in_a_kept_folder_hides_nothing_and_a_removed_one_costs_no_file(agent, root):
    write(root, {"data/only.csv": "1", "cache/CACHEDIR.TAG": TAG, "cache/mine": "2"})
    agent.does(f"echo '{TAG}' > data/CACHEDIR.TAG", "rm data/only.csv", "rm cache/CACHEDIR.TAG; touch cache")
    agent.undo()
    assert (root / "data/only.csv").read_text() == "1" and (root / "cache/mine").read_text() == "2"


def test_a_file_that_changes_within_one_tick_of_the_clock_is_read_again(agent, root, monkeypatch):
    monkeypatch.setattr(scan, "stamp_of", lambda found: found.st_size)
    monkeypatch.setattr(scan, "changed_at", lambda found: time.time_ns())
    with agent.turn():
        agent.call("echo 1 > a")
        (root / "a").write_text("2\n")
        agent.call("echo 3 > a")
    agent.undo("call", call=agent.last.call_id)
    assert (root / "a").read_text() == "2\n"


@pytest.mark.skipif(sys.platform != "linux", reason="inotify")
def test_events_that_are_lost_or_never_sent_lose_nothing(agent, root):
    write(root, {"a": "mine", "noise/1": "", "noise/2": "", "d/b": "mine", "c": "mine"})
    os.link(root / "c", root.parent / "elsewhere")
    with open("/proc/sys/fs/inotify/max_queued_events") as limit:
        events = min(int(limit.read()), 100_000)
    with agent.turn():
        for number in range(events):
            os.utime(root / "noise" / str(1 + number % 2))
        (root / "d/b").write_text("edited after the queue was full")
        (root.parent / "elsewhere").write_text("edited through another name")
        before = tree(root)
        agent.call("rm d/b c")
        agent.call("sleep 0.02; ln a gone; echo overwritten > gone; rm gone; sleep 0.03")
    agent.undo()
    assert tree(root) == before


def test_what_is_too_large_is_named_and_never_destroyed(agents, root):
    agent = agents(file_mb=1)
    write(root, {"report": "mine"})
    with open(root / "huge", "wb") as file:
        file.truncate(20 << 30)
    assert not covers(agent) and "cannot keep huge" in agent.link.told[0]
    assert agent.checkpoints.health()[0].state == "warn"
    assert (agent.facts("huge").restorable, agent.facts("report").restorable) == (False, True)
    with pytest.raises(Refused, match="no longer be kept"):
        agent.begin(contained=True)
    agent.does("mv huge report")
    agent.undo()
    assert (root / "huge").stat().st_size == 20 << 30 and (root / "report").read_text() == "mine"
    agent.does("truncate -s 5M report new")
    assert agent.undo() == {"report": "revert", "new": "keep"}
    assert (root / "report").read_text() == "mine" and (root / "report.before-undo").stat().st_size == 5 * MB
    assert "could not keep" in agent.does("rm huge")
    assert agent.checkpoints.folders.vault.size() < 2 * MB


def test_a_heavy_workspace_keeps_its_small_files(agents, root):
    agent = agents(workspace_mb=1)
    write(root, {"a.py": "code", **{f"data/{number}": str(number) * 400_000 for number in range(4)}})
    assert not covers(agent)
    assert agent.facts("a.py").restorable and not agent.facts("data/0").restorable


def test_of_a_crowded_folder_only_named_files_are_kept_and_no_other_counts_as_new(agents, root):
    agent = agents(workspace_files=20)
    write(root, {f"d/{number}": str(number) for number in range(50)})
    before = tree(root)
    assert not covers(agent) and "more than 20 files" in agent.link.told[0]
    assert agent.checkpoints.folders.vault.holders() == []
    agent.does("rm d/1; mkdir -p x/y; echo new > x/y/z", names=("d/1", "x/y/z"))
    assert set(agent.files()) == {"d/1", "x/y/z"}
    agent.undo()
    assert tree(root) == before


def test_a_call_does_not_wait_for_a_slow_checkpoint_and_its_undo_removes_nothing_of_the_users(agents, root):
    agent = agents(wait_seconds=1e-9)
    write(root, {f"{number}/file": "mine" for number in range(30)})
    before, agent.link.later = tree(root), []
    agent.does("rm 7/file", names=["7/file"])
    assert "still being taken" in agent.link.told[0]
    for job in agent.link.later:
        job()
    assert "without a whole checkpoint" in agent.checkpoints.preview(agent.request()).warnings[0].render("en")
    assert agent.undo() == {"7/file": "restore"} and tree(root) == before


def test_a_full_disk_stops_no_call_and_loses_nothing_that_was_kept(agent, root, monkeypatch):
    write(root, {"a": "mine"})
    assert covers(agent)
    with monkeypatch.context() as full:
        full.setattr(limits.shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(1 << 40, 1 << 40, MB))
        agent.does("rm a; echo new > b")
        assert not covers(agent) and "cannot keep b" in agent.link.told[0]
    store = agent.checkpoints.folders.store
    (pages,) = store.read(SCHEMA, "PRAGMA page_count")[0]
    store.read(SCHEMA, f"PRAGMA max_page_count = {pages}")
    agent.does("head -c 200000 /dev/urandom > c")
    assert "No checkpoint was taken" in agent.link.told[-1] and not covers(agent)
    store.read(SCHEMA, "PRAGMA max_page_count = 1000000")
    assert covers(agent) and agent.undo("turn", turn=1)["a"] == "restore"
    assert (root / "a").read_text() == "mine"


@ordinary_user
def test_taking_away_permissions_is_taken_back(agent, root):
    write(root, {"a": "1", "d/b": "2", "e/c": "3"})
    before = tree(root)
    agent.does("chmod 0 a d", "rm e/c; chmod 500 e .")
    agent.undo()
    assert tree(root) == before


def test_the_store_is_private_sealed_and_never_part_of_a_workspace(agents, app):
    user = app.home.path.parent
    write(user, {"notes": "hunter2hunter2", ".dsh/sessions/log": "x"})
    agent = agents(root=user)
    agent.does("echo more >> notes; echo y >> .dsh/sessions/log")
    assert set(agent.files()) == {"notes"} and not agent.facts(".dsh/sessions/log").restorable
    stored = tree(app.home.reins)
    assert all(b"hunter2" not in found[1] for found in stored.values() if isinstance(found, tuple))
    assert stored["."] & 0o077 == stored["content"] & 0o077 == stored["content/content.db"][0] & 0o077 == 0


def test_no_hook_or_filter_runs_and_the_repository_is_not_written(agent, root):
    shell(root, "git init -q .; echo a > a; git add a; git commit -qm a; echo '* filter=x' > .gitattributes")
    shell(root, "for key in core.fsmonitor filter.x.clean filter.x.smudge; do git config $key 'touch ../ran'; done")
    before = tree(root)
    assert agent.does("rm a") == ""
    agent.undo()
    assert tree(root) == before and not (root.parent / "ran").exists()


@pytest.mark.parametrize("lost", ["reins-snapshots.key", "reins/content"])
def test_after_the_key_or_the_store_is_lost_files_are_kept_anew(agent, root, lost):
    write(root, {"a": "mine"})
    agent.does("echo 1 > b")
    shell(agent.home, f"rm -r {lost}")
    agent.does("rm a")
    assert agent.undo() == {"a": "restore"} and (root / "a").read_text() == "mine"


def test_a_newer_store_is_refused_and_left_alone(agent, agents):
    agent.does("echo 1 > b")
    with closing(sqlite3.connect(agent.checkpoints.folders.store.path)) as db, db:
        db.execute("UPDATE formats SET version = 99 WHERE area = 'checkpoints'")
    later = agents()
    assert not covers(later)
    with pytest.raises(Refused, match="newer Reins"):
        later.undo()


def test_a_further_writable_folder_is_kept_too(agents, root):
    other = root.parent / "worktree"
    write(other, {"a": "mine"})
    agent = agents(further=[str(other)])
    agent.does("rm ../worktree/a; touch b")
    assert agent.undo() == {"b": "remove", str(other / "a"): "restore"} and (other / "a").exists()


@pytest.mark.parametrize("workspace", ["sub", "../worktree"])
def test_a_repository_outside_the_workspace_is_kept_but_not_the_files_beside_it(agents, root, workspace):
    write(root, {"sub/a": "1", "beside": "1"})
    shell(root, "git init -q .; git add .; git commit -qm a; git worktree add -q ../worktree; git branch unpushed")
    agent, before = agents(root=(root / workspace).resolve()), tree(root / ".git")
    assert covers(agent)
    agent.does("echo 1 > new; git add new; git commit -qm new")
    assert '".git"' in agent.does(f"rm -rf '{root}'/.git/*; echo 2 > '{root}/beside'")
    assert agent.undo("all") == {"new": "remove", str(root / ".git"): "revert"}
    assert tree(root / ".git") == before and (root / "beside").read_text() == "2\n"
    agent.does("echo 1 > new; git add new; git commit -qm new")
    shell(root, "git commit -qm mine beside")
    assert agent.undo()[str(root / ".git")] == "keep"


def test_a_worktree_of_a_bare_repository_is_not_covered(agents, root):
    shell(root, "git init -q .; git commit -q --allow-empty -m a; git clone -q --bare . ../bare")
    shell(root, "git -C ../bare worktree add -q ../worktree")
    assert not covers(agents(root=root.parent / "worktree"))


def test_review_learns_who_made_a_file(agent, agents, root):
    write(root, {"mine": "1", "edited": "2\n", "moved": "3"})
    agent.does("mkdir out mixed; echo a > out/a; echo b > mixed/b; echo c > c", "echo x >> edited; mv moved renamed")
    write(root, {"mixed/users": "4", "c": "the user's now"})
    made = [name for name in ("mine", "edited", "renamed", "out", "out/a", "mixed", "c") if agent.facts(name)[0]]
    assert made == ["out", "out/a"] and not agents("other").facts("out").made_by_agent
    assert agent.facts("edited") == FileFacts(
        False, True, True, shell(root, "echo 2 | git hash-object --stdin").strip()
    )
    assert agent.facts("../elsewhere") == agent.facts("*.txt") == FileFacts()


def test_the_agent_and_the_user_hear_of_lost_files_and_of_no_others(agent, root):
    write(root, {"tracked": "1", "edited": "2", "crlf": "a\n"})
    shell(root, "git init -q .; git add .; git commit -qm a; printf 'a\\r\\n' > crlf; echo dirty >> edited")
    write(root, {"only": "3", "emptied": "4", "moved": "5", "blank": ""})
    assert agent.does("echo own > own; echo more >> tracked", "rm own tracked crlf blank; mv moved there") == ""
    assert agent.changes.attention() == []
    told = agent.does("rm only edited; : > emptied; touch other")
    assert all(f'"{name}"' in told for name in ("only", "edited", "emptied"))
    assert {path for path, file in agent.files().items() if file.lost} == {"only", "edited", "emptied"}
    [item] = agent.changes.attention()
    assert (item.kind, item.session) == ("changes", "s") and "only" in item.text.render("zh")
    assert agent.undo("lost", turn=2) == {"only": "restore", "edited": "restore", "emptied": "revert"}
    assert agent.changes.attention() == []
    assert '".git"' in agent.does("rm -rf .git")
    agent.changes.dismiss(["s"])
    assert agent.changes.attention() == []


def test_each_change_has_its_author_or_says_that_it_cannot_be_told(agent, agents, root):
    other = agents("other")
    with agent.turn(), other.turn():
        edit = agent.begin(tool="write", names=["written"])
        write(root, {"written": "", "users": ""})
        agent.end(edit)
        mine, theirs = agent.begin("make"), other.begin("make", names=["theirs"])
        write(root, {"either": "", "theirs": ""})
        other.end(theirs)
        write(root, {"mine": ""})
        agent.end(mine)
        agent.end(agent.begin("serve > log", names=["log"]), job="j1")
        write(root, {"log": "", "job or user": ""})
        agent.checkpoints.job_ended("s", "j1", "s")
        write(root, {"later": ""})
    found = {path: file.by for path, file in agent.files().items()}
    assert found == {"written": "call", "either": "unknown", "mine": "call", "log": "job", "job or user": "unknown"}
    assert {path: file.by for path, file in other.files().items()} == {"either": "unknown", "theirs": "call"}
    others = {each.path: each.session for each in agent.checkpoints.listing("s").others}
    assert others == {"users": "", "theirs": "other", "later": ""}
    agent.undo()
    assert set(tree(root)) == {".", "users", "either", "theirs", "job or user", "later"}


def test_what_a_deleting_job_deletes_is_its_own_and_the_agent_hears_of_it(agent, root):
    write(root, {"d/only": "1"})
    with agent.turn():
        agent.end(agent.begin("find . -delete", names=["."], kind="delete"), job="j1")
    shell(root, "rm -r d")
    agent.checkpoints.job_ended("s", "j1", "s")
    agent.does()
    assert '"d/only"' in agent.news[0][1] and agent.undo() == {"d/only": "restore"}


def test_a_call_wrongly_taken_to_only_read_can_still_be_taken_back(agent, root):
    write(root, {"a": "x\n", "d/b": "y"})
    before = tree(root)
    agent.does("sleep 0.02; sed -n -i s/x/y/ a; rm d/b", read_only=True)
    assert {file.by for file in agent.files().values()} == {"unknown"}
    agent.undo(overwrite=True)
    assert tree(root) == before


def test_a_call_that_dsh_refused_after_us_is_not_blamed_for_later_edits(agent, root):
    with agent.turn():
        agent.checkpoints.call_ended("s", agent.begin("make").call_id)
        write(root, {"users": "1"})
    assert agent.files() == {}


def test_a_call_that_is_cancelled_while_it_waits_leaves_nothing_open(agent, root, monkeypatch):
    def cancelled():
        raise Cancelled

    agent.does("touch a")
    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(agent.link, "check_cancelled", cancelled)
        agent.begin("make")
    write(root, {"users": "1"})
    assert agent.undo() == {"a": "remove"}


def test_no_call_runs_while_another_process_holds_the_folder(agent, agents, root):
    with agent.checkpoints.folders.at(str(root)).locked(time.monotonic()), pytest.raises(Refused, match="at work"):
        agents(wait_seconds=0.01).begin("make")


def age(agent, days):
    with agent.checkpoints.folders.store.write(SCHEMA) as db:
        db.execute("UPDATE steps SET began = began - ?1, ended = ended - ?1", (days * pruning.DAY,))
        db.execute("UPDATE folders SET used = used - ?1, pruned = pruned - ?1", (days * pruning.DAY,))


def test_old_changes_and_idle_folders_are_dropped_but_not_what_others_hold(agents, root):
    shared, idle_root = os.urandom(50_000), root.parent / "idle"
    idle_root.mkdir()
    for place in (root / "shared", idle_root / "shared"):
        place.write_bytes(shared)
    (idle_root / "own").write_bytes(os.urandom(50_000))
    agent, idle = agents(), agents("idle", root=idle_root)
    idle.does("touch x")
    agent.does("head -c 50000 /dev/urandom > a", "rm a")
    vault = agent.checkpoints.folders.vault
    age(agent, 31)
    agent.does("rm shared")
    assert [len(vault.held_by(holder)) for holder in vault.holders()] == [1] and idle.files() == {}
    assert agent.undo("all") == {"shared": "restore"} and (root / "shared").read_bytes() == shared
    idle.does("rm own")
    assert idle.undo() == {"own": "restore"}


def test_a_full_store_drops_its_oldest_changes_and_shrinks(agents, root):
    agent = agents(store_mb=12)
    for _ in range(8):
        agent.does("head -c 3000000 /dev/urandom > a")
        age(agent, 1)
        assert covers(agent) and agent.checkpoints.folders.vault.size() <= 12 * MB
    assert agent.undo() == {"a": "revert"}


def test_two_processes_and_a_pruner_share_one_store(agents, root):
    first, second, pruner = agents("one"), agents("two"), agents("pruner")
    write(root, {f"{session}/{number}": f"{number}" for session in ("one", "two") for number in range(10)})
    before, busy = tree(root), threading.Event()

    def work(agent):
        with agent.turn():
            for number in range(10):
                path = f"{agent.session}/{number}"
                agent.call(f"echo {number} shared > {path}", names=[path])

    def prune():
        while not busy.wait(0.002):
            with pruner.checkpoints.folders.store.write(SCHEMA) as db:
                db.execute("UPDATE folders SET pruned = 0")
            pruning.prune(pruner.checkpoints.folders)

    threads = [threading.Thread(target=work, args=[agent]) for agent in (first, second)]
    (pruning_thread := threading.Thread(target=prune)).start()
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    busy.set()
    pruning_thread.join()
    after = tree(root)
    assert first.link.told == second.link.told == []
    assert len(first.undo()) == len(second.undo()) == 10 and tree(root) == before
    assert len(first.undo("undo")) == len(second.undo("undo")) == 10 and tree(root) == after
