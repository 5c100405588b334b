import os
import shutil

import pytest

from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.runtime import embedded_runtime
from dsh_reins.errors import Refused
from dsh_reins.plugins.source import pnpm
from tests.plugins.support import profile, unasked


@pytest.fixture(autouse=True)
def brief_trials(monkeypatch):
    """Trials that a test runs in its own process do not idle after the start. Those of the `reins` command do."""
    monkeypatch.setattr("dsh_reins.plugins.trial.home.STAY", 0)


@pytest.fixture(scope="session")
def pnpm_folder(tmp_path_factory):
    try:
        return pnpm.pinned(Home(tmp_path_factory.mktemp("pnpm"))).parents[1]
    except Refused:
        pytest.skip("pnpm cannot be downloaded")


@pytest.fixture
def pinned_pnpm(app, pnpm_folder):
    """The `app`'s home has it already."""
    shutil.copytree(pnpm_folder, app.home.reins / pnpm_folder.name, copy_function=os.link)


class Checker:
    """Checks plugins against one stock profile, whose baseline is made once."""

    def __init__(self, root):
        self.app = App(Home(root / ".dsh"))
        self.folder = profile(self.app.home)

    @property
    def lab(self):
        return self.app.plugins.lab("web", embedded_runtime(), lambda step: None)

    def __call__(self, spec):
        return self.app.plugins.check(self.lab, str(spec), agree=unasked)


@pytest.fixture(scope="module")
def checker(tmp_path_factory, request):
    if request.config.getoption("--quick"):
        pytest.skip("not in the quick tier")
    made = Checker(tmp_path_factory.mktemp("checker"))
    yield made
    made.app.store.close()
