"""The package caches of one project's sandboxed commands.

They last, and are apart from the user's own and from other projects', so that one project's code cannot poison those.
"""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from dsh_reins.files import private_dir
from dsh_reins.sandbox.state import entries, read_text, resolved, short_hash, subfolders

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
    "UV_PYTHON_BIN_DIR": "bin",
    "POETRY_CACHE_DIR": "poetry",
    "WORKON_HOME": "virtualenvs",
    "HATCH_DATA_DIR": "hatch",
    "PDM_LOG_DIR": "pdm-logs",
    "GOCACHE": "go-build",
    "GOPATH": "go",
    "GOMODCACHE": "go/pkg/mod",
    "CARGO_HOME": "cargo",
    "GRADLE_USER_HOME": "gradle",
    "MAVEN_USER_HOME": "maven-wrapper",
    "NUGET_PACKAGES": "nuget",
    "CCACHE_DIR": "ccache",
}
_SHARED_DOWNLOADS = ("ms-playwright", "Cypress", "huggingface", "torch", "selenium", "git")
_PYTHONS_PARTS = ("bin", "include", "lib", "share")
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
        _make(folder, _links(environment))
    return folder


def _make(folder: str, links: Mapping[str, Path | str]) -> None:
    """It is filled where no command can reach, so that no link of a command's can lead our writes astray."""
    draft = Path(tempfile.mkdtemp(dir=private_dir(Path(root()))))
    for link, target in links.items():
        (draft / link).parent.mkdir(parents=True, exist_ok=True)
        (draft / link).symlink_to(target)
    try:
        draft.rename(folder)
    except OSError:  # Another call was first.
        shutil.rmtree(draft)


def _beside_users(stem: str, links: Mapping[str, str]) -> str:
    """A folder of the project's that also shows these things of the user's. When they change, it is a new one."""
    folder = f"{stem}-{short_hash(' '.join(links.values()))[:8]}"
    if not os.path.lexists(folder):
        _make(folder, links)
    return folder


def settings_folder(folder: str, config: str, readable: Iterable[str]) -> str:
    """In place of the user's `config` folder, for a program that will not start unless it can make its own there."""
    return _beside_users(f"{folder}/config", {name: f"{config}/{name}" for name in readable})


def _uv_pythons(folder: str, environment: Mapping[str, str]) -> str:
    """uv passes over an installation that is itself a link."""
    users = environment.get("UV_PYTHON_INSTALL_DIR") or f"{_data_folder(environment)}/uv/python"
    installed = [each for each in subfolders(users) if not os.path.basename(each).startswith(".")]
    links = {f"{os.path.basename(each)}/{part}": f"{each}/{part}" for each in installed for part in _PYTHONS_PARTS}
    return _beside_users(f"{folder}/uv-python", links)


def _data_folder(environment: Mapping[str, str]) -> str:
    return environment.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")


def _links(environment: Mapping[str, str]) -> dict[str, Path]:
    """What the tools look for beside their caches. Through a link it is as readable as ever, and no more."""
    home = Path.home()
    cargo = Path(environment.get("CARGO_HOME") or home / ".cargo")
    gradle = Path(environment.get("GRADLE_USER_HOME") or home / ".gradle")
    downloads = Path(environment.get("XDG_CACHE_HOME") or home / ".cache")
    links = {f"cargo/{name}": cargo / name for name in ("config.toml", "credentials.toml")}
    links |= {f"gradle/{name}": gradle / name for name in ("gradle.properties", "init.gradle", "init.d")}
    present = {f"xdg/{name}": downloads / name for name in _SHARED_DOWNLOADS} | {"cargo/config": cargo / "config"}
    pipenvs = environment.get("WORKON_HOME") or f"{_data_folder(environment)}/virtualenvs"
    for ours, users in {"poetry/virtualenvs": downloads / "pypoetry/virtualenvs", "virtualenvs": pipenvs}.items():
        present |= {f"{ours}/{entry.name}": Path(entry) for entry in entries(str(users)) if entry.is_dir()}
    return links | {link: target for link, target in present.items() if target.exists()}


def variables(folder: str, environment: Mapping[str, str]) -> dict[str, str]:
    found = {name: f"{folder}/{below}" for name, below in _FOLDERS.items()}
    found["UV_PYTHON_INSTALL_DIR"] = _uv_pythons(folder, environment)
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
    users = os.path.join(environment.get("PNPM_HOME") or f"{_data_folder(environment)}/pnpm", "store")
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
