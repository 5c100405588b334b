import os
import sys
import sysconfig
from itertools import pairwise

import pytest

from dsh_reins.dsh.runtime import Runtime, embedded_runtime, find_runtime, version_order
from dsh_reins.errors import Refused
from tests.setup.support import script


def test_the_embedded_version_is_what_the_program_says():
    embedded = embedded_runtime()
    assert embedded.version == Runtime(embedded.argv).version


@pytest.mark.skipif(sys.platform == "win32", reason="needs shebang scripts")
def test_the_users_dsh_wins_over_the_wheels_script_and_the_current_folder(monkeypatch, tmp_path):
    own = script(tmp_path / "bin" / "dsh", "print('0.2.0-rc.1')")
    monkeypatch.chdir(own.parent)
    monkeypatch.setenv("PATH", os.pathsep.join([sysconfig.get_path("scripts"), "", "."]))
    assert find_runtime(None).embedded
    monkeypatch.setenv("PATH", os.pathsep.join([sysconfig.get_path("scripts"), str(own.parent)]))
    found = find_runtime(None)
    assert (found.argv, found.version, found.embedded) == ((str(own),), "0.2.0-rc.1", False)


def test_with_no_wheel_and_no_dsh_the_refusal_says_how_to_get_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "deepseek_harness_runtime", None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Refused, match="Install DSH 0"):
        find_runtime(None)


def test_versions_sort_as_released():
    versions = ["0.1.5-alpha.3", "0.1.5-rc.1", "0.1.5rc2", "0.1.5-rc.10", "0.1.5", "0.2.0-rc.1", "0.10.0"]
    assert all(version_order(old) < version_order(new) for old, new in pairwise(versions))
