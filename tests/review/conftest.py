import pytest

from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from tests.review.support import Desk, FakeDsh


@pytest.fixture
def desk(tmp_path, monkeypatch):
    user = tmp_path / "user"
    (user / "project").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("USERPROFILE", str(user))
    monkeypatch.setattr("dsh_reins.dsh.host.model.RETRY_PAUSES", (0, 0))
    dsh = FakeDsh()
    app = App(Home(user / ".dsh"), dsh)
    yield Desk(app, dsh, user / "project")
    app.store.close()
