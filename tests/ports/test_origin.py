"""What cannot be arranged on a real machine: reused PIDs, clock changes, other users, a DSH that fails."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.session_log import write_log
from dsh_reins.dsh.host import HostError
from dsh_reins.dsh.host.ports import Tracing
from dsh_reins.effects import Effect
from dsh_reins.errors import Refused
from dsh_reins.ports import service
from dsh_reins.ports.history import History
from dsh_reins.ports.kinds import toolchain_of
from dsh_reins.ports.marker import parse
from dsh_reins.ports.roots import Root, Roots
from dsh_reins.ports.service import Ports
from dsh_reins.ports.system import OUTSIDE, Endpoint, Process, Scan

DSH, ROOT, SERVER = 9_000_001, 9_000_002, 9_000_003  # Above any system's largest PID.
CALLED = 1000.0


def marker(call="c1", time=CALLED, session="s", terminal=""):
    return f"1/{session}/{call}/{terminal}/{DSH}/{int(time * 1000)}/0"


class World:
    """A system, the DSH on it, and that DSH's logs."""

    slack, boot, moved = 0.05, "boot", 0

    def __init__(self, app):
        self.app = app
        self.processes, self.stamps, self.holders, self.closing = {}, {}, {}, True
        self.ports = Ports(app.home, app.store, app.lineage, self, self)
        self.run(DSH, 10, parent=1, exe="/opt/dsh")

    def pids(self):
        return set(self.processes)

    def scan(self, *, fresh):
        return Scan(dict(self.holders), set(self.processes))

    def process(self, pid):
        return self.processes.get(pid)

    def stamp(self, pid):
        return self.stamps[pid]

    def drift(self, booted):
        return self.moved

    def call(self, method, params, kind, timeout):
        if isinstance(self.closing, Exception) and method == "ports.close":
            raise self.closing
        return Tracing(DSH, True) if method == "ports.tracing" else self.closing

    def spawn(self, job):
        pass

    def run(self, pid, started, port=None, dsh=None, **facts):
        self.stamps[pid] = dsh
        usual = {"parent": 1, "leader": pid, "exe": "/usr/bin/node", "name": "node", "argv": ("node", str(pid))}
        self.processes[pid] = Process(pid=pid, started=started, birth=started, **{**usual, "mine": True, **facts})
        if port:
            self.holders[Endpoint(port, "127.0.0.1")] = (pid,)

    def log(self, *calls, session="s", tool="bash", job=False, asked="Serve it."):
        """Each call is its id, its start and its end."""
        rows = [("user/message", 1, {"content": [{"type": "text", "text": asked}], "source": {"kind": "user"}})]
        for step, (name, began, ended) in enumerate(calls, 1):
            rows.append(("tool/call", began, {"turn": 1, "step": step, "callId": name, "name": tool}))
            rows += [("job/registered", began, {"jobId": "j1", "label": "x", "toolCall": {"callId": name}})] * job
            rows.append(("tool/result", ended, {"message": {"toolCallId": name, "content": []}}))
        events = [{"type": kind, "time": time * 1000, "data": data} for kind, time, data in rows[not asked :]]
        write_log(self.app.home, session, events, cwd="/p")

    def root(self, ended=None, shared=False):
        self.ports.record([Root(ROOT, marker(), shared, CALLED, CALLED + 0.01, ended)])

    def origin(self, port=80):
        return self.ports.view(port=port, fresh=True).listeners[0].origin


@pytest.fixture
def world(app):
    return World(app)


def english(lines):
    return "\n".join(line.render("en") for line in lines)


@pytest.mark.parametrize(
    ("processes", "level"),
    [
        ([(SERVER, CALLED + 0.5, {"leader": ROOT})], "verified"),
        ([(ROOT, CALLED + 9, {})], "none"),
        ([(ROOT, CALLED + 1.2, {}), (SERVER, CALLED + 1.3, {"leader": ROOT, "parent": ROOT})], "none"),
        ([(SERVER, CALLED + 9, {"leader": ROOT})], "none"),
    ],
)
def test_a_reused_pid_inherits_nothing(world, processes, level):
    world.log(("c1", CALLED, CALLED + 1))
    world.root(ended=CALLED + 1)
    for pid, started, facts in processes:
        world.run(pid, started, 80, **facts)
    assert world.origin().level == level


