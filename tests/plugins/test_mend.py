"""Damaged profile files, and setting things aside."""

import pytest

from dsh_reins.dsh.patches import read_patch
from dsh_reins.dsh.profile import edit_package, read_package
from dsh_reins.errors import Refused
from dsh_reins.plugins.bisection import Finding
from dsh_reins.plugins.findings import fault
from dsh_reins.plugins.trial.lab import Part
from tests.plugins.support import STOCK, contents, installed, plugin, profile

ROWS = [{"id": "a", "config": {"list": []}}]
TEXT = "- id: a\n  config:\n    list:\n      []\n"


@pytest.mark.parametrize(
    ("data", "named", "rows"),
    [
        (b"", "is empty", []),
        (b"\xef\xbb\xbf# only a comment\r\n\r\n", "is empty", []),
        (f"# head\n[]\n{TEXT}".encode(), "rows after", ROWS),
        (f"[] # none\n{TEXT}".replace("\n", "\r\n").encode(), "rows after", ROWS),
        (f"[]{TEXT}".encode(), "rows after", ROWS),
        (TEXT.encode("utf-16"), "UTF-16", ROWS),
    ],
)
@pytest.mark.parametrize("place", ["profiles/web", "."])
def test_a_damaged_patch_is_named_and_mended_and_the_original_kept(app, data, named, rows, place):
    profile(app.home)
    path = app.home.path / place / "cordis.patch.yml"
    path.write_bytes(data)
    assert [row.state for row in app.plugins.health()] == ["fail"]
    [said] = app.plugins.mend("web")
    assert named in said.render("en") and read_patch(path) == rows
    assert [kept.read_bytes() for kept in path.parent.glob("*.damaged-*")] == [data]
    assert app.plugins.mend("web") == [] and [row.state for row in app.plugins.health()] == ["ok"]


def test_a_manifest_loses_its_bom_and_nothing_else(app):
    path = profile(app.home, "\ufeff" + TEXT) / "package.json"
    sound = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + sound)
    [said] = app.plugins.mend("web")
    assert "BOM" in said.render("zh") and path.read_bytes() == sound


def test_a_file_with_no_plain_cure_comes_from_the_last_good_snapshot_or_stays(app):
    path = profile(app.home, TEXT) / "cordis.patch.yml"
    web = app.plugins.profile("web")
    path.write_text("- id: [unclosed")
    with pytest.raises(Refused, match="by hand"):
        web.mend(thorough=True)
    path.write_text(TEXT)
    web.snapshots.take("good")
    path.write_text("- id: [unclosed")
    web.mend(thorough=True)
    assert read_patch(path) == ROWS and next(path.parent.glob("*.damaged-*")).read_text() == "- id: [unclosed"


def found(part):
    return Finding((part,), fault("start", "busy"), part, 1)


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n- id: a\n  disabled: !!js x\n\n- id: b # why\n  config:\n    text: |\n      one\n\n      two\n- id: c",
        "\ufeff- id: a\r\n- id: b\r\n",
        "  - id: a\n    config: {}\n",
        '[{"id": "a"},\n {"id": "b",\n  "config": {}}]',
        "[{id: a}]\n",
    ],
)
def test_any_row_can_be_set_aside_and_brought_back(app, text):
    path = profile(app.home, text) / "cordis.patch.yml"
    web, rows = app.plugins.profile("web"), read_patch(path)
    for position, row in enumerate(rows):
        web.set_aside([found(Part(row["id"], path, position))])
        assert read_patch(path) == rows[:position] + rows[position + 1 :]
        assert [entry.name for entry in web.aside()] == [row["id"]]
        web.put_back(web.aside())
        assert read_patch(path) == rows and web.aside() == []


def test_a_hoisted_core_package_goes_aside_with_its_plugin_and_a_stray_one_is_named(app):
    folder = profile(app.home)
    installed(folder, "a", dependencies={"@deepseek-ai/dsh-tools": "1"})
    for name in ("tools", "session"):
        plugin(folder / "node_modules", f"@deepseek-ai/dsh-{name}")
    app.plugins.profile("web").set_aside([found(Part("a"))])
    assert (folder / "node_modules/a/node_modules/@deepseek-ai/dsh-tools").is_dir()
    assert [path.name for path in (folder / "node_modules/@deepseek-ai").iterdir()] == ["dsh-session"]
    assert "dsh-session is a second copy" in app.plugins.health()[0].detail.render("en")


def test_a_plugin_that_is_set_aside_keeps_its_files_and_its_place(app):
    folder = profile(app.home)
    for name in "abc":
        installed(folder, name)
    web, before = app.plugins.profile("web"), contents(folder)
    web.set_aside([found(Part("b"))])
    assert read_package(folder).bundles == [*STOCK, "a", "c"]
    assert {each.name: each.health for each in web.plugins()}["b"] == "set-aside"
    assert "b is set aside" in app.plugins.health()[-1].detail.render("en")
    with web.change_lock():
        web.put_back(web.aside())
    assert contents(folder) == before

    with edit_package(folder) as package:
        package.bundles.remove("b")
    assert {each.name: each.health for each in web.plugins()}["b"] == "off"
