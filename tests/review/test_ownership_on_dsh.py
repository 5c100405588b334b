"""Whose work a call would take, as the real checkpoints tell it."""

import subprocess
import sys

import pytest

from dsh_reins.dsh.scripted import bash
from tests.review.support import reviewing, says
from tests.support.approvals import answering

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash commands")
# A system with no tight sandbox reviews these under the second name.
ITS_OWN = ("contained", "own-work")


def test_the_agent_may_undo_its_own_work_and_not_the_users(web):
    project = web.stage.user_home / "whose"
    project.mkdir()
    for name in ("a.py", "b.py"):
        (project / name).write_text("1\n")
    for step in ("init", "config user.name Dev", "config user.email dev@example.test", "add .", "commit -m First"):
        subprocess.run(["git", *step.split()], cwd=project, check=True, capture_output=True)
    session = web.session(project)
    reviewing(web, says("deny"))

    def last_rule(*commands):
        with answering(web, "rejected"):
            web.play(session, *map(bash, commands))
        return web.api.reins("review.log", session=session)["rows"][0]["rule"]

    assert last_rule("ls > made.txt", "date > made.txt") == "workspace-write"
    assert last_rule("sed -i.bak s/1/2/ a.py && rm a.py.bak", "git add -A && git commit -qm Second") == "local-git"
    assert last_rule("echo 3 >> a.py", "git restore a.py") in ITS_OWN
    assert last_rule("mkdir try && echo 1 > try/a.csv", "rm -r try") in ITS_OWN

    (project / "b.py").write_text("half done\n")
    (project / "notes.md").write_text("My only copy.\n")
    assert last_rule("echo more >> b.py", "git commit -qam Third") == "commits-users-work"
    assert last_rule("git restore b.py") == "loses-work"
    assert last_rule("mkdir out && mv notes.md out/", "rm -rf out") == "loses-work"
    assert (project / "out/notes.md").read_text() == "My only copy.\n"

    reviewing(web, says("allow"))
    assert last_rule("git add -A") == "commits-users-work"
    assert last_rule("git commit -qm Third") == "local-git"