def test_a_root_from_an_earlier_boot_counts_for_nothing(world):
    world.log(("c1", CALLED, CALLED + 1))
    world.root()
    world.boot = "next"
    world.run(ROOT, CALLED, 80)
    assert world.origin().level == "none"


@pytest.mark.parametrize(("after", "level"), [(-5, "inferred"), (0.5, "verified"), (9, "verified"), (900, "inferred")])
@pytest.mark.parametrize("moved", [0, -3600])
def test_a_marker_must_fit_the_start_time_whatever_happened_to_the_clock(world, after, level, moved):
    world.log(("c1", CALLED, CALLED + 1))
    world.moved = moved
    world.run(SERVER, CALLED + after + moved, 80, marker=marker())
    assert world.origin().level == level


@pytest.mark.parametrize(
    ("server", "parent", "level"),
    [
        ({"leader": 0}, {"leader": 0}, "inferred"),
        ({"leader": OUTSIDE}, {"leader": OUTSIDE}, "inferred"),
        ({}, {}, "inferred"),
        ({"leader": SERVER + 1}, {}, "inferred"),
        ({}, {"marker": marker(time=20, session="other")}, "inferred"),
        ({"dsh": DSH}, {"dsh": DSH}, "inferred"),
        ({"dsh": 0, "parent": 1}, {}, "inferred"),
        ({"dsh": DSH + 9, "parent": 1}, {}, "inferred"),
        ({"dsh": DSH}, {"dsh": 0, "name": "tini"}, "verified"),
        ({"parent": DSH}, {}, "verified"),
    ],
)
def test_a_marker_counts_only_if_nobody_else_started_the_process_even_during_the_call(world, server, parent, level):
    world.log(("c1", CALLED, CALLED + 1))
    world.run(ROOT, 20, **parent)
    world.run(SERVER, CALLED + 0.5, 80, **{"parent": ROOT, "marker": marker(), **server})
    assert world.origin().level == level


def test_calls_that_share_an_id_are_told_apart(world):
    world.log(("c1", 500, 501), ("c1", CALLED, CALLED + 1), ("c1", 2000, 2001))
    world.run(SERVER, CALLED, 80, marker=marker())
    assert (world.origin().level, world.origin().step) == ("verified", 2)


def test_a_marker_copied_by_a_later_call_names_that_later_call(world):
    world.log(("c1", CALLED, CALLED + 1), ("c2", 1002, 1003))
    world.run(ROOT, 1002, parent=DSH, marker=marker("c2", 1002))
    world.run(SERVER, 1002.1, 80, parent=ROOT, leader=ROOT, marker=marker())
    assert world.origin().call == "c2"


def test_a_daemon_that_a_later_call_uses_passes_on_that_calls_marker(world):
    world.log(("c1", CALLED, CALLED + 1), ("c2", 2000, 2001))
    world.run(ROOT, CALLED, marker=marker())
    world.run(SERVER, 2000.5, 80, parent=ROOT, marker=marker("c2", 2000))
    assert (world.origin().level, world.origin().call) == ("verified", "c2")


@pytest.mark.parametrize(("after", "call"), [(0.5, "c1"), (100.5, "c2"), (50, None)])
def test_a_runtime_that_serves_many_calls_names_only_the_one_that_was_running(world, after, call):
    world.log(("c1", CALLED, CALLED + 1), ("c2", 1100, 1101), tool="run_code")
    world.root(shared=True)
    world.run(ROOT, CALLED, 81, parent=DSH)
    world.run(SERVER, CALLED + after, 80, parent=ROOT, leader=ROOT)
    assert [(world.origin(port).level, world.origin(port).call) for port in (80, 81)] == [
        ("verified", call),
        ("verified", None),
    ]


