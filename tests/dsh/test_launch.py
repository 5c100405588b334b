import os
import sys

import psutil
import pytest

from dsh_reins.demo.stage import until
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import KEPT_LINES, DshProcess, scratch_env
from dsh_reins.dsh.runtime import Runtime

PYTHON = Runtime((sys.executable, "-uc"))
PARENT = """
import subprocess as s, sys, time
child = s.Popen([sys.executable, "-c", "import time; time.sleep(99)"], stdout=s.DEVNULL, stderr=s.DEVNULL)
print(f"dsh web: http://127.0.0.1/{child.pid}")
time.sleep(99)
"""


def test_output_is_bounded_and_an_exit_ends_the_wait_for_a_url():
    seen = []
    with DshProcess(PYTHON, ["[print(n) for n in range(9999)]; exit(3)"], env=os.environ, on_line=seen.append) as dsh:
        assert dsh.wait_url(60) is None
        assert dsh.returncode == 3
    until(lambda: len(seen) == 9999)
    assert dsh.output.splitlines() == seen[-KEPT_LINES:]


@pytest.mark.parametrize("spare", [True, False])
def test_stopping_ends_children_unless_they_are_spared(spare):
    with DshProcess(PYTHON, [PARENT], env=os.environ) as dsh:
        child = psutil.Process(int(dsh.require_url(60).rpartition("/")[2]))
        dsh.stop(spare_children=spare)
    if spare:
        assert child.status() != psutil.STATUS_ZOMBIE
        child.kill()
    until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_a_scratch_environment_has_none_of_the_users_secrets(monkeypatch, tmp_path):
    for name in ("DEEPSEEK_API_KEY", "GITHUB_TOKEN", "HTTPS_PROXY", "NODE_OPTIONS"):
        monkeypatch.setenv(name, "private")
    assert "private" not in scratch_env(Home(tmp_path / "dsh"), tmp_path, "http://127.0.0.1:1").values()
