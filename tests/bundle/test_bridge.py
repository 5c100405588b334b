"""A worker that is killed, hung, missing or talking nonsense never lets a call run."""

import json
import signal
import sys

import psutil
import pytest

from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import call
from dsh_reins.setup.install import install
from dsh_reins.worker.manifest import PROTOCOL, manifest
from tests.support.worker import worker_of

FAKE_WORKER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["method"] == "reins.hello":
        print(json.dumps({{"jsonrpc": "2.0", "id": message["id"], "result": {{"protocol": {protocol}}}}}), flush=True)
    elif message["method"] == "review.check":
        print({answer!r}.replace("ID", str(message["id"])), flush=True)
"""


def fake(answer="", protocol=PROTOCOL):
    return [sys.executable, "-c", FAKE_WORKER.format(answer=answer, protocol=protocol)]


def result(value):
    return fake(f'{{"jsonrpc": "2.0", "id": ID, "result": {value}}}')


def write(name):
    return call("write", file_path=name, content="x")


def test_no_faulty_worker_lets_a_call_run(stage):
    faults = [
        ([str(stage.root / "moved" / "python")], "could not start"),
        ([sys.executable, "-c", "raise SystemExit('no module named msgspec')"], "no module named msgspec"),
        (fake(protocol=PROTOCOL + 1), "not this bundle's version"),
        (fake("Segmentation fault"), "not a Reins message"),
        (fake("null"), "not a Reins message"),
        (result("null"), "did not run"),
        (result('{"allow": "yes"}'), "no usable verdict"),
        (result('{"allow": false}'), "no usable verdict"),
        (result('{"kind": "allow"}'), "no usable verdict"),
    ]
    stage.install()
    installed = stage.home.profile("web") / "node_modules" / "dsh-reins" / "host" / "manifest.json"
    with stage.web() as web:
        session = web.session()
        for argv, cause in faults:
            web.play(session, write("healthy.txt"))  # An answered request resets the back-off.
            healthy = installed.read_text()
            installed.write_text(json.dumps({**json.loads(healthy), "worker": argv}))
            worker_of(web).kill()
            until(lambda cause=cause: cause in web.play(session, write("unchecked.txt"))[0])
            [refusal] = web.play(session, write("unchecked.txt"))
            assert "dsh.profile.bundles" in refusal
            assert not (stage.workspace / "unchecked.txt").exists()
            installed.write_text(healthy)
            for child in psutil.Process(web.process.pid).children():
                child.kill()
            until(lambda: web.api.command(session, "/reins")["kind"] == "success")


def test_with_no_worker_from_the_start_the_sdk_runs_nothing(stage, model):
    from deepseek_harness import DeepSeekHarness

    missing = json.dumps({**json.loads(manifest()), "worker": [str(stage.root / "gone")]}).encode()
    install(stage.home, "sdk", stage.runtime, missing)
    with DeepSeekHarness(dsh_home=str(stage.home.path), cwd=str(stage.workspace), env=stage.env) as harness:
        harness.run(model.on("Write it.", write("unchecked.txt")))
    assert "could not start" in model.requests[-1].results[0]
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


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_hung_worker_is_replaced_and_its_call_does_not_run(web):
    session = web.session()
    web.play(session, write("awake.txt"))
    worker_of(web).send_signal(signal.SIGSTOP)
    hung, again = web.play(session, write("hung.txt"), write("again.txt"))
    assert "stopped answering" in hung
    assert not (web.stage.workspace / "hung.txt").exists()
    assert (web.stage.workspace / "again.txt").exists(), again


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
