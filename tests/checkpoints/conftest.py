import shutil
import sys
from pathlib import Path

import pytest

from tests.checkpoints.support import Agent

if sys.platform == "win32" or not shutil.which("bash"):
    collect_ignore = [each.name for each in Path(__file__).parent.glob("test_*.py") if each.stem != "test_portable"]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "my 项目").mkdir()
    return tmp_path / "my 项目"


@pytest.fixture
def agents(app, root):
    """Makes agents that share one home and one workspace."""
    made = []

    def make(session="s", root=root, **options):
        made.append(Agent(app.home.path, root, session, **options))
        return made[-1]

    yield make
    for agent in made:
        agent.checkpoints.folders.close()


@pytest.fixture
def agent(agents):
    return agents()
