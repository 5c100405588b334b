"""Running pnpm: the user's, else the one that the embedded DSH pins, on that DSH's own Node."""

import base64
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from ruamel.yaml.error import YAMLError

from dsh_reins import secret
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.patches import reader
from dsh_reins.dsh.profile import PATCH
from dsh_reins.dsh.runtime import Runtime, embedded_runtime
from dsh_reins.errors import Problem, Refused
from dsh_reins.files import private_dir
from dsh_reins.plugins import layout
from dsh_reins.plugins.source import pack
from dsh_reins.redact import excerpt

SECONDS = 900
_WORKSPACE = {"packages": ["."], "nodeLinker": "hoisted", "autoInstallPeers": False}
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall")
_PUBLISH_SCRIPTS = ("prepublish", "prepack", "publish")
_GIT_HOST = "codeload.github.com"
_QUIET = ("--config.update-notifier=false", "--reporter=append-only", "--ignore-pnpmfile")
_FOR_BUILDS = ("--config.update-notifier=false", "--config.strict-dep-builds=false")
_FOR_FETCHING = ("NPM_", "NODE_AUTH", "PNPM_", "SSH_AUTH_SOCK")


class Fetching(NamedTuple):
    scripts: Literal["none", "all", "approved"] = "none"
    """Whose install scripts run. With `approved`, DSH's own record of the user's answers decides."""
    registry: str = ""
    """In place of the one in the user's npm settings."""


class FetchFailed(Refused):
    """`output` is what pnpm said, or would have said."""

    def __init__(self, code: str, output: str) -> None:
        super().__init__(code, error=output)
        self.output = output


def users_pnpm() -> str | None:
    """Only absolute entries of PATH count: the current folder may be an agent's."""
    names = ("pnpm.exe", "pnpm.cmd") if os.name == "nt" else ("pnpm",)
    places = (os.path.join(folder, name) for folder in filter(os.path.isabs, os.get_exec_path()) for name in names)
    return next(filter(shutil.which, places), None)


def fetch(spec: str, scratch: Path, home: Home, profile: Path, fetching: Fetching) -> Path:
    """Install into an empty project, with a store of its own, and give that project.

    No profile is involved, so it does not matter which pnpm made the profile, or whether its other packages are still
    to be had.
    """
    add = partial(_add, spec, scratch, home, profile, fetching.registry)
    project = add(None if fetching.scripts == "all" else {})
    if fetching.scripts == "approved" and any((answers := _script_answers(project, profile)).values()):
        layout.delete(project)
        return add(answers)
    return project


def has_install_scripts(folder: Path) -> bool:
    scripts = layout.table(layout.manifest_of(folder), "scripts")
    return any(map(scripts.get, _INSTALL_SCRIPTS)) or (folder / "binding.gyp").is_file()


def _builds_from_git(folder: Path) -> bool:
    """By pnpm's rule for a checkout."""
    manifest = layout.manifest_of(folder)
    scripts, is_built = layout.table(manifest, "scripts"), (folder / str(manifest.get("main", "index.js"))).exists()
    return bool(scripts.get("prepare")) or (any(map(scripts.get, _PUBLISH_SCRIPTS)) and not is_built)


def _with_scripts(project: Path) -> Iterator[tuple[str, str]]:
    """Each package that has scripts to run: pnpm's key for it, and its name if a registry vouches for that."""
    locked = _yaml_table(project / "pnpm-lock.yaml", "packages")
    for name, folder in layout.packages_in(project / layout.MODULES):
        installs, published = has_install_scripts(folder), f"{name}@{layout.manifest_of(folder).get('version')}"
        if installs and published in locked:
            yield published, name
        for key in (each for each in locked if each.startswith(f"{name}@") and ":" in each):
            source = layout.table(locked, key, "resolution")
            is_checkout = source.get("type") == "git" or source.get("gitHosted") or _GIT_HOST in key
            if installs or (is_checkout and _builds_from_git(folder)):
                yield key, ""


def _script_answers(project: Path, profile: Path) -> dict[str, bool]:
    """Whether each package that has scripts may run them. DSH asks the user about those that it lacks."""
    recorded = _yaml_table(profile / "pnpm-workspace.yaml", "allowBuilds")
    answers, unanswered = {}, []
    for key, name in _with_scripts(project):
        asked = re.sub(r"\?[^#]*", "", secret.without_logins(key))  # DSH stores it, so it must hold no token.
        answer = recorded.get(asked, recorded.get(name))
        if isinstance(answer, bool):
            answers[key] = answer
        else:
            unanswered.append(asked)
    if unanswered:
        raise FetchFailed("plugins.fetch_failed", f"Ignored build scripts: {', '.join(dict.fromkeys(unanswered))}")
    return answers


def _yaml_table(path: Path, key: str) -> dict[str, Any]:
    """From the file's last document. Empty if it cannot be read."""
    with suppress(OSError, UnicodeError, YAMLError, IndexError):
        return layout.table(list(reader().load_all(path.read_text(encoding="utf-8-sig")))[-1], key)
    return {}


