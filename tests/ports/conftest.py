import sys
from itertools import count

import pytest

from tests.ports.support import Servers

_folders = count()


@pytest.fixture
def servers(request, tmp_path):
    """In the shared DSH's workspace if the test has one, since the sandbox can write nowhere else."""
    if sys.platform == "win32" and "web" in request.fixturenames:
        pytest.skip("these scripts are for a POSIX shell")
    web = request.getfixturevalue("web") if "web" in request.fixturenames else None
    made = Servers((web.stage.workspace if web else tmp_path / "user" / "project") / f"servers-{next(_folders)}")
    yield made
    made.close()