@pytest.mark.parametrize(
    ("daemon", "leader", "after", "level"),
    [
        ("tmux: server", SERVER, 0.5, "verified"),
        ("tmux: server", SERVER, 9, "inferred"),
        ("nodemon", ROOT, 900, "verified"),
    ],
)
def test_what_a_daemon_starts_for_a_later_client_is_not_its_own_calls(world, daemon, leader, after, level):
    world.log(("c1", CALLED, CALLED + 1))
    world.run(ROOT, CALLED, name=daemon, marker=marker())
    world.run(SERVER, CALLED + after, 80, parent=ROOT, leader=leader, marker=marker())
    assert world.origin().level == level


@pytest.mark.parametrize("leader", [ROOT, OUTSIDE])
def test_a_likeness_is_inferred_and_stays_so_but_not_for_what_the_users_own_shell_started(world, leader):
    world.log(("c1", CALLED, CALLED + 1))
    world.run(SERVER, CALLED + 0.5, 80, cwd=os.path.join("/p", "web"))
    world.run(ROOT, 20, name="zsh", leader=leader)
    world.run(SERVER + 1, CALLED + 0.5, 81, cwd="/p", parent=ROOT, leader=leader)
    assert [world.origin(port).level for port in (80, 80, 81)] == ["inferred", "inferred", "none"]
    assert english(world.ports.for_model("stranger", 80)) == "port 80: probably held by another session"


def test_listing_each_sessions_servers_compares_no_logs_and_hides_no_guess_from_the_panel(world, monkeypatch):
    world.log(("c1", CALLED, CALLED + 1))
    world.run(SERVER, CALLED + 0.5, 80, cwd="/p")
    world.run(SERVER + 1, CALLED + 0.5, 81, marker=marker())
    with monkeypatch.context() as patch:
        patch.setattr(History, "written_in", lambda *_: pytest.fail("It looked at every log."))
        assert world.ports.started_by_sessions() == [("s", 81)]
    assert world.ports.view(port=80).listeners[0].origin.level == "inferred"
    assert world.ports.started_by_sessions() == [("s", 81)]


def test_a_handoff_chain_is_one_session_and_keeps_the_users_request(world, app):
    app.lineage.add_generation("first", "s")
    app.lineage.add_generation("s", "third")
    world.log(session="first", asked="Serve it with token=hunter2")
    world.log(("c1", CALLED, CALLED + 1), asked="")
    world.run(SERVER, CALLED, 80, marker=marker())
    assert world.origin().request == "Serve it with token=[redacted]"
    assert "yours" in english(world.ports.for_model("third", 80))
    assert english(world.ports.for_model("stranger", 80)) == "port 80: held by another session"


@pytest.mark.parametrize("closing", [False, HostError("ports.close", "Error", "no")])
def test_a_job_that_dsh_cannot_close_is_reported_and_never_signalled(world, closing, monkeypatch):
    monkeypatch.setattr(service, "end_process", lambda *args, **options: pytest.fail("signalled"))
    world.log(("c1", CALLED, CALLED + 1), job=True)
    world.run(SERVER, CALLED, 80, parent=DSH, marker=marker())
    world.closing = closing
    with pytest.raises(Refused, match="could not close job j1"):
        world.ports.stop(80, SERVER, world.ports.plan(80).identity, force=True)


def test_a_job_whose_dsh_has_died_is_a_plain_process(world):
    world.log(("c1", CALLED, CALLED + 1), job=True)
    world.run(SERVER, CALLED, 80, marker=marker())
    assert world.ports.plan(80).target.owner is None


@pytest.mark.parametrize(
    ("facts", "why"),
    [
        ({"mine": False}, "another user"),
        ({"service": True}, "system process"),
        ({"exe": ""}, "cannot be read"),
        ({"exe": "/usr/bin/docker-proxy"}, "containers"),
        ({"argv": ("node", "--no-warnings", "/usr/local/bin/dsh", "web")}, "it is DSH"),
        ({"argv": ("node", "/x/node_modules/@deepseek-ai/dsh/lib/bin.js")}, "it is DSH"),
        ({"exe": "/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness"}, "it is DSH"),
        ({"argv": ("python", "-c", "from dsh_reins.worker.main import main")}, "it is DSH"),
    ],
)
def test_what_is_never_stopped(world, facts, why):
    world.run(SERVER, CALLED, 80, **facts)
    with pytest.raises(Refused, match=why):
        world.ports.plan(80, force=True)


