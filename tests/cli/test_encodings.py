"""Terminals that do not use UTF-8, and file names that are not text."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows names and consoles are always Unicode")


def test_a_gbk_terminal_gets_gbk_and_json_that_any_reader_decodes(stage):
    # Few machines have the locale itself. The variable gives Python the encoding that the locale would.
    env = stage.env | {"LC_ALL": "zh_CN.GBK", "PYTHONIOENCODING": "gbk"}
    argv = [sys.executable, "-m", "dsh_reins", "doctor"]
    assert "运行时" in subprocess.run(argv, env=env, capture_output=True).stdout.decode("gbk")
    report = json.loads(subprocess.run([*argv, "--json"], env=env, capture_output=True).stdout.decode("ascii"))
    assert "运行时" in [row["title"] for row in report["checks"]]


def test_json_can_spell_a_path_that_does_not_decode(reins):
    name = os.fsdecode(b"/srv/\xff\xfe")
    done = reins("review", "check", "--json", f"rm -rf {name}", status=None)
    assert name in json.dumps(json.loads(done.stdout), ensure_ascii=False)
