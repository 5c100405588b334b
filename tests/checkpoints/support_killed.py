"""Runs a call or an undo again and again, killed one write later each time. Prints how many it took."""

import os
import shutil
import signal
import sqlite3
import sys
from itertools import count
from pathlib import Path

from dsh_reins.checkpoints import scan
from tests.checkpoints.support import Agent, tree, write

START = {"keep": "1", "d/gone": "2", "d/edited": "3", "becomes folder": "4", "becomes file/a": "5"}
WRITES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.symlink", "os.utime")


def damage(root):
    """Each step is a kill point too."""
    (root / "d/gone").unlink()
    (root / "becomes folder").unlink()
    shutil.rmtree(root / "becomes file")
    write(root, {"d/edited": "6", "becomes folder/b": "7", "becomes file": "8"})
    (root / "link").symlink_to("keep")


def die_at(step):
    """Before that write to a file, or that statement which ends a transaction."""
    steps, connect = count(), sqlite3.connect

    def tick():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def hook(event, args):
        writes = event in WRITES or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and ".dsh/" not in os.fsdecode(str(args[0])):
            tick()

    def traced(*args, **options):
        connection = connect(*args, **options)
        connection.set_trace_callback(lambda sql: sql == "COMMIT" and tick())
        return connection

    sys.addaudithook(hook)
    sqlite3.connect = traced


def act(home, root):
    agent = Agent(home, root)
    with agent.turn():
        call = agent.begin("damage")
        damage(root)
        agent.end(call)


def in_child(action, step=None):
    """Whether it was killed."""
    if not (child := os.fork()):
        if step is not None:
            die_at(step)
        try:
            action()
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), f"step {step}"
    return status != 0


def attempt(folder, what, step):
    home, root = folder / ".dsh", folder / "project"
    write(root, START)
    before = tree(root)
    was_killed = in_child(lambda: act(home, root), step if what == "checkpoint" else None)
    damaged = tree(root)
    if what == "undo":
        was_killed = in_child(lambda: Agent(home, root).undo("all"), step)

    def recover():
        agent = Agent(home, root)
        agent.undo("all", overwrite=what == "checkpoint")
        assert tree(root) == before
        agent.undo("undo")
        assert tree(root) == damaged

    in_child(recover)
    return was_killed


if __name__ == "__main__":
    scan._BATCH_ROWS = 3
    folder, what = Path(sys.argv[1]), sys.argv[2]
    print(next(step for step in count() if not attempt(folder / str(step), what, step)))
