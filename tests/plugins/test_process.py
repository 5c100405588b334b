"""Reading how a trial's DSH ended, with a stand-in for DSH."""

import sys

from dsh_reins.demo.stage import until
from dsh_reins.plugins.trial.process import TrialDsh
from dsh_reins.plugins.trial.record import Job

SLOW_TO_EXIT = """
import os, pathlib, time
pathlib.Path(os.environ["REINS_TRIAL"], "notes/crash").write_text("Error: boom")
time.sleep(0.5)
raise SystemExit(1)
"""


def test_a_crash_counts_although_dsh_is_slow_to_exit(tmp_path):
    (tmp_path / "work").mkdir()
    job = Job(str(tmp_path), (sys.executable, "-c", SLOW_TO_EXIT), (), 60, 0, None, False, None, None, False)
    with TrialDsh(job, "http://127.0.0.1:9") as dsh:
        crash = dsh.notes / "crash"
        until(lambda: crash.exists() and crash.read_text())
        ended = dsh.result()
    assert (ended.status, ended.crash) == (1, "Error: boom")
