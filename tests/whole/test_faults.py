"""A shared home, a state file that cannot be used, a full disk and a lost Python, across all capabilities."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from benchmarks.running import worker_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call
from dsh_reins.dsh.web import WebError
from tests.aside import support as asides
from tests.handoff.support import FULL, chain, hand_off, reporting
from tests.ports.support import in_panel
from tests.support.approvals import answering
from tests.whole.support import (
    COMMIT,
    RULE,
    UNCONFINED,
    files_under,
    reading_commands,
    slash_commands,
    strict_reviewer,
)

READ = call("read", file_path="notes.md")


@pytest.fixture(autouse=True)
def notes(stage):
    (stage.workspace / "notes.md").write_text("Kept.")


def worked(web, server):
    """A session in its second generation, with a rule, a server and an aside."""
    strict_reviewer(web.stage.model)
    first = web.session()
    web.play(first, bash(server.command, run_in_background=True, **UNCONFINED), saying=f"Serve it. {RULE}")
    asides.start(web, first, "An answer.")
    return hand_off(web, first)


def assert_narrowed(web, session, server, cause):
    """Reads and prompts go on, a change needs the user, and whatever cannot work names the cause."""
    with answering(web, "rejected") as asked:
        steps = READ, COMMIT, reporting(FULL, call("write", file_path="new.txt", content="x")), "Still here."
        read, commit, write = web.play(session, *steps)
    assert "Kept." in read
    assert len(asked) == 2 and cause in commit and cause in write
    assert not (web.stage.workspace / "committed.txt").exists() and not (web.stage.workspace / "new.txt").exists()
    assert server.port in in_panel(web)
    assert cause in web.api.command(session, "/reins")["text"]
    for line in [*slash_commands(server.port), "/rules add Never push", "/btw Why?", "/handoff", "/reins allow /usr"]:
        answer = web.api.command(session, line)
        assert answer["kind"] == "success" or cause in answer["text"], (line, answer)
    assert web.send(session, "Are you there?")[-1].data["reason"] == {"kind": "completed"}


def assert_commands_cope(cli, session, cause):
    for command in reading_commands(session):
        result = cli(*command, "--json")
        assert result.exit_code == 0 or (result.exit_code == 1 and re.search(cause, result.output)), (
            command,
            result.output,
        )
        json.loads(result.stdout)
    for command in (("ports",), ("review", "check", "ls")):
        assert cli(*command).exit_code == 0
    doctor = cli("doctor")
    assert doctor.exit_code == 1 and re.search(cause, doctor.stdout), doctor.output


def assert_whole_again(web, session):
    [commit, write] = web.play(session, COMMIT, call("write", file_path="new.txt", content="x"))
    assert RULE in commit and not write.startswith("Error:")
    assert asides.settled(web, asides.listed(web, session)[0]["id"])["answer"] == "An answer."
    assert len(chain(web, hand_off(web, session))) == 3


def test_two_dsh_processes_share_one_home(stage, servers, cli):
    stage.install()
    strict_reviewer(stage.model)

    def work(web, server, name):
        first = web.session()
        writes = [call("write", file_path=f"{name}-{number}.txt", content="x") for number in range(10)]
        serve = bash(server.command, run_in_background=True, **UNCONFINED)
        web.play(first, serve, *writes, saying=f"Serve {name}. {RULE}")
        asides.start(web, first, "An answer.")
        second = hand_off(web, first)
        assert RULE in web.play(second, COMMIT)[0]
        return first, second

    made = servers.new(), servers.new()
    with stage.web() as one, stage.web() as other, ThreadPoolExecutor() as pool:
        chains = list(pool.map(work, (one, other), made, ("one", "other")))
        for web in (one, other):
            assert [in_panel(web)[server.port]["origin"]["session"] for server in made] == [c[0] for c in chains]
        other.process.stop()
        assert RULE in one.play(chains[1][1], COMMIT)[0]
        until(lambda: json.loads(cli("review", "stats", "--json").stdout)["calls"] == 25)
    assert cli("doctor").exit_code == cli("sessions", "check").exit_code == 0


def test_a_damaged_or_newer_state_file_narrows_everything_and_is_left_alone(stage, servers, cli):
    stage.install()
    server, state = servers.new(), stage.home.reins / "state.db"
    with stage.web() as web:
        session = worked(web, server)

        def swap_in(data):
            """As between two starts."""
            worker = worker_of(web)
            worker.suspend()
            for path in stage.home.reins.glob("state.db*"):
                path.unlink()
            state.write_bytes(data)
            worker.kill()
            until(lambda: worker_of(web) != worker)

        with closing(sqlite3.connect(state)) as live, closing(sqlite3.connect(stage.root / "copy.db")) as copy:
            live.backup(copy)
        sound = (stage.root / "copy.db").read_bytes()
        with closing(sqlite3.connect(stage.root / "copy.db")) as copy, copy:
            copy.execute("UPDATE formats SET version = version + 50")
        newer = (stage.root / "copy.db").read_bytes()

        for data in (b"not a database" * 100, sound[:4096] + b"\xff" * (len(sound) - 4096), newer):
            swap_in(data)
            assert_narrowed(web, session, server, "state.db")
            assert_commands_cope(cli, session, "state.db")
            assert state.read_bytes() == data
        swap_in(sound)
        assert_whole_again(web, session)


def test_a_full_disk_narrows_everything_until_there_is_room(stage, servers, cli, request):
    if "REINS_OWN_MOUNTS" not in os.environ:
        return again_with_own_mounts(request, stage.root)
    install_on_a_full_disk(cli, stage.root / "small home")
    mount_small_disk(stage.home.reins)  # Only ours, so that DSH goes on writing its logs.
    stage.install()
    server, filler, settings = servers.new(), stage.home.reins / "filler", stage.home.reins / "config.toml"
    settings.write_text("# Mine.\n")
    with stage.web() as web:
        session = worked(web, server)
        with closing(sqlite3.connect(stage.home.reins / "state.db")) as db:  # Else writes reuse the journal's room.
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        fill(filler)
        web.play(session, READ)
        assert_narrowed(web, session, server, "full")
        filler.unlink()
        assert_whole_again(web, session)
    fill(filler)
    assert_commands_cope(cli, session, "is full|disk I/O")
    assert settings.read_text() == "# Mine.\n"
    filler.unlink()
    assert cli("doctor").exit_code == 0
    return None


def install_on_a_full_disk(cli, home):
    """Each attempt fails with its cause, and changes nothing that DSH reads."""
    mount_small_disk(home)
    for command in ("install",), ("uninstall", "--yes"):
        before = files_under(home / "profiles")
        fill(home / "filler")
        refused = cli(*command, "--home", home)
        assert refused.exit_code == 1 and re.search("is full|No space", refused.stderr), refused.output
        assert files_under(home / "profiles") == before
        (home / "filler").unlink()
        assert cli(*command, "--home", home).exit_code == 0


def mount_small_disk(folder):
    folder.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m,mode=700", "small", folder], check=True)


def again_with_own_mounts(request, folder):
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    trial = [*private, "mount", "-t", "tmpfs", "small", folder]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this system lets us mount no disk of our own")
    argv = [*private, sys.executable, "-m", "pytest", "-q", f"--basetemp={folder / 'again'}", request.node.nodeid]
    env = os.environ | {"REINS_OWN_MOUNTS": "1"}
    done = subprocess.run(argv, env=env, cwd=request.config.rootpath, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    assert shutil.disk_usage(path).free == 0


def test_with_its_python_moved_away_nothing_runs_and_all_say_how_to_mend_it(stage, cli):
    stage.install()
    for manifest in stage.home.profile("web").rglob("host/manifest.json"):
        manifest.write_text(manifest.read_text().replace(sys.prefix, str(stage.root / "moved")))
    with stage.web() as web:
        session = web.session()
        assert "reins doctor" in web.play(session, READ)[0]
        for line in [*slash_commands(1), "/btw Why?", "/handoff"]:
            answer = web.api.command(session, line)
            assert answer["kind"] == "error" and "reins doctor" in answer["text"], (line, answer)
        assert "reins install" in cli("doctor").stdout
        assert cli("install").exit_code == 0

        def is_back():
            with suppress(WebError):
                return web.api.reins("reins.health")

        until(is_back)
        assert "Kept." in web.play(session, READ)[0]
