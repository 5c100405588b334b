"""Listing and stopping real processes, on this system's own path and on the portable one."""

import json
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from dsh_reins.demo.stage import until
from dsh_reins.errors import Refused
from dsh_reins.ports import service
from dsh_reins.ports.current import this_system
from dsh_reins.ports.kinds import runs_by_itself
from dsh_reins.ports.portable import Portable, parse_netstat
from dsh_reins.ports.service import Ports
from dsh_reins.ports.system import Process
from dsh_reins.sandbox.bubblewrap import python_running

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")


@pytest.fixture(params=[this_system, Portable])
def ports(request, app):
    return Ports(app.home, app.store, app.lineage, None, request.param())


def stop(ports, port, pid=None, force=False):
    plan = ports.plan(port, pid, force=force)
    return ports.stop(port, plan.target.pid, plan.identity, force=force)


def free(port):
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
        return True


def test_a_listener_has_its_process_project_and_age_and_no_secret(ports, servers):
    project = servers.folder.parent
    (project / "package.json").write_text("{}")
    server = servers.start("--token", "hunter2", "--password=two words", env=os.environ | {"API_KEY": "swordfish"})
    [listener] = ports.view(str(project), server.port).listeners
    assert (listener.address, listener.exposed, listener.pids) == ("127.0.0.1", False, (server.pid,))
    assert (listener.toolchain, listener.project, listener.group) == ("python", str(project), "project")
    assert listener.origin.level == "none"
    assert -2 < time.time() - listener.started < 300
    assert not any(secret in repr(listener) for secret in ("hunter2", "words", "swordfish"))
    assert ports.view(str(project / "elsewhere"), server.port).listeners[0].group == "development"


@pytest.mark.parametrize(("host", "exposed"), [("0.0.0.0", True), ("::1", False), ("::", True)])
def test_both_families_are_listed_and_those_open_to_the_network_are_flagged(ports, host, exposed):
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, 0), family=family)
    except OSError:
        pytest.skip(f"this machine cannot bind {host}")
    with bound:
        listeners = ports.view(port=bound.getsockname()[1]).listeners
    assert (host, exposed, (os.getpid(),)) in [(one.address, one.exposed, one.pids) for one in listeners]


@posix
@pytest.mark.parametrize("number", [0, 6, 40])
def test_a_socket_is_found_under_any_descriptor(ports, number):
    move = f"import os; os.dup2(0, {number}); {number} and os.close(0); os.write(1, b'.'); os.read(2, 1)"
    ours, theirs = socket.socketpair()
    with socket.create_server(("127.0.0.1", 0)) as bound, theirs:
        port = bound.getsockname()[1]
        child = subprocess.Popen([sys.executable, "-ISc", move], stdin=bound, stdout=theirs, stderr=theirs)
    with child, ours:
        ours.recv(1)
        assert ports.view(port=port).listeners[0].pids == (child.pid,)


def test_a_refresh_sees_servers_come_and_go(ports, servers):
    ports.view()
    server = servers.start()
    assert ports.view(port=server.port).listeners[0].pids == (server.pid,)
    server.process.kill()
    server.process.wait()
    until(lambda: not ports.view(port=server.port).listeners, 20)


def test_stopping_3000_spares_30001(ports, servers):
    port = next(port for port in range(3000, 3200) if free(port) and free(port * 10 + 1))
    short, long = servers.start(f"port={port}"), servers.start(f"port={port * 10 + 1}")
    stopped = stop(ports, port)
    assert (stopped.pid, stopped.process_ended, stopped.port_free) == (short.pid, True, True)
    assert ports.view(port=long.port).listeners[0].pids == (long.pid,)


@posix
def test_a_forked_worker_that_keeps_the_socket_is_reported(ports, servers):
    server = servers.start("fork")
    parent, worker = ports.view(port=server.port).listeners[0].pids
    assert parent == server.pid
    assert f"PID {worker} also holds" in ports.plan(server.port).question.render("en")
    stopped = stop(ports, server.port)
    assert (stopped.process_ended, stopped.port_free, stopped.listeners[0].pids) == (True, False, (worker,))
    assert stop(ports, server.port).port_free


@posix
def test_unrelated_processes_on_one_port_need_a_choice(ports, servers):
    first = servers.start("share")
    second = servers.start("share", f"port={first.port}")
    for pid, code in ((None, "ports.choose"), (os.getpid(), "ports.not_holder")):
        with pytest.raises(Refused) as refused:
            ports.plan(first.port, pid)
        assert refused.value.code == code
    assert stop(ports, first.port, second.pid).listeners[0].pids == (first.pid,)


@posix
def test_a_process_that_ignores_the_request_is_killed_only_when_forced(ports, servers, monkeypatch):
    server = servers.start("stubborn")
    with monkeypatch.context() as patch:
        patch.setattr(service, "PATIENCE", 0.2)
        assert not stop(ports, server.port).process_ended
    assert stop(ports, server.port, force=True).port_free


