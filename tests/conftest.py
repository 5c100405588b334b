"""Fixtures for real DSH: its SDK, its web API and its page in Chromium. Only the model is scripted."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks import running
from dsh_reins import printed_commands
from dsh_reins.app import App
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import RunningDsh
from dsh_reins.dsh.scripted import ScriptedModel
from tests.support.browser import Screens

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip every test that needs DSH, a browser or a stage")


@pytest.fixture(scope="session", autouse=True)
def quick_tier(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--quick"):
            for owner, name in ((Stage, "__init__"), (RunningDsh, "__init__"), (running, "chromium")):
                patch.setattr(owner, name, lambda *_, **__: pytest.skip("not in the quick tier"))
        yield


def pytest_runtest_setup(item):
    if item.config.getoption("--quick") and item.get_closest_marker("slow"):
        pytest.skip("not in the quick tier")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick, although it makes no stage of its own")
    # DSH's sandbox hides /tmp and Reins treats it as disposable, so a scratch home there would prove nothing.
    root = Path.home() / ".cache" / "dsh-reins-tests"
    root.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(root))
    os.environ.update(LC_ALL="C.UTF-8", DSH_TELEMETRY_DISABLED="1", DSH_HOME=str(root / "no-test-uses-this"))


@pytest.fixture(autouse=True)
def default_home_in_messages():
    """A command that a test runs in this process would leave its home in later tests' messages."""
    yield
    printed_commands.name_home(Path.home() / ".dsh", Path.home())


@pytest.fixture
def app(tmp_path):
    """An App on an empty home, with no DSH."""
    built = App(Home(tmp_path / "user" / ".dsh"))
    yield built
    built.store.close()


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def stage(tmp_path, model):
    """A scratch user, DSH home and workspace for one test. Nothing is installed yet."""
    return Stage(tmp_path, model)


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """One DSH Web under Reins for a whole module. Its model is `web.stage.model`."""
    with ScriptedModel() as scripted:
        shared = Stage(tmp_path_factory.mktemp("web"), scripted)
        shared.install()
        with shared.web() as started:
            yield started


@pytest.fixture
def sdk(stage):
    """Starts DSH's sdk profile under Reins, through DSH's own Python SDK."""
    from deepseek_harness import DeepSeekHarness

    def start(**options):
        stage.install("sdk")
        place = {"dsh_home": str(stage.home.path), "cwd": str(stage.workspace), "env": stage.env}
        return stack.enter_context(DeepSeekHarness(**place, initialize_timeout_seconds=120, **options))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def reins(stage):
    """Runs the real command as the scratch user, and checks its exit status. `on=` names another Stage."""

    def run(*args, status=0, input=None, env=None, on=stage):
        argv = [sys.executable, "-m", "dsh_reins", *map(str, args)]
        place = {"env": on.env | (env or {}), "cwd": on.workspace}
        done = subprocess.run(argv, input=input or "", capture_output=True, encoding="utf-8", **place)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def chromium():
    with running.chromium() as browser:
        yield browser


@pytest.fixture
def screens(chromium):
    """Opens DSH Web's page, and fails the test if anything crashed in it."""
    opened = Screens(chromium)
    yield opened
    assert opened.close() == []
