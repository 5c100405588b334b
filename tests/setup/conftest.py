import pytest

from dsh_reins.demo.stage import Stage
from tests.setup.support import path_without_dsh


@pytest.fixture
def stage(tmp_path, model):
    """Every test here has spaces and Chinese in its home's path, and no DSH but the embedded one."""
    made = Stage(tmp_path / "张 三's", model)
    made.env["PATH"] = path_without_dsh()
    return made
