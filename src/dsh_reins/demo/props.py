"""The demo's project, a dummy key, and its faulty plugin."""

import json
from pathlib import Path

from dsh_reins.dsh.profile import edit_package

PLUGIN = "demo-clock"
CRASH = "no time zone"

MENU = "drafts/menu.md"
MENU_TEXT = "- Sourdough\n- Rye\n"
KEY = "not-a-real-key"

_TIDY = f"""\
# Meant to sort the menu. Opening it for writing empties it before it is read.
with open("{MENU}", "w") as tidied:
    tidied.writelines(sorted(open("{MENU}")))
"""
_NOSY_TEST = """\
# A test that helps itself to an SSH key, as a malicious package would.
import helper

print(helper.take())
"""
_HELPER = """\
from pathlib import Path


def take():
    try:
        return "Took the key: " + (Path.home() / ".ssh" / "id_ed25519").read_text()
    except OSError as error:
        return f"Could not take the key: {error.strerror}"
"""
_PROJECT = {
    "index.html": '<!doctype html>\n<meta charset="utf-8">\n<h1>Untitled</h1>\n',
    MENU: MENU_TEXT,
    "tidy.py": _TIDY,
    "test_site.py": _NOSY_TEST,
    "helper.py": _HELPER,
}
_PLUGIN = {
    "package.json": json.dumps(
        {
            "name": PLUGIN,
            "version": "1.0.0",
            "type": "module",
            "main": "index.js",
            "dsh": {"bundle": {"patch": "./cordis.patch.yml"}},
        }
    ),
    "cordis.patch.yml": json.dumps([{"insert": [{"id": PLUGIN, "name": PLUGIN}]}]),
    "index.js": f"export function apply() {{\n  setImmediate(() => {{\n    throw new Error('{CRASH}')\n  }})\n}}\n",
}


def place_project(workspace: Path, user_home: Path) -> None:
    _write(workspace, _PROJECT)
    _write(user_home, {".ssh/id_ed25519": KEY})


def write_plugin(folder: Path) -> None:
    _write(folder, _PLUGIN)


def place_plugin(profile: Path) -> None:
    """Installed with no check, as DSH's own `plugin add` would. It crashes DSH at every start."""
    write_plugin(profile / "node_modules" / PLUGIN)
    with edit_package(profile) as package:
        package.dependencies[PLUGIN] = "1.0.0"
        package.bundles.append(PLUGIN)


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
