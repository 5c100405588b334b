import os

import pytest

from dsh_reins.dsh.runtime import Runtime
from dsh_reins.setup import age

EMBEDDED = Runtime(("embedded",), "0.2.1-rc.2", embedded=True)
MIRROR = "profiles/node_modules/@deepseek-ai/dsh-base/package.json"


@pytest.fixture(autouse=True)
def npm_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    return tmp_path / "npm"


@pytest.mark.parametrize(
    ("oldest_first", "writer"),
    [
        ([], None),
        (["sessions/a/b/session.v4.jsonl.zstd"], None),
        (["sessions/a/b/session.jsonl.zstd"], "0.1"),
        (["sessions/a/b/session.v3.jsonl.zstd", "sessions/a/b/session.v4.jsonl.zstd"], None),
        (["sessions/a/b/session.v4.jsonl.zstd", "sessions/a/c/session.v3.jsonl.zstd"], "0.1"),
        ([MIRROR], "0.1.5-rc.1"),
        ([MIRROR, "sessions/a/b/session.v4.jsonl.zstd"], None),
    ],
)
def test_the_latest_trace_tells_who_wrote_a_home(app, oldest_first, writer):
    for moment, name in enumerate(oldest_first, 1):
        path = app.home.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"version": "0.1.5-rc.1"}')
        os.utime(path, (moment, moment))
    assert age.older_writer(app.home, EMBEDDED) == writer


@pytest.mark.parametrize(("cached", "writer"), [(["0.1.5", "0.2.0", "?"], "0.2.0"), (["0.2.0", "0.2.1-rc.2"], None)])
def test_a_used_home_with_no_record_was_written_by_the_dsh_that_npx_keeps(app, npm_cache, cached, writer):
    for number, version in enumerate(cached):
        package = npm_cache / f"_npx/{number}/node_modules/@deepseek-ai/dsh/package.json"
        package.parent.mkdir(parents=True)
        package.write_text(f'{{"version": "{version}"}}')
    assert age.older_writer(app.home, EMBEDDED) is None
    (app.home.sessions / "a/b").mkdir(parents=True)
    (app.home.sessions / "a/b/session.v4.jsonl.zstd").touch()
    assert age.older_writer(app.home, EMBEDDED) == writer
    assert age.older_writer(app.home, Runtime(("own",), "0.2.1")) is None
    age.record(app.home, EMBEDDED)
    assert age.older_writer(app.home, EMBEDDED) is None


def test_a_recorded_dsh_is_remembered_when_it_leaves_path(app):
    age.record(app.home, Runtime(("own",), "0.2.0"))
    assert age.older_writer(app.home, EMBEDDED) == "0.2.0"
    assert age.older_writer(app.home, Runtime(("own",), "0.3.0")) is None  # The user upgraded it.
    age.record(app.home, EMBEDDED)
    assert age.older_writer(app.home, EMBEDDED) is None
    assert age.older_writer(app.home, Runtime(("embedded",), "0.2.1", embedded=True)) == "0.2.1-rc.2"
