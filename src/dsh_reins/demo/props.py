"""The demo's project, and its faulty plugin."""

import json
from pathlib import Path

from dsh_reins.dsh.profile import edit_package

PLUGIN = "demo-clock"
CRASH = "no time zone"

_PROJECT = {
    "index.html": '<!doctype html>\n<meta charset="utf-8">\n<h1>Untitled</h1>\n',
    "drafts/menu.md": "- Rye\n- Sourdough\n",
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


def place_project(workspace: Path) -> None:
    _write(workspace, _PROJECT)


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
        (folder / name).write_text(text, encoding="utf-8")
