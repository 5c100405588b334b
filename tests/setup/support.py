"""Profiles as people leave them, and `reins up` as a process."""

import json
import os
import stat
import sys
from contextlib import contextmanager

from dsh_reins.demo.stage import RunningWeb
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.runtime import Runtime

BASE = "@deepseek-ai/dsh-base"
APPS = {"web": "web-app", "desktop": "web-app", "sdk": "sdk-app", "headless": "headless"}
TABLE = """\
    presets:
      read-only: {sandbox: read-only, approval: ask}
      workspace-write: {sandbox: workspace-write, approval: ask}
      danger-full-access:
        sandbox: danger-full-access
        approval: never   # 小心
"""
LONG_USED = f"""\
# My settings. 请勿删除
- id: neighbour
  disabled: !!js process.platform === 'plan9'

- id: permission
  name: "@deepseek-ai/dsh-permission-presets"
  config:
{TABLE}    defaultPreset: read-only  # since the accident

# The end.
"""


def make_profile(home, name="web", patch="[]\n", neighbour=False):
    """A profile written by hand, with tabs and a list on one line, as DSH would never write it."""
    folder = home.profile(name)
    folder.mkdir(parents=True)
    bundles, dependencies = [BASE, f"@deepseek-ai/dsh-{APPS[name]}"], ""
    if neighbour:
        plugin = folder / "node_modules" / "neighbour"
        plugin.mkdir(parents=True)
        manifest = {"name": "neighbour", "version": "1.0.0", "type": "module", "main": "index.js"}
        (plugin / "package.json").write_text(json.dumps(manifest | {"dsh": {"bundle": {"patch": "./patch.yml"}}}))
        (plugin / "patch.yml").write_text("- insert: [{id: neighbour, name: neighbour}]\n")
        (plugin / "index.js").write_text("export function apply() {}\n")
        bundles.append("neighbour")
        dependencies = '\t"dependencies": {"neighbour": "1.0.0"},\n'
    package = f'{{\n\t"name": "我的",\n{dependencies}\t"dsh": {{"profile": {{"bundles": {json.dumps(bundles)}}}}}\n}}'
    (folder / "package.json").write_bytes(package.encode())
    (folder / "cordis.patch.yml").write_bytes(patch.encode())
    return folder


def contents(folder):
    """Every file and folder beneath, but for the root file that DSH rewrites at each start."""
    paths = (path for path in folder.rglob("*") if path.name != "cordis.yml")
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def script(path, body):
    """A command written in Python."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\n{body}\n", encoding="utf-8")
    path.chmod(path.stat().st_mode | stat.S_IEXEC)
    return path


def path_without_dsh(*first):
    """This machine's PATH, less any DSH of its user's."""
    kept = (folder for folder in os.get_exec_path() if not os.path.exists(os.path.join(folder, "dsh")))
    return os.pathsep.join([*map(str, first), *kept])


@contextmanager
def up(stage, *args, env=None, command=(sys.executable, "-m", "dsh_reins")):
    env = stage.env | {"PATH": path_without_dsh(os.path.dirname(command[0]))} | (env or {})
    args = ["up", "--no-open", "--port", "0", *map(str, args)]
    with DshProcess(Runtime(tuple(command)), args, env=env, cwd=stage.workspace) as process:
        yield RunningWeb(stage, process)


def menu(web):
    catalog = web.api.call("permissionPresets/catalog")
    return [option["value"] for option in catalog["options"]], catalog["defaultPreset"]


def mode_of(web, session):
    return web.api.command(session, "/permission")["text"].split()[2]