def test_a_socket_with_no_visible_owner_is_view_only_and_no_port_number_decides_a_group(world):
    world.holders[Endpoint(5173, "0.0.0.0")] = ()
    world.run(SERVER, CALLED, 3000, exe="/opt/chat/chat", name="chat")
    assert [(one.pids, one.group) for one in world.ports.view("/p").listeners] == [((SERVER,), "other"), ((), "other")]
    with pytest.raises(Refused, match="cannot be seen"):
        world.ports.plan(5173)


@pytest.mark.parametrize(
    ("by", "target", "hit"),
    [
        ("name", "node", True),
        ("name", "NODE.exe", True),
        ("name", "no*", True),
        ("name", "python", False),
        ("name", "vite", False),
        ("pattern", "node.*[v]ite", True),
        ("pattern", "webpack|vite", True),
        ("pattern", "vite.*node", False),
        ("pattern", "(a+)+$" * 50, False),
        ("pid", str(SERVER), True),
        ("pid", str(ROOT), False),
        ("port", "3000", True),
        ("port", "300", False),
    ],
)
def test_the_listeners_that_a_kill_would_hit(world, by, target, hit):
    world.run(SERVER, CALLED, 3000, argv=("node", "/p/node_modules/.bin/vite"))
    assert (str(SERVER) in english(world.ports.would_hit([Effect("signal", target, by=by)], "s"))) == hit


@pytest.mark.parametrize(
    ("output", "command"),
    [
        ("Error: listen EADDRINUSE: address already in use :::3000", "npm start"),
        ("listen tcp 127.0.0.1:3000: bind: address already in use", "go run . -metrics 30001"),
        ("[Errno 98] error while attempting to bind on address ('127.0.0.1', 3000): address already in use", ""),
        ("OSError: [Errno 98] Address already in use", "python -m http.server 3000"),
        ("Port 3000 is already in use", ""),
        ("Bind for 0.0.0.0:3000 failed: port is already allocated", ""),
        ("OSError: [WinError 10048] 通常每个套接字地址(协议/网络地址/端口)只允许使用一次。", "py app.py --port=3000"),
        ("OSError: [Errno 48] Address already in use", "python app.py"),
    ],
)
def test_the_port_that_an_error_is_about(world, output, command):
    world.run(SERVER, CALLED, 3000, cwd=os.path.abspath("/p"))
    world.run(ROOT, CALLED, 30001)
    told = english(world.ports.in_use("s", "/p", output, command, failed=True))
    assert "127.0.0.1:3000:" in told
    assert "30001" not in told


def test_other_things_in_use_get_no_note(world):
    world.run(SERVER, CALLED, 3000, cwd="/p")
    assert world.ports.in_use("s", "/p", "ERROR: database is in use", "dropdb app", failed=True) == []


@pytest.mark.parametrize(
    ("exe", "argv", "toolchain"),
    [
        ("/usr/bin/python3.12", (), "python"),
        ("/usr/bin/node", ("node", "/home/next/server.js"), "node"),
        ("/usr/bin/node", ("next-server (v15.0.1)",), "next"),
        ("/usr/bin/node", ("node", "/p/node_modules/vite/bin/vite.js"), "vite"),
        ("/usr/bin/node", ("node", "/p/invite.js"), "node"),
        ("/p/target/debug/api", (), "rust"),
        ("/tmp/go-build123/b001/exe/main", (), "go"),
    ],
)
def test_toolchains(exe, argv, toolchain):
    assert toolchain_of(Process(pid=2, exe=exe, argv=argv)) == toolchain


@given(st.lists(st.one_of(st.text(), st.just("1"), st.integers().map(str)), max_size=8).map("/".join))
def test_any_text_is_a_marker_or_is_not(text):
    assert parse(text) is None or text.count("/") == 6


def test_roots_that_left_nothing_behind_are_forgotten(world):
    roots = Roots(world.app.store, world)
    roots.record([Root(pid, marker(), False, CALLED, CALLED, CALLED) for pid in (ROOT, ROOT + 50)])
    world.run(SERVER, CALLED, leader=ROOT)
    roots.sweep()
    assert list(roots.by_pid()) == [ROOT]
