import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.dsh.profile import edit_package, read_package, writer_lock
from dsh_reins.errors import Refused


def test_an_edit_keeps_other_keys_the_indent_and_the_line_ends(tmp_path):
    (tmp_path / "package.json").write_bytes('{\r\n\t"name": "我",\r\n\t"dsh": {"x": 1}\r\n}'.encode())
    with edit_package(tmp_path) as package:
        package.bundles.append("a")
    saved = (tmp_path / "package.json").read_bytes().decode()
    assert saved.startswith('{\r\n\t"name": "我",\r\n')
    assert json.loads(saved) == {"name": "我", "dsh": {"x": 1, "profile": {"bundles": ["a"]}}}


def test_writers_take_turns(tmp_path):
    (tmp_path / "package.json").write_text("{}")

    def add(name):
        with edit_package(tmp_path) as package:
            package.bundles.append(name)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, "abcdef"))
    assert sorted(read_package(tmp_path).bundles) == list("abcdef")


def test_a_live_writers_lock_is_respected_and_a_dead_ones_taken(tmp_path):
    lock = tmp_path / "package.json.lock"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as writer:
        lock.write_bytes(b"%d\n" % writer.pid)
        with pytest.raises(Refused, match="Another program"), writer_lock(tmp_path, wait=0.1):
            pass
        writer.communicate(b"\n")
    with writer_lock(tmp_path):
        assert lock.read_bytes() == b"%d\n" % os.getpid()
    assert not list(tmp_path.iterdir())