def _add(spec: str, scratch: Path, home: Home, profile: Path, registry: str, may_run: dict[str, bool] | None) -> Path:
    """`may_run` says, by package, whose install scripts run. None means that all do."""
    project = scratch / "project"
    project.mkdir()
    (project / layout.MANIFEST).write_text('{"private": true}', encoding="utf-8")
    policy = (
        {"dangerouslyAllowAllBuilds": True} if may_run is None else {"allowBuilds": may_run, "strictDepBuilds": False}
    )
    (project / "pnpm-workspace.yaml").write_text(json.dumps(_WORKSPACE | policy), "utf-8")
    if (profile / ".npmrc").is_file():
        shutil.copy(profile / ".npmrc", project)
    args = ["add", *_QUIET, *(f"--config.{name}-dir=../{name}" for name in ("store", "cache", "state"))]
    args += [f"--registry={registry}"] * bool(registry) + ["--ignore-scripts"] * (may_run == {})
    args += ["--", spec]
    env = {name: value for name, value in os.environ.items() if _may_see(name)}
    env |= {"GIT_TERMINAL_PROMPT": "0"} | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(private_dir(scratch / "tmp")))
    if command := users_pnpm():
        status, output = _run(Runtime((command,)), args, env, project)
    else:
        script, runner = pinned(home, registry), scratch / "runner"
        node = _as_node(runner)
        for_builds = (*node.argv, str(script), *_FOR_BUILDS, *[f"--config.registry={registry}"] * bool(registry))
        _write_commands(runner / "bin", {"node": node.argv, "pnpm": for_builds, "npm": for_builds})
        env |= {"DSH_HOME": str(runner), "PATH": os.pathsep.join([*os.get_exec_path(), str(runner / "bin")])}
        status, output = _run(node, [str(script), *args], env, project)
    (project / ".npmrc").unlink(missing_ok=True)  # It holds tokens, and the plugin is about to run.
    if status != 0 or not layout.table(layout.manifest_of(project), "dependencies"):
        said = [line for line in output.splitlines() if line.strip() and not line.startswith("Progress:")]
        raise FetchFailed("plugins.fetch_failed", excerpt("\n".join(said[-12:]), 2000) or str(status))
    return project


def _may_see(variable: str) -> bool:
    return variable.upper().startswith(_FOR_FETCHING) or not secret.is_secret_variable(variable)


def refresh_lock(profile: Path) -> None:
    """Tell the user's pnpm of a change. A stale lock file harms nothing, so a failure here is passed over."""
    if command := users_pnpm():
        args = ["install", "--lockfile-only", "--no-frozen-lockfile", "--prefer-offline", "--ignore-scripts", *_QUIET]
        with suppress(OSError, subprocess.SubprocessError):
            _run(Runtime((command,)), [*args, "--config.fetch-retries=0"], dict(os.environ), profile, 30)


def _run(
    program: Runtime, args: Sequence[str], env: dict[str, str], cwd: Path, seconds: float = SECONDS
) -> tuple[int | None, str]:
    with DshProcess(program, args, env=env, cwd=cwd) as process:
        for _ in range(int(seconds * 4)):  # Windows delivers Ctrl-C only between waits.
            if (status := process.wait(0.25)) is not None:
                break
        return status, process.output


def _as_node(home: Path) -> Runtime:
    """With this home, the embedded DSH does nothing but run a script."""
    profile = private_dir(Home(home).profile("node"))
    shutil.copyfile(Path(__file__).with_name("run-as-node.mjs"), profile / "run-as-node.mjs")
    (profile / layout.MANIFEST).write_text('{"dsh": {"profile": {"bundles": []}}}', encoding="utf-8")
    (profile / PATCH).write_text("- insert: [{id: node, name: ./run-as-node.mjs}]\n", encoding="utf-8")
    return Runtime((*embedded_runtime().argv, "--profile", "node", "--"))


def _write_commands(folder: Path, commands: Mapping[str, Sequence[str]]) -> None:
    """For the scripts of a package that is built here. They come last on PATH, so the user's own are preferred."""
    for name, argv in commands.items():
        if os.name == "nt":
            text = f"@chcp 65001 >nul\n@{subprocess.list2cmdline(argv).replace('%', '%%')} %*\n"
            (private_dir(folder) / f"{name}.cmd").write_text(text, encoding="utf-8")
        else:
            (private_dir(folder) / name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n'))
            (folder / name).chmod(0o700)


def pinned(home: Home, registry: str = "") -> Path:
    """Downloaded once, and only if it has the hash that DSH's wheel names."""
    try:
        pin = json.loads(next(Path(embedded_runtime().argv[0]).parent.glob("*/downloads.json")).read_bytes())["pnpm"]
    except (Problem, StopIteration) as error:
        raise Refused("plugins.no_pnpm", error=error) from error
    folder = home.reins / f"pnpm-{pin['version']}"
    if not folder.is_dir():
        url = mirror.rstrip("/") + urlsplit(pin["url"]).path if (mirror := registry or _registry()) else pin["url"]
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                data = response.read(pack.MAX_BYTES)
        except (OSError, ValueError) as error:
            raise Refused("plugins.no_pnpm", error=f"{url}: {error}") from error
        if pin["integrity"] != "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode():
            raise Refused("plugins.no_pnpm", error=f"{url}: not {pin['integrity']}")
        with tempfile.TemporaryDirectory(dir=private_dir(home.reins)) as incoming:
            Path(incoming, "pnpm.tgz").write_bytes(data)
            pack.from_tarball(Path(incoming, "pnpm.tgz"), Path(incoming, "package"))
            with suppress(OSError):  # Another command was quicker.
                Path(incoming, "package").rename(folder)
    return folder / "bin" / "pnpm.mjs"


def _registry() -> str | None:
    """The mirror that the user has chosen for npm, if any."""
    if chosen := os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY"):  # noqa: SIM112
        return chosen
    with suppress(OSError, UnicodeError):
        settings = (Path.home() / ".npmrc").read_text(encoding="utf-8-sig")
        return found[1] if (found := re.search(r"^registry\s*=\s*\"?([^\s\"]+)", settings, re.MULTILINE)) else None
    return None
