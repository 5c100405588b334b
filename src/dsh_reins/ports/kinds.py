"""What sort of thing a process is: its toolchain, its project, and whether it may be ended. Never by port number."""

import os
import re
from collections.abc import Callable
from functools import lru_cache

from dsh_reins.locale import Text
from dsh_reins.ports.records import Group, Holder
from dsh_reins.ports.system import Process

_PROGRAMS = {
    "node": "node nodejs npm npx pnpm yarn tsx next-server",
    "bun": "bun",
    "deno": "deno",
    "python": "python pythonw py pypy uv uvicorn gunicorn hypercorn flask streamlit jupyter-lab jupyter-notebook",
    "java": "java javaw gradle mvn kotlin",
    "ruby": "ruby puma rails unicorn",
    "php": "php php-fpm php-cgi",
    "dotnet": "dotnet iisexpress",
    "go": "go air dlv hugo",
    "rust": "cargo trunk",
    "database": "postgres mysqld mariadbd mongod redis-server valkey-server memcached sqlservr clickhouse etcd",
    "server": "nginx caddy httpd apache traefik",
    "container": "docker-proxy com.docker.backend com.docker.vpnkit vpnkit rootlessport rootlesskit gvproxy wslrelay",
}
_TOOLCHAINS = {program: name for name, programs in _PROGRAMS.items() for program in programs.split()}
# Only as the program's own name or as its package: any folder may be called `next`.
_FRAMEWORK = re.compile(r"(?:^|node_modules[\\/]|[\\/](?=[^\\/]*$))(vite|next)(?:-server|\.js)?(?:$|[\\/ ])")
_BUILT = re.compile(r"[\\/](?:(?P<go>go-build\d*)|(?P<rust>target[\\/](?:debug|release)))[\\/]")
_DSH_PROGRAM = re.compile(r"dsh|deepseek[- ]?harness.*")
_DSH_SCRIPT = re.compile(r"(?:^|[\\/])dsh(?:\.[cm]?js)?$|@deepseek-ai[\\/]dsh[\\/]")
_SHELLS = ("sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "csh", "tcsh", "nu", "cmd", "powershell", "pwsh")
_KEEP_A_PROMPT = {"--init-file", "--rcfile", "--init-command", "-noexit", "/k"}
"""With these an editor's terminal runs its own set-up, and then waits for the user."""
_DESKS = ("tmux", "screen", "sshd", "explorer", "systemd", "init", "bwrap")
_WORKER = "dsh_reins.worker.main"
_SUPERVISOR = os.path.join("dsh_reins", "sandbox", "supervisor")
_PROJECT_FILES = (
    ".git",
    "package.json",
    "pyproject.toml",
    "go.mod",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "Gemfile",
)
_SYSTEM_FOLDERS = ("/System", "/usr/libexec", "/usr/lib/systemd", "/lib/systemd")
_LAST_SYSTEM_PID = 4 if os.name == "nt" else 1


def within(path: str, folder: str) -> bool:
    if not (path and folder):
        return False
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep)


def program_of(process: Process) -> str:
    """The executable's name. A process's own name may be cut short, or be that of its main thread."""
    return os.path.basename(process.exe) or process.name


@lru_cache(256)
def _bare(program: str) -> str:
    return program.lower().removesuffix(".exe").rstrip("0123456789.")


def toolchain_of(process: Process) -> str:
    """The name of an icon, or empty."""
    program = _bare(program_of(process))
    name = _TOOLCHAINS.get(program) or _TOOLCHAINS.get(_bare(process.name), "")
    if _DSH_PROGRAM.fullmatch(program) or is_sandbox_relay(process):
        return "dsh"
    if name in ("node", "bun", "deno"):
        script = next((argument for argument in process.argv[1:] if not argument.startswith("-")), "")
        if _DSH_SCRIPT.search(script):
            return "dsh"
        framework = _FRAMEWORK.search(script) or _FRAMEWORK.search("".join(process.argv[:1]))
        return framework[1] if framework else name
    built = None if name else _BUILT.search(process.exe)
    return built.lastgroup or "" if built else name


def is_sandbox_relay(process: Process) -> bool:
    """Our sandbox listens on loopback for a call's own traffic. It descends from the call, but is not its server."""
    return "-c" in process.argv and any(word.endswith(_SUPERVISOR) for word in process.argv)


def runs_by_itself(process: Process) -> bool:
    """Unlike a shell's prompt, a desktop or the system, which start a program only when someone asks."""
    program = _bare(program_of(process))
    if program in _SHELLS:
        words = [word.lower() for word in process.argv[1:]]
        return _KEEP_A_PROMPT.isdisjoint(words) and any(not word.startswith("-") for word in words)
    return program not in _DESKS and toolchain_of(process) != "dsh"


def is_personal(folder: str) -> bool:
    """The home folder or one above it, which is where everything runs, and so no project."""
    return within(os.path.expanduser("~"), folder) or os.path.dirname(folder) == folder


def project_of(folder: str, above: Callable[[str], str]) -> str:
    """The folder itself if it holds a repository or a manifest, else what `above` says of its parent."""
    if not folder or is_personal(folder):
        return ""
    found = any(os.access(os.path.join(folder, name), os.F_OK) for name in _PROJECT_FILES)
    return folder if found else above(os.path.dirname(folder))


def group_of(holder: Holder, folder: str) -> Group:
    """`folder` is the project that the user is looking at; empty if there is none."""
    verified = holder.origin.level == "verified"
    if verified and within(holder.origin.workspace or "", folder):
        return "project"
    if holder.toolchain == "dsh" and not verified:
        return "other"
    if not holder.protected and within(holder.cwd, folder):
        return "project"
    return "development" if verified or holder.toolchain or within(holder.exe, holder.project) else "other"


def protection(process: Process, toolchain: str, *, by_agent: bool, vital: bool) -> Text | None:
    """Why a process must not be ended. `vital` is our own process, or our DSH, or what that runs under."""
    if vital or toolchain == "dsh" or _WORKER in " ".join(process.argv):
        return Text("ports.keep_dsh")
    if not process.mine:
        return Text("ports.keep_user")
    if toolchain == "container":
        return Text("ports.keep_container")
    if process.pid <= _LAST_SYSTEM_PID or (not by_agent and (process.service or _of_system(process.exe))):
        return Text("ports.keep_system")
    return None if process.exe and process.started else Text("ports.keep_unknown")


@lru_cache(256)
def _of_system(exe: str) -> bool:
    return any(within(exe, folder) for folder in (*_SYSTEM_FOLDERS, os.environ.get("SYSTEMROOT", "")))
