"""`reins up`."""

import json
import os
import signal
import socket
import sys

import psutil
import pytest

from dsh_reins.demo.stage import until
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.scripted import bash, call
from dsh_reins.errors import Refused
from dsh_reins.plugins.records import Records
from dsh_reins.setup import start
from dsh_reins.store import Store
from tests.setup.support import contents, make_profile, menu, mode_of, path_without_dsh, script, up
from tests.support.approvals import answering

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and shebang scripts")


def gone(processes):
    return not any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in processes)


@posix
def test_up_use_uninstall_and_stock_dsh_opens_the_session(stage, reins):
    with up(stage) as web:
        session = web.session()
        assert mode_of(web, session) == "reins"
        with answering(web):
            web.play(session, call("glob", pattern="*.md"), saying="First words.")
            assert "[]" in web.play(session, bash('echo "[$NODE_COMPILE_CACHE]"'))[0]
        started = psutil.Process(web.process.pid).children(recursive=True)
        os.kill(web.process.pid, signal.SIGINT)
        assert web.process.wait(60) == 0
        until(lambda: gone(started))
    assert any((stage.home.reins / "compiled").rglob("*"))
    token = web.url.partition("token=")[2].encode()
    assert not any(data and token in data for data in contents(stage.home.path).values())

    reins("uninstall")
    assert not [name for name, data in contents(stage.home.profiles).items() if "reins" in f"{name}{data}"]
    with stage.web() as stock:
        assert menu(stock)[1] == "workspace-write"
        stock.send(session, "Second words.")
        assert mode_of(stock, session) == "workspace-write"
    asked = [event.data for event in stage.events(session, "user/message")]
    assert all(words in str(asked) for words in ("First words.", "Second words."))


@posix
def test_the_users_own_dsh_comes_first_and_stops_even_behind_a_wrapper(stage):
    body = f"import subprocess, sys\nsys.exit(subprocess.call([{stage.runtime.argv[0]!r}, *sys.argv[1:]]))"
    own = script(stage.root / "bin" / "dsh", body)
    patch = stage.root / "extra.yml"
    patch.write_text("- {id: sandbox-policy, config: {mode: read-only, workspaceRoot: !!js process.cwd()}}")
    path = os.pathsep.join([os.path.dirname(sys.executable), str(own.parent)])  # No bubblewrap here.
    with up(stage, "--patch", patch, env={"PATH": path, "DEEPSEEK_API_KEY": "", "MINE": "passed on"}) as web:
        started = psutil.Process(web.process.pid).children(recursive=True)
        assert any(str(own) in child.cmdline() and child.environ()["MINE"] for child in started)
        assert mode_of(web, web.session()) == "read-only"
        until(lambda: "Settings → Models" in web.process.output)
        os.kill(web.process.pid, signal.SIGTERM)
        assert web.process.wait(60) == 0
        until(lambda: gone(started))
    assert "New sessions start in read-only" in web.process.output
    assert sys.platform != "linux" or "install -y bubblewrap" in web.process.output


@posix
def test_a_plugin_that_crashes_dsh_later_is_set_aside_and_dsh_comes_back(stage, reins):
    folder, fuse = make_profile(stage.home, neighbour=True), stage.root / "fuse"
    blows = f"if (existsSync({json.dumps(str(fuse))})) throw new Error('boom')"
    plugin = (
        f"import {{ existsSync }} from 'node:fs'\nexport function apply() {{ setInterval(() => {{ {blows} }}, 50) }}"
    )
    (folder / "node_modules/neighbour/index.js").write_text(plugin)
    with up(stage) as web:
        until(lambda: Records(Store(stage.home.reins / "state.db")).recall("start web", float))
        fuse.touch()
        until(lambda: web.process.output.count("dsh web: ") == 2)
    [item] = json.loads(reins("status", "--json").stdout)["attention"]
    assert item["kind"] == "plugin" and "neighbour" in item["text"]


def test_a_taken_port_is_named_as_the_cause(reins):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        said = reins("up", "--no-open", "--port", holder.getsockname()[1], status=1).stderr
    assert "reins up --port 0" in said


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs bubblewrap")
@pytest.mark.parametrize(("yes", "fails"), [(True, False), (True, True), (False, False)])
def test_up_offers_to_install_bubblewrap_and_carries_on(stage, reins, yes, fails):
    make_profile(stage.home)
    tools, ran = stage.root / "bin", stage.root / "ran"
    script(tools / "sudo", "import os, sys\nos.execvp(sys.argv[1], sys.argv[1:])")
    script(tools / "apk", f"import sys\nopen({str(ran)!r}, 'w').write(' '.join(sys.argv[1:]))\nsys.exit({fails})")
    script(tools / "dsh", "import sys\nprint('0.2.1' if '--version' in sys.argv else 'DSH was started')")
    said = reins("up", *["--yes"] * yes, env={"PATH": str(tools)}, status=1).stderr
    assert "DSH was started" in said
    assert (ran.exists() and ran.read_text()) == (yes and "add bubblewrap")
    assert ("bubblewrap was not installed" in said) == fails


