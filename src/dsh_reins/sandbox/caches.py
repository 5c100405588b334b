"""The package caches of one project's sandboxed commands.

They last, and are apart from the user's own and from other projects', so that one project's code cannot poison those.
"""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dsh_reins.files import private_dir
from dsh_reins.sandbox.state import read_text, resolved, short_hash

_FOLDERS = {
    "XDG_CACHE_HOME": "xdg",
    "npm_config_cache": "npm",
    "YARN_CACHE_FOLDER": "yarn",
    "YARN_GLOBAL_FOLDER": "yarn-global",
    "BUN_INSTALL_CACHE_DIR": "bun",
    "DENO_DIR": "deno",
    "PIP_CACHE_DIR": "pip",
    "UV_CACHE_DIR": "uv",
    "UV_TOOL_DIR": "uv-tools",
    "POETRY_CACHE_DIR": "poetry",
    "GOCACHE": "go-build",
    "GOPATH": "go",
    "GOMODCACHE": "go/pkg/mod",
    "CARGO_HOME": "cargo",
    "GRADLE_USER_HOME": "gradle",
    "NUGET_PACKAGES": "nuget",
    "CCACHE_DIR": "ccache",
}
_SHARED_DOWNLOADS = ("ms-playwright", "Cypress", "huggingface", "torch", "selenium", "git")
_KEPT_DAYS = 30


def root() -> str:
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(resolved(os.environ.get("XDG_CACHE_HOME") or usual), "dsh-reins", "sandbox")


def prepare(project: str, environment: Mapping[str, str]) -> str:
    """Gives the project's folder. Once made it is the sandbox's to write, so we never write in it again."""
    folder = f"{root()}/{re.sub(r'[^A-Za-z0-9]+', '-', os.path.basename(project))[:30]}-{short_hash(project)}"
    try:
        os.utime(folder)
    except FileNotFoundError:
        draft = Path(tempfile.mkdtemp(dir=private_dir(Path(root()))))
        for link, target in _links(environment).items():
            (draft / link).parent.mkdir(exist_ok=True)
            (draft / link).symlink_to(target)
        with suppress(OSError):  # Another call was first.
            draft.rename(folder)
    return folder


def _links(environment: Mapping[str, str]) -> dict[str, Path]:
    """What the tools look for beside their caches. Through a link it is as readable as ever, and no more."""
    home = Path.home()
    cargo = Path(environment.get("CARGO_HOME") or home / ".cargo")
    gradle = Path(environment.get("GRADLE_USER_HOME") or home / ".gradle")
    downloads = Path(environment.get("XDG_CACHE_HOME") or home / ".cache")
    links = {f"cargo/{name}": cargo / name for name in ("config.toml", "credentials.toml")}
    links |= {f"gradle/{name}": gradle / name for name in ("gradle.properties", "init.gradle", "init.d")}
    present = {f"xdg/{name}": downloads / name for name in _SHARED_DOWNLOADS} | {"cargo/config": cargo / "config"}
    present["poetry/virtualenvs"] = downloads / "pypoetry/virtualenvs"
    return links | {link: target for link, target in present.items() if target.exists()}


def variables(folder: str, environment: Mapping[str, str]) -> dict[str, str]:
    found = {name: f"{folder}/{below}" for name, below in _FOLDERS.items()}
    found["UV_LINK_MODE"] = "copy"  # The cache is another mount, and uv would warn at each install.
    if "NPM_CONFIG_CACHE" in environment:
        found["NPM_CONFIG_CACHE"] = found["npm_config_cache"]
    if " " not in folder:
        found["MAVEN_OPTS"] = f"{environment.get('MAVEN_OPTS', '')} -Dmaven.repo.local={folder}/maven".strip()
    return found | _go_modules(environment)


def pnpm_store(folder: str, environment: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The store's path in the sandbox, and the plan's swaps.

    pnpm refuses a `node_modules` that was filled from another path, so on Linux ours is shown at the user's.
    """
    data = environment.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    users = os.path.join(environment.get("PNPM_HOME") or f"{data}/pnpm", "store")
    if sys.platform != "linux" or not os.path.isdir(users):
        return f"{folder}/pnpm", {}
    # Beside the project's folder, where no command can replace it by a link to the user's own.
    ours = private_dir(Path(f"{folder}-pnpm"))
    os.utime(ours)
    return users, {os.path.realpath(users): str(ours)}


def _go_modules(environment: Mapping[str, str]) -> dict[str, str]:
    """Go can take the modules that the user has from their cache, as from a proxy, and only reads it."""
    home = os.path.expanduser("~")
    modules = environment.get("GOMODCACHE") or f"{environment.get('GOPATH') or f'{home}/go'}/pkg/mod"
    if not os.path.isdir(downloads := f"{modules}/cache/download") or not os.path.isabs(downloads):
        return {}
    settings = read_text(f"{home}/.config/go/env") + read_text(f"{home}/Library/Application Support/go/env")
    saved = re.search(r"(?m)^GOPROXY=(.+)", settings)
    proxy = environment.get("GOPROXY") or (saved[1] if saved else "https://proxy.golang.org,direct")
    return {} if "@" in proxy else {"GOPROXY": f"{Path(downloads).as_uri()},{proxy}"}


def sweep() -> None:
    """Remove the caches of projects that have run no command for a month."""
    for folder in Path(root()).glob("*"):
        with suppress(OSError):
            if time.time() - folder.lstat().st_mtime > _KEPT_DAYS * 86400:
                remove_tree(str(folder))


def remove_tree(folder: str) -> None:
    """Go makes its folders read-only."""
    for parent, names, _ in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            if not os.path.islink(path):
                os.chmod(path, 0o700)
    shutil.rmtree(folder)
