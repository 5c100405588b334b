"""Runs one change to a profile again and again, each time killed one step later. Arguments: folder, action, SPEC.

Each run has its own copy of `folder/home`, which is left as `folder/N`.
"""

import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import writer_lock
from dsh_reins.plugins import installing
from dsh_reins.plugins.source import pack
from dsh_reins.plugins.source.candidate import Candidate

CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.symlink")


def die_at(step, home):
    steps = count()

    def hook(event, args):
        writes = event in CHANGES or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and str(args[0]).startswith(str(home)) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def change(home, action, source):
    profile = App(Home(home)).plugins.profile("web")
    if action == "rollback":
        profile.rollback(profile.rollback_target(None))
        return
    pack.to_tarball(Path(source), home / "p.tgz")
    profile.snapshots.take("add")
    with writer_lock(profile.folder):
        installing.install(profile.folder, Candidate(Path(source)), home / "p.tgz")


def main(folder, action, source):
    App(Home(folder / "home")).plugins.settings()  # Imports once, before the forks.
    import filelock  # noqa: F401

    import dsh_reins.vault  # noqa: F401

    for step in count():
        home = shutil.copytree(folder / "home", folder / str(step), symlinks=True)
        if not (child := os.fork()):
            die_at(step, home)
            change(home, action, source)
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(status)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
