import subprocess
import sys
from pathlib import Path

import pytest

from tests.checkpoints.support import write


@pytest.mark.parametrize("what", ["checkpoint", "undo"])
def test_a_kill_at_any_step_loses_nothing(tmp_path, what):
    argv = [sys.executable, "-m", "tests.checkpoints.support_killed", tmp_path, what]
    done = subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 15


def test_after_a_kill_in_a_call_only_what_may_be_the_users_is_asked_about(agent, agents, root):
    write(root, {"named": "1", "deleted": "1", "either": "1"})
    agent.begin("make", names=["named"])
    write(root, {"named": "2", "either": "2"})
    (root / "deleted").unlink()
    agent.checkpoints.folders.owners._held.release()  # As its death would.
    assert agents().undo() == {"named": "revert", "deleted": "restore", "either": "keep"}