@posix
def test_what_dsh_prints_is_shown_without_secrets_or_escapes(stage, reins):
    make_profile(stage.home)
    secret = "sk-" + "a1b2c3d4" * 4
    body = f"import sys\nprint('0.2.1' if '--version' in sys.argv else '\\x1b]0;x\\x07 oops {secret}')"
    done = reins("up", "--dsh", script(stage.root / "dsh", body), env={"PATH": path_without_dsh()}, status=1)
    assert "oops" in done.stderr
    assert secret not in done.stderr
    assert "\x1b" not in done.stderr


@posix
@pytest.mark.parametrize("args", [("--dsh", "nowhere"), ("--patch", "nothing.yml"), ("--profile", "headless")])
def test_bad_arguments_change_nothing(stage, reins, args):
    assert args[1] in reins("up", *args, status=2).stderr
    assert not stage.home.path.exists()


class Rescuer:
    def __init__(self, bad_pages=0, mends=99, hangs=0):
        self.bad_pages, self.mends, self.hangs, self.told = bad_pages, mends, hangs, []
        self.ports, self.deaths = [], []

    def patience(self):
        return 0 if len(self.told) < self.hangs else 60

    def failed(self, output, status):
        self.told.append((output, status))
        return len(self.told) <= self.mends

    def started(self, url, seconds):
        self.bad_pages -= 1
        if self.bad_pages < 0:
            signal.raise_signal(signal.SIGTERM)
        return True


def serve(rescuer, *programs):
    queue = iter(programs)
    python = Runtime((sys.executable, "-Suc"))

    def launch(port):
        rescuer.ports.append(port)
        return DshProcess(python, [next(queue)], env=os.environ)

    start.serve(start.Supervisor(launch, lambda: rescuer, print, rescuer.deaths.append))


URL = "dsh web: http://127.0.0.1:1/"
SERVES = f"import time; print({URL!r}); time.sleep(60)"


def test_the_rescue_hears_of_a_hang_a_late_crash_and_a_bad_page(monkeypatch):
    monkeypatch.setattr(start, "SETTLE", 1)
    rescuer = Rescuer(bad_pages=1, hangs=1)
    serve(rescuer, "import time; time.sleep(60)", f"print({URL!r}); raise SystemExit(3)", SERVES, SERVES)
    assert rescuer.told == [("", None), (URL, 3), (URL, 0)]


def test_a_fault_in_the_rescue_leaves_dsh_running(monkeypatch, tmp_path):
    class FullDisk(Rescuer):
        def started(self, url, seconds):
            (tmp_path / "asked").touch()
            raise OSError("No space left")

    monkeypatch.setattr(start, "SETTLE", 0)
    waits = f"import os, time\nprint({URL!r})\nwhile not os.path.exists({str(tmp_path / 'asked')!r}): time.sleep(.1)"
    rescuer = FullDisk()
    serve(rescuer, waits)
    assert rescuer.told == []


@pytest.mark.parametrize(("mends", "told"), [(0, 1), (99, start.MAX_STARTS - 1)])
def test_starting_again_has_an_end(mends, told):
    rescuer = Rescuer(mends=mends)
    with pytest.raises(Refused, match="status 0"):
        serve(rescuer, *["pass"] * 9)
    assert len(rescuer.told) == told


def test_no_plugin_is_suspected_when_the_disk_is_full():
    rescuer = Rescuer()
    with pytest.raises(Refused, match="the disk is full"):
        serve(rescuer, "raise SystemExit('Error: ENOSPC: no space left on device, write')")
    assert rescuer.told == []


@posix
def test_a_dsh_that_dies_comes_back_on_its_port_until_the_limit(monkeypatch, tmp_path):
    flag = tmp_path / "up"

    class Steady(Rescuer):
        def started(self, url, seconds):
            flag.touch()

        def crashed(self, output):
            self.told.append(output)

    monkeypatch.setattr(start, "SETTLE", 0)
    monkeypatch.setattr(start, "RESTART_WAITS", (0, 0))
    waits = f"while not os.path.exists({str(flag)!r}): time.sleep(.02)"
    dies = f"import os, time\nprint({URL!r})\n{waits}\nos.remove({str(flag)!r})\nraise SystemExit('boom')"
    rescuer = Steady()
    with pytest.raises(Refused, match="died 3 times") as refusal:
        serve(rescuer, *[dies] * 9)
    assert rescuer.ports == [None, 1, 1]
    assert rescuer.told == [f"{URL}\nboom"] * 2
    assert rescuer.deaths == [None, None, None, refusal.value]
