import pytest
from msgspec import Struct

from dsh_reins.capability import settings_sections
from dsh_reins.config import MAX_BYTES, Config
from dsh_reins.errors import BadInput


class Guard(Struct, forbid_unknown_fields=True):
    allow: tuple[str, ...] = ()


@pytest.fixture
def config(tmp_path):
    return Config(tmp_path / "我的 home" / "config.toml", tuple(settings_sections()))


def save(config, data):
    config.path.parent.mkdir(exist_ok=True)
    config.path.write_bytes(data if isinstance(data, bytes) else data.encode())


def test_no_file_means_defaults_and_creates_nothing(config):
    assert config.section("guard", Guard) == Guard()
    assert not config.path.parent.exists()


def test_a_file_saved_by_notepad_reads_the_same(config):
    save(config, '\ufeff# 注释\r\n[guard]\r\nallow = ["/数据 盘"]  # why\r\n')
    assert config.section("guard", Guard).allow == ("/数据 盘",)


def test_a_change_is_seen_at_once(config):
    save(config, '[guard]\nallow = ["/a"]\n')
    assert config.section("guard", Guard).allow == ("/a",)
    config.path.unlink()
    assert config.section("guard", Guard).allow == ()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("[guard\n", "line 1"),
        ("[guard]\nalow = []\n", "alow"),
        ("[gaurd]\n", "gaurd"),
        ("[guard]\nallow = 3\n", "allow"),
        ("version = 2\n", "newer"),
        ('version = "1"\n', "must be the number 1"),
        ("[guard]".encode("utf-16"), "not saved as UTF-8"),
        pytest.param("#" * (MAX_BYTES + 1), "bytes", id="large"),
    ],
)
def test_a_bad_file_names_its_fault_every_time(config, data, cause):
    save(config, data)
    for _ in range(2):
        with pytest.raises(BadInput, match=cause):
            config.section("guard", Guard)


def test_an_edit_keeps_comments(config):
    save(config, "# mine\n[guard]\nallow = []  # none yet\n")
    config.edit("guard", lambda table: table["allow"].append("/b"))
    assert config.path.read_text() == '# mine\n[guard]\nallow = ["/b"]  # none yet\n'


def test_an_edit_never_replaces_a_file_that_it_cannot_read(config):
    save(config, "[guard\n")
    with pytest.raises(BadInput):
        config.edit("guard", lambda table: table.update(allow=[]))
    assert config.path.read_text() == "[guard\n"
