import json
import queue
import threading

import pytest

from dsh_reins.dsh.host import HostError
from dsh_reins.errors import BadInput
from dsh_reins.worker import rpc
from dsh_reins.worker.manifest import probe, worker_argv
from dsh_reins.worker.routing import dispatch
from dsh_reins.worker.rpc import Rpc


class Wire:
    """The bundle's end of the pipes."""

    def __init__(self, **routes):
        self.inbox, self.outbox = queue.SimpleQueue(), queue.SimpleQueue()
        self.rpc = Rpc(self)
        serve = (iter(self.inbox.get, None), lambda method, params: routes[method](self.rpc))
        threading.Thread(target=self.rpc.serve, args=serve, daemon=True).start()

    def write(self, line):
        self.outbox.put(json.loads(line))

    def flush(self):
        pass

    def send(self, **message):
        self.inbox.put(json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode())

    def receive(self):
        return next(m for m in iter(lambda: self.outbox.get(timeout=30), None) if m.get("method") != "$/extend")


def test_a_slow_job_does_not_delay_the_next_request():
    release = threading.Event()
    wire = Wire(slow=lambda rpc: release.wait(), quick=lambda rpc: "first")
    wire.send(id=1, method="slow")
    wire.send(id=2, method="quick")
    assert wire.receive()["result"] == "first"
    release.set()
    assert wire.receive()["id"] == 1


def test_a_name_that_is_not_utf8_still_gets_its_answer():
    name = b"\xb1\xa8\xb8\xe6.txt".decode(errors="surrogateescape")
    wire = Wire(job=lambda rpc: {"path": name})
    wire.send(id=1, method="job")
    assert wire.receive()["result"] == {"path": name}


def test_withdrawing_a_request_withdraws_what_it_asked():
    wire = Wire(job=lambda rpc: rpc.call("model.complete", None, str))
    wire.send(id=7, method="job")
    asked = wire.receive()
    wire.send(method="$/cancel", params=7)
    assert wire.receive() == {"jsonrpc": "2.0", "method": "$/cancel", "params": asked["id"]}
    assert wire.receive()["error"]["data"]["kind"] == "base.cancelled"


def test_an_unanswered_call_times_out():
    with pytest.raises(HostError) as caught:
        Wire().rpc.call("approval.ask", None, str, timeout=0.01)
    assert caught.value.kind == "timeout"


def test_an_answer_of_the_wrong_shape_is_an_error():
    wire = Wire(job=lambda rpc: rpc.call("jobs.count", None, int))
    wire.send(id=1, method="job")
    wire.send(id=wire.receive()["id"], result="three")
    assert "Expected `int`" in wire.receive()["error"]["message"]


def test_a_crash_in_a_route_is_answered_redacted_in_both_languages():
    wire = Wire(job=lambda rpc: int("TOKEN=hunter2"))
    wire.send(id=1, method="job")
    text = wire.receive()["error"]["data"]["text"]
    assert "ValueError" in text["en"]
    assert "自身出错" in text["zh"]
    assert "hunter2" not in str(text)


def test_a_request_too_deep_to_read_is_refused_at_once():
    wire = Wire()
    wire.inbox.put(b'{"jsonrpc":"2.0","id":4,"method":"x","params":' + b"[" * 5_000_000 + b"]" * 5_000_000 + b"}")
    assert wire.receive()["error"]["data"]["kind"] == "base.bad_request"


@pytest.mark.parametrize("method", ["page:calls.before", "page:reins.os", "page:..x", "nothing.here", "reins.Check"])
def test_only_marked_routes_can_be_reached(app, method):
    with pytest.raises(BadInput, match="no method"):
        dispatch(app, method, b"null")


def test_the_probe_tells_a_working_worker_from_a_broken_one(tmp_path):
    assert probe(worker_argv()) is None
    assert probe([str(tmp_path / "moved" / "python")])
    assert "No module named" in probe(worker_argv()[:7])


def test_a_missing_file_is_blamed_on_a_move_only_when_reins_itself_is_gone(monkeypatch, tmp_path):
    assert rpc.as_problem(FileNotFoundError(2, "No such file")).code == "base.system"
    monkeypatch.setattr(rpc, "__file__", str(tmp_path / "rpc.py"))
    assert rpc.as_problem(FileNotFoundError(2, "No such file")).code == "setup.files_gone"
