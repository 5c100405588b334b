"""Small plugins, and profiles that hold them."""

import json
import os
from pathlib import Path

from dsh_reins.dsh.profile import edit_package

STOCK = ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]
NOTHING = "export function apply() {}"


def plugin(parent, name, code=NOTHING, *, patch=None, client=None, files=(), **manifest):
    """`client` is the body of the browser half's factory. `files` are further (name, text) pairs."""
    folder = parent / name
    about = {"name": name, "version": "1.0.0", "type": "module", "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}}
    about["exports"] = {".": "./index.js", "./package.json": "./package.json", "./*": "./*.js"}
    texts = {"index.js": code, "cordis.patch.yml": patch or f"- insert:\n    - id: {name}\n      name: {name}\n"}
    if client:
        about["dsh"]["client"] = {"platform": "web"}
        about["exports"]["./client"] = "./client.js"
        texts["client.js"] = f"window.__ModuleLoader__.load({{id: '{name}', factory(require) {{ {client} }} }})"
    for file, text in ({"package.json": json.dumps(about | manifest, indent=2)} | texts | dict(files)).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(text.encode())
    return folder


def profile(home, patch="# Mine.\n[]\n"):
    folder = home.profile("web")
    folder.mkdir(parents=True)
    about = {"name": "mine", "dependencies": {}, "dsh": {"profile": {"bundles": STOCK}}}
    (folder / "package.json").write_bytes(json.dumps(about, indent=2).encode() + b"\n")
    (folder / "cordis.patch.yml").write_bytes(patch.encode())
    return folder


def installed(folder, name, code=NOTHING, *, on=True, **options):
    """Put a plugin straight into a profile, as DSH's own `plugin add` would."""
    made = plugin(folder / "node_modules", name, code, **options)
    with edit_package(folder) as package:
        package.dependencies[name] = "1.0.0"
        package.bundles += [name] * (on and name not in package.bundles)
    return made


def contents(folder):
    """Every file, but for the one that DSH rewrites at each start."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {
        path.relative_to(folder).as_posix(): os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in paths
        if path.name != "cordis.yml"
    }


def settings(home, **values):
    home.reins.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{key} = {value}\n" for key, value in values.items())
    (home.reins / "config.toml").write_text(f"[plugins]\n{lines}")


def tool(name, parameters="{type: 'object', properties: {}}"):
    output = "{schema: {type: 'string'}, render: (_, text) => [{type: 'text', text}]}"
    return f"ctx.tools.register({{name: '{name}', description: 'd', parameters: {parameters}, output: {output}, execute: () => 'ok'}})"  # noqa: E501


def without_node(folder):
    """A PATH with the system's programs, but for Node and its package managers."""
    folder.mkdir()
    programs = {path.name: path for place in ("/bin", "/usr/bin") for path in Path(place).glob("*")}
    for name in programs.keys() - {"node", "nodejs", "npm", "npx", "pnpm", "corepack"}:
        (folder / name).symlink_to(programs[name])
    return str(folder)


def unasked(question):
    """For `agree`. Where there is no sandbox, the tests' own plugins may run."""
    assert question.key == "plugins.ask_unconfined"
