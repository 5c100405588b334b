import gc

import pytest
from click.testing import CliRunner

from dsh_reins.cli import root
from dsh_reins.demo.stage import Stage
from tests.ports.support import Servers


@pytest.fixture
def stage(tmp_path, model):
    """Every home here has spaces and Chinese in its path."""
    return Stage(tmp_path / "张 三's 文件", model)


@pytest.fixture
def servers(stage):
    made = Servers(stage.workspace / "servers")
    yield made
    made.close()


@pytest.fixture
def cli(stage, monkeypatch):
    """Runs a command in this process, as at a terminal: click would strip escapes from a pipe. A traceback fails."""
    monkeypatch.chdir(stage.workspace)

    def run(*args):
        env = stage.env | {"NO_COLOR": "1"}
        result = CliRunner().invoke(root, list(map(str, args)), env=env, color=True, catch_exceptions=False)
        gc.collect()  # Closes its state file, as the end of a process would.
        return result

    return run