def test_what_changed_since_the_confirmation_is_left_alone(ports, servers):
    server = servers.start()
    plan = ports.plan(server.port)
    for identity in (plan.identity.replace(plan.target.exe, "other"), plan.identity.replace(" ", " 1", 1)):
        with pytest.raises(Refused, match="has changed"):
            ports.stop(server.port, server.pid, identity)
    assert server.process.poll() is None


def test_a_damaged_state_file_is_named_and_the_listing_goes_on(app, servers):
    app.home.reins.mkdir(parents=True)
    app.store.path.write_bytes(b"not a database" * 100)
    view = app.ports.view(port=servers.start().port)
    assert len(view.listeners) == 1
    assert "Tracing is unavailable" in view.notice.render("en")
    assert app.ports.health()[0].state == "warn"


def test_the_command_lists_asks_and_stops_with_no_dsh(reins, servers, stage):
    server = servers.start("\x1b[31m<b>", "--api-key", "hunter2")
    table, detail = reins("ports").stdout, reins("ports", server.port).stdout
    assert any(line.startswith(f"{server.port} ") for line in table.splitlines())
    assert "\\x1b[31m<b> --api-key [redacted]" in detail
    assert "来源" in reins("ports", server.port, env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    assert f"process {server.pid}" in reins("ports", "stop", server.port, status=1).stderr
    assert server.process.poll() is None
    stopped = json.loads(reins("ports", "--json", "stop", server.port, "--yes").stdout)
    assert (stopped["process_ended"], stopped["port_free"]) == (True, True)
    reins("ports", "stop", server.port, "--yes", status=1)
    reins("ports", "70000", status=2)
    assert not stage.home.reins.exists()


@posix
def test_a_server_that_its_parent_restarts_is_not_called_free(reins, servers):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = servers.new(f"port={port}")
    watcher = subprocess.Popen(["sh", "-c", f"{server.command}; {server.command}; true"], cwd=servers.folder)
    servers.children.append(watcher)
    stopped = json.loads(reins("ports", "--json", "stop", server.port, "--yes", status=1).stdout)
    assert (stopped["process_ended"], stopped["port_free"], stopped["restarted_by"]) == (True, False, watcher.pid)


@posix
@pytest.mark.parametrize(("then", "is_named"), [("read later", True), ("true", False)])
def test_a_parent_that_outlives_the_server_is_named_and_a_wrapper_is_not(reins, servers, then, is_named):
    server = servers.new()
    parent = subprocess.Popen(["sh", "-c", f"{server.command}; {then}"], cwd=servers.folder, stdin=subprocess.PIPE)
    servers.children.append(parent)
    with parent.stdin:
        stopped = json.loads(reins("ports", "--json", "stop", server.port, "--yes").stdout)
    assert (stopped["port_free"], stopped["may_restart"]) == (True, parent.pid if is_named else None)
    assert (f"PID {parent.pid} (sh -c" in str(stopped["report"])) == is_named


@pytest.mark.parametrize(
    ("argv", "may"),
    [
        *((prompt, False) for prompt in ("-bash", "zsh -il", "tmux new", "bash --init-file editor.sh")),
        *((prompt, False) for prompt in ("pwsh -NoExit -Command editor.ps1", "cmd /K activate.bat")),
        *((program, True) for program in ("bash loop.sh", "cmd /c loop.bat", "node")),
    ],
)
def test_a_prompt_restarts_nothing(argv, may):
    words = tuple(argv.split())
    assert runs_by_itself(Process(7, exe=f"/usr/bin/{words[0].lstrip('-')}", argv=words)) == may


def test_a_process_whose_command_line_psutil_calls_gone_is_still_running(monkeypatch):
    def refuse(process):
        raise psutil.NoSuchProcess(process.pid)

    monkeypatch.setattr(psutil.Process, "cmdline", refuse)
    found = Portable().process(os.getpid())
    assert (found.argv, found.parent) == ((), os.getppid())


def test_bsd_netstat_gives_the_listeners_of_other_users():
    output = """Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  192.168.1.4.50312      17.57.146.20.5223      ESTABLISHED
tcp4       0      0  127.0.0.1.631          *.*                    LISTEN
tcp6       0      0  fe80::1%lo0.631        *.*                    LISTEN
tcp46      0      0  *.8080                 *.*                    LISTEN
tcp4       0      0  *.22                   *.*                    LISTEN
"""
    assert parse_netstat(output) == [(631, "127.0.0.1"), (631, "fe80::1"), (8080, "::"), (22, "0.0.0.0")]


@posix
def test_the_relay_of_our_sandbox_is_no_server_of_the_project_and_is_not_stopped(ports, servers):
    relay, argv = servers.new(), python_running("launch")
    argv[argv.index("-c") + 1] = f"import sys; sys.argv = {relay.argv[3:]!r}; exec(open(sys.argv[0]).read())"
    servers.children.append(subprocess.Popen(argv, cwd=servers.folder))
    [listener] = ports.view(str(servers.folder), relay.port, fresh=True).listeners
    assert (listener.program, listener.group, listener.origin.evidence.key) == ("Reins", "other", "ports.why_relay")
    with pytest.raises(Refused, match="DSH or Reins"):
        ports.plan(relay.port)
