import subprocess
from pathlib import Path


def test_a_service_of_another_shape_and_another_plugins_wrapper_are_left_working(stage):
    env = stage.env | {"NODE_OPTIONS": f'--require "{Path(__file__).with_name("other_dsh.mjs").as_posix()}"'}
    done = subprocess.run(stage.runtime.command(["--version"]), env=env, capture_output=True, text=True, timeout=120)
    assert "all held" in done.stdout, done.stderr
