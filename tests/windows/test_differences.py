"""Where Windows and macOS differ from Linux. What psutil does only on a Mac is acted out from its source."""

import os
import socket
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest

from dsh_reins.dsh import desktop, logs
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.profile import writer_lock
from dsh_reins.dsh.runtime import find_runtime
from dsh_reins.files import write_atomic
from dsh_reins.ports import portable
from dsh_reins.ports.portable import Portable

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs cmd.exe")


def held_for_a_moment(path):
    threading.Timer(0.1, path.open("rb").close).start()


def test_a_file_is_replaced_while_another_program_reads_it(tmp_path):
    path = tmp_path / "a.json"
    path.write_bytes(b"old")
    held_for_a_moment(path)
    write_atomic(path, b"new\r\n\x1a\n")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new\r\n\x1a\n"]


def test_the_profile_lock_is_released_while_a_contender_reads_it(tmp_path):
    with writer_lock(tmp_path):
        assert (tmp_path / "package.json.lock").read_bytes() == b"%d\n" % os.getpid()
        held_for_a_moment(tmp_path / "package.json.lock")
    assert list(tmp_path.iterdir()) == []


def test_a_log_is_read_though_its_path_is_longer_than_windows_allows_by_default(app):
    folder = app.home.sessions / f"--{'~9879' * 50}--" / "session-1"
    folder.mkdir(parents=True)
    (folder / "session.v4.jsonl").write_bytes(b'{"id": "session-1"}\n')
    log = logs.find(app.home, "session-1")
    assert (logs.all_logs(app.home), logs.header(log).id) == ([log], "session-1")
    assert sys.platform != "win32" or str(log).startswith("\\\\?\\")  # Wine does not enforce the limit.


@windows
def test_npms_dsh_cmd_is_found_and_gets_its_arguments_whole(tmp_path, monkeypatch):
    (tmp_path / "my npm").mkdir()
    (tmp_path / "my npm" / "dsh").write_text("#!/bin/sh\n")  # npm puts this beside it, for Git Bash.
    (tmp_path / "my npm" / "dsh.cmd").write_text(
        f'@"{sys.executable}" -c "import sys; print(ascii(sys.argv[1:]), \'0.2.1\')" %*\n'
    )
    monkeypatch.setenv("PATH", str(tmp_path / "my npm"), prepend=os.pathsep)
    args = ["--patch", r"C:\R&D\a,b (1).yml", "C:\\folder\\", "plain"]
    with DshProcess(find_runtime(), args, env=os.environ) as process:
        assert process.wait(60) == 0
    assert process.output == f"{args!a} 0.2.1"


@pytest.mark.parametrize("error", [psutil.AccessDenied(), OSError(87, "bad parameter"), RuntimeError(), SystemError()])
def test_a_fact_that_cannot_be_read_does_not_hide_the_process(monkeypatch, tmp_path, error):
    def fail(*_):
        raise error

    for name in ("environ", "cmdline", "net_connections"):
        monkeypatch.setattr(psutil.Process, name, fail)
    process = Portable().process(os.getpid())
    assert (process.mine, process.parent, process.argv) == (True, os.getppid(), ())
    assert list(portable._by_process({os.getpid()})) == []
    if not isinstance(error, RuntimeError):
        desktop.require_closed(tmp_path / "desktop")


def test_javas_loopback_socket_on_macos_is_not_taken_for_an_open_one(monkeypatch):
    def listening(*addresses):
        places = (SimpleNamespace(ip=address, port=8080) for address in addresses)
        return [SimpleNamespace(family=socket.AF_INET6, status=psutil.CONN_LISTEN, laddr=place) for place in places]

    monkeypatch.setattr(psutil.Process, "net_connections", lambda *_: listening("::127.0.0.1", "::1", "::"))
    assert [endpoint.address for endpoint, _ in portable._by_process({os.getpid()})] == ["127.0.0.1", "::1", "::"]


def test_a_step_of_the_clock_on_macos_does_not_move_start_times(monkeypatch):
    monkeypatch.setattr(psutil, "MACOS", True)
    system = Portable()
    before, create_time = system.process(os.getpid()), psutil.Process.create_time
    monkeypatch.setattr(psutil.Process, "create_time", lambda process: create_time(process) + 7)
    assert system.process(os.getpid()).birth == before.birth
