"""A worker that is killed, hung, missing or talking nonsense never lets a call run."""

import json
import os
import signal
import sys

import psutil
import pytest
from deepseek_harness import DeepSeekHarness

from benchmarks.running import worker_of
from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.scripted import call
from dsh_reins.setup.install import install
from dsh_reins.worker.manifest import PROTOCOL, manifest

FAKE_WORKER = """
import json, sys
protocol, *answers = sys.argv[1:]
for line in sys.stdin:
    message = json.loads(line)
    if "id" not in message:
        continue
    result = {"protocol": int(protocol)} if message["method"] == "reins.hello" else None
    answer = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result})
    if message["method"] == "calls.before":
        verdict = answers.pop(0)
        answer = answer.replace("null", verdict) if verdict.startswith("{") else verdict
    print(answer, flush=True)
"""
MALFORMED = ['{"allow": "yes"}', '{"allow": false}', '{"kind": "allow"}', "{}"]


def fake(*answers, protocol=PROTOCOL):
    return [sys.executable, "-c", FAKE_WORKER, str(protocol), *answers]


def write(name):
    return call("write", file_path=name, content="x")


@pytest.mark.parametrize(
    ("argv", "causes"),
    [
        pytest.param(["/moved/venv/python"], ["could not start"], id="missing"),
        pytest.param([sys.executable, "-c", "raise SystemExit('no msgspec')"], ["no msgspec"], id="broken"),
        pytest.param(fake(protocol=PROTOCOL + 1), ["not this bundle's version"], id="other-version"),
        pytest.param(
            fake(*MALFORMED, "Segmentation fault"),
            ["no usable verdict"] * len(MALFORMED) + ["not a Reins message"],
            id="nonsense",
        ),
    ],
)
def test_no_faulty_worker_lets_a_call_run(stage, model, argv, causes):
    install(stage.home, "sdk", stage.runtime, json.dumps({**json.loads(manifest()), "worker": argv}).encode())
    place = {"dsh_home": str(stage.home.path), "cwd": str(stage.workspace), "env": stage.env}
    with DeepSeekHarness(**place, initialize_timeout_seconds=120) as harness:
        harness.run(model.on("Write it.", *[write("unchecked.txt")] * len(causes)))
    refusals = next(request for request in reversed(model.requests) if request.from_agent).results
    for refusal, cause in zip(refusals, causes, strict=True):
        assert cause in refusal
        assert "dsh.profile.bundles" in refusal
    rows = App(stage.home).review.log(None, "refused", 99)  # DSH has ended, and no worker ever heard of them.
    assert [(row.rule, row.action) for row in rows] == [("unchecked", "unchecked.txt")] * len(causes)
    assert causes[-1] in rows[0].reason.render("en")
    assert not (stage.workspace / "unchecked.txt").exists()


def test_headless_dsh_exits_though_its_worker_leaves_a_child_holding_the_pipes(stage, model):
    flag = stage.root / "over"
    waits = f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.2)"
    leaves = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {waits!r}]); sys.exit('gone')"
    fields = {**json.loads(manifest()), "worker": [sys.executable, "-c", leaves]}
    install(stage.home, "headless", stage.runtime, json.dumps(fields).encode())
    args = ["headless", model.on("Write it.", write("unchecked.txt"))]
    try:
        with DshProcess(stage.runtime, args, env=stage.env, cwd=stage.workspace) as dsh:
            dsh.wait(120)
            assert dsh.returncode == 0, dsh.output
    finally:
        flag.touch()
    assert "exit 1: gone" in dsh.output
    assert not (stage.workspace / "unchecked.txt").exists()


def test_after_a_crash_the_next_call_works(web):
    session = web.session()
    web.play(session, write("before.txt"))
    crashed = worker_of(web)
    crashed.kill()
    until(lambda: not crashed.is_running())
    web.play(session, write("after.txt"))
    assert (web.stage.workspace / "after.txt").exists()
    assert "The Reins worker is down" in web.process.output


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_dsh_outlives_a_restart_with_no_file_descriptor_left(web):
    session, worker = web.session(), worker_of(web)
    dsh = worker.parent()
    limits = dsh.rlimit(psutil.RLIMIT_NOFILE)
    used = {int(name) for name in os.listdir(f"/proc/{dsh.pid}/fd")}
    # The old worker's three pipes are enough to read the manifest, and too few for the next worker's.
    dsh.rlimit(psutil.RLIMIT_NOFILE, (min(set(range(len(used) + 1)) - used) + 1, limits[1]))
    worker.kill()
    until(lambda: "EMFILE" in web.process.output)
    dsh.rlimit(psutil.RLIMIT_NOFILE, limits)
    worker_of(web)
    web.play(session, write("recovered.txt"))
    assert (web.stage.workspace / "recovered.txt").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_hung_worker_is_replaced_and_its_call_does_not_run(web):
    def freeze_then_write(request):
        worker_of(web).send_signal(signal.SIGSTOP)
        return write("hung.txt")

    session = web.session()
    _, hung, again = web.play(session, write("awake.txt"), freeze_then_write, write("again.txt"))
    assert "stopped answering" in hung
    assert not (web.stage.workspace / "hung.txt").exists()
    assert (web.stage.workspace / "again.txt").exists(), again
    [row] = web.api.reins("review.log", session=session, only="refused")["rows"]
    assert (row["rule"], row["action"]) == ("unchecked", "hung.txt")
    assert "stopped answering" in row["reason"]["en"]
    notices = json.loads(web.api.fetch("POST", "/api/reins/state", {})[2])["notices"]
    assert [notice["text"]["en"] for notice in notices if "worker" in notice["text"]["en"]] == []


def test_the_worker_gets_no_key_imports_nothing_from_the_workspace_and_ends_with_dsh(stage):
    for name in ("msgspec", "json", "sitecustomize", "dsh_reins"):
        (stage.workspace / f"{name}.py").write_text("raise SystemExit('imported from the workspace')")
    stage.install()
    with stage.web(env={"PYTHONPATH": str(stage.workspace), "OTHER_API_KEY": "secret"}) as web:
        web.play(web.session(), write("checked.txt"))
        assert (stage.workspace / "checked.txt").exists()
        worker = worker_of(web)
        assert [name for name in worker.environ() if "KEY" in name or "PYTHON" in name] == []
        psutil.Process(web.process.pid).kill()
        until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
