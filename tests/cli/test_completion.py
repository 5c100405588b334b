import os
import shutil
import subprocess
import sysconfig

import pytest


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_command_and_an_option(stage):
    program = """
    eval "$(reins completion bash)"
    COMP_WORDS=(reins unin); COMP_CWORD=1; _reins_completion reins
    COMP_WORDS=(reins up --no); COMP_CWORD=2; _reins_completion reins
    echo "${COMPREPLY[@]}"
    """
    env = stage.env | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    done = subprocess.run(["bash", "-c", program], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["uninstall", "--no-open"], done.stderr


def test_the_shell_defaults_to_the_users_own(reins):
    assert "Register-ArgumentCompleter" in reins("completion", "powershell").stdout
    if os.name != "nt":
        assert "#compdef reins" in reins("completion", env={"SHELL": "/bin/zsh"}).stdout
        assert "bash, zsh" in reins("completion", env={"SHELL": "/bin/tcsh"}, status=2).stderr
