"""Isolation's rows in a patch file, as users really keep it."""

import pytest

from dsh_reins.dsh.patches import Js, read_patch
from dsh_reins.dsh.profile import PATCH
from dsh_reins.errors import BadInput
from dsh_reins.plugins.isolation import rows, service
from tests.plugins.isolation.support import LIMITS
from tests.plugins.support import contents, installed, profile

OFF = {"a": False, "b: #1": Js('process.platform !== "aix"')}


@pytest.mark.parametrize(
    "patch",
    [
        "# Mine.\n[]\n",
        "[] # 注释\n",
        "\ufeff- id: x\r\n  config: {a: 1} # 注释\r\n# The end.\r\n",
        "  - id: a\n    config:\n      text: |\n        two\n        lines\n",
        '[{"id": "x", "disabled": true}]\n',
        "---\n- id: x\n  disabled: !!js 1 > 2\n",
    ],
)
def test_undoing_gives_back_the_very_bytes(app, patch):
    folder = profile(app.home, patch)
    before, mine = contents(folder), read_patch(folder / PATCH)
    for _ in range(2):
        rows.write(folder, "@scope/p", OFF, LIMITS)
    *kept, first, second, stand_in = read_patch(folder / PATCH)
    assert (kept, first, second["id"]) == (mine, {"id": "a", "disabled": rows.MARK}, "b: #1")
    assert stand_in["insert"][0]["config"]["off"] == OFF
    assert rows.isolated(folder) == {"@scope/p": True}
    rows.clear(folder, "@scope/p")
    assert contents(folder) == before


def test_two_plugins_share_the_code_until_the_last_is_undone(app):
    folder = profile(app.home, "- id: x")
    for name in "pq":
        rows.write(folder, name, {name: False}, LIMITS)
    rows.clear(folder, "p")
    assert rows.isolated(folder) == {"q": True} and (folder / rows.STAND_IN).is_file()
    rows.clear(folder, "q")
    assert read_patch(folder / PATCH) == [{"id": "x"}] and not (folder / rows.FOLDER).exists()


def test_what_the_user_added_to_our_rows_stays(app):
    folder = profile(app.home)
    rows.write(folder, "p", {"p": False}, LIMITS)
    (folder / PATCH).write_text((folder / PATCH).read_text().replace('{"id": "p",', '{"id": "p", config: {a: 1},'))
    rows.clear(folder, "p")
    assert read_patch(folder / PATCH) == [{"id": "p", "config": {"a": 1}}]


def test_a_damaged_patch_is_left_as_it_is(app):
    folder = profile(app.home, "[]\n- id: x\n")
    before = contents(folder)
    with pytest.raises(BadInput):
        rows.write(folder, "p", {"p": False}, LIMITS)
    assert contents(folder) == before and rows.isolated(folder) == {}


@pytest.fixture
def isolated(app):
    folder = profile(app.home)
    installed(folder, "p")
    rows.write(folder, "p", {"p": False}, LIMITS)
    return app.plugins.profile("web")


def test_a_rollback_crosses_isolation_both_ways(isolated):
    with_it = contents(isolated.folder)
    before = service.undo(isolated, "p")
    without = contents(isolated.folder)
    undone = isolated.rollback(before)
    assert contents(isolated.folder) == with_it != without
    isolated.rollback(undone)
    assert contents(isolated.folder) == without
    with pytest.raises(BadInput, match="not isolated"):
        service.undo(isolated, "p")


def test_the_list_shows_it_and_removing_the_plugin_leaves_nothing(isolated, reins, app):
    assert "unchecked, isolated" in reins("plugins", "list", "--home", app.home.path).stdout
    isolated.remove("p")
    assert read_patch(isolated.folder / PATCH) == [] and not (isolated.folder / rows.FOLDER).exists()


def test_uninstalling_reins_ends_the_isolation_and_says_so(isolated, reins, app):
    assert "p runs in DSH's own process again" in reins("uninstall", "--home", app.home.path).stdout
    assert read_patch(isolated.folder / PATCH) == [] and not (isolated.folder / rows.FOLDER).exists()
