import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.errors import Refused
from dsh_reins.store import Schema, Store

OLD = Schema("notes", ("CREATE TABLE notes (text TEXT)",))
NEW = Schema("notes", (*OLD.steps, "ALTER TABLE notes ADD COLUMN seen INTEGER DEFAULT 0"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reins" / "state.db"


def add(path, schema, text):
    store = Store(path)
    with store.write(schema) as db:
        db.execute("INSERT INTO notes (text) VALUES (?)", (text,))
    store.close()


def test_reading_creates_nothing(path):
    assert Store(path).read(OLD, "SELECT * FROM notes") == []
    assert not path.parent.exists()


def test_an_older_file_is_migrated_whole(path):
    add(path, OLD, "kept")
    assert Store(path).read(NEW, "SELECT * FROM notes") == [("kept", 0)]


def test_a_newer_file_is_refused_and_left_alone(path):
    add(path, NEW, "kept")
    before = path.read_bytes()
    with pytest.raises(Refused, match="newer Reins"):
        add(path, OLD, "more")
    assert path.read_bytes() == before


def test_a_damaged_file_is_reported_and_left_alone(path):
    path.parent.mkdir()
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(Refused, match="not a database"):
        add(path, OLD, "more")
    assert [check.state for check in Store(path).health()] == ["fail"]
    assert path.read_bytes() == b"not a database" * 100


def test_a_failed_write_leaves_nothing(path):
    store = Store(path)
    with pytest.raises(ZeroDivisionError), store.write(OLD) as db:
        db.execute("INSERT INTO notes VALUES ('half')")
        raise ZeroDivisionError
    assert store.read(OLD, "SELECT * FROM notes") == []


def test_many_connections_create_and_share_one_file(path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: add(path, NEW, str(number)), range(32)))
    assert Store(path).read(NEW, "SELECT count(*) FROM notes") == [(32,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_state_is_private(path):
    add(path, OLD, "mine")
    assert [stat.S_IMODE(entry.stat().st_mode) for entry in (path.parent, path)] == [0o700, 0o600]


def test_a_read_only_folder_is_not_called_damaged(path, monkeypatch):
    add(path, OLD, "kept")
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write anywhere.
    [check] = Store(path).health()
    assert (check.state, check.detail.key) == ("fail", "store.read_only")
    assert "aside" not in check.remedy.render("en")
