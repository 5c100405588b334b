"""From a call that review has cleared to its plan: the tight one, plus what the verdict names."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

import dsh_reins
from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.host.sandbox import Confinement
from dsh_reins.effects import fixed_part
from dsh_reins.locale import Language, Text
from dsh_reins.needs import Needs
from dsh_reins.sandbox import caches, credentials, git, hard_links, peers, toolchains
from dsh_reins.sandbox.folders import inside, real
from dsh_reins.sandbox.plan import Access, Plan, access_to, parents
from dsh_reins.sandbox.settings import SandboxSettings
from dsh_reins.sandbox.state import State, real_path, resolved
from dsh_reins.sandbox.temp import TMP, SessionTemp, named_in

_SHOWN_OF_DSH = ("skills", "attachments")
_START_UP_FILES = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".gitconfig", ".npmrc")
_STARTS_A_DAEMON = re.compile(r"(?<![&>|])&(?![&>])|\b(?:nohup|setsid|disown|pm2|pg_ctl)\b|--(?:daemon|detach|fork)")
_ENDS_IT = re.compile(r"\b(?:p?kill|wait)\b")
_BELOW_AN_INSTALL = re.compile(r"/(?:bin|node_modules(?:/.*)?)$")


class Context(Struct, frozen=True, kw_only=True):
    """What a plan depends on, beside the call."""

    dsh_home: str
    confinement: Confinement
    settings: SandboxSettings
    denied_hosts: Sequence[str]
    """The user's patterns, which outrank the registries too."""
    language: Language
    state: State
    workspace: str
    folders: tuple[str, ...]
    """The further writable ones."""
    temp: SessionTemp | None
    """None where the OS cannot give a session its own."""

    @property
    def roots(self) -> tuple[str, ...]:
        return self.workspace, *self.folders


def shared_with_temp(context: Context) -> list[str]:
    """What lies in the real /tmp and must be seen there all the same: the project, the user's home, and programs."""
    if not context.temp:
        return []
    programs = [*os.get_exec_path(), *map(os.path.dirname, (sys.executable, context.confinement.program))]
    installed = [_BELOW_AN_INSTALL.sub("", folder) for folder in programs]
    ours = [os.path.dirname(dsh_reins.__path__[0]), sys.base_prefix]
    named = [path for path in context.confinement.environment.values() if path.startswith(f"{TMP}/")]
    settings = [path for path in named if os.path.isfile(path)]
    wanted = (os.path.expanduser("~"), context.dsh_home, *installed, *ours, *settings, *context.settings.readable)
    found = [real_path(path) for path in wanted if path.startswith(f"{TMP}/")]
    return [path for path in found if path] + [path for path in context.roots if inside(path, TMP)]


class Planner:
    def __init__(self, cleared: Cleared, context: Context, protected: Sequence[str]) -> None:
        """`protected` are the paths of the user's standing rules."""
        self._cleared = cleared
        self._context = context
        self._protected = protected
        self._environment = context.confinement.environment
        self._home = resolved("~")
        self._roots = context.roots
        self._repositories = {root: git.repository_of(root) for root in self._roots}
        arguments = cleared.call.arguments
        self._command = str(arguments.get("command", "")) if isinstance(arguments, dict) else ""
        self._runs = [effect.argv or (effect.target,) for effect in cleared.effects if effect.kind == "run"]
        self._programs = {argv[0] for argv in self._runs}

    def plan(self) -> Plan:
        """Makes the folders that the plan names. Raises OSError."""
        context, needs = self._context, self._cleared.needs
        repository = self._repositories[context.workspace]
        cache = caches.prepare(
            repository.common.removesuffix("/.git") if repository else context.workspace, self._environment
        )
        hidden, stand_ins, links = self._secrets()
        paths: dict[str, Access] = dict.fromkeys(shared_with_temp(context), "read")
        paths |= hidden | dict.fromkeys((cache, *self._writable()), "write")
        paths |= dict.fromkeys(self._read_only(paths), "read")
        paths |= self._local_remotes(paths)
        opened: dict[str, Access] = dict.fromkeys(self._named_reads(paths, stand_ins), "read")
        opened |= credentials.granted(needs.credentials)
        paths |= {path: access for path, access in opened.items() if access_to(path, paths) != "write"}
        stand_ins = {path: copy for path, copy in stand_ins.items() if path not in opened}
        network = peers.network(self._cleared, repository, context.confinement, context.language, self._servers)
        if network:
            network = peers.without(network, context.denied_hosts) if context.denied_hosts else network
            paths |= dict.fromkeys(self._sockets_to_show(network.sockets, paths), "read")
            if "registry" in needs.credentials and not needs.credentials & {"git"}:
                stand_ins |= credentials.registry_logins(host for host, _ in network.allowed)
        uses_pnpm = "pnpm" in self._command or os.access(f"{context.workspace}/pnpm-lock.yaml", os.F_OK)
        variables = self._variables(cache) | self._own_settings(cache, paths, links)
        swaps: dict[str, str] = {}
        if uses_pnpm:  # npm warns of a setting that it does not know.
            store, swaps = caches.pnpm_store(cache, self._environment)
            variables |= dict.fromkeys(("npm_config_store_dir", "pnpm_config_store_dir"), store)
            variables["PNPM_HOME"] = f"{cache}/pnpm-home"  # It installs the version that a project names there.
        return Plan(
            paths=paths,
            workspace=context.workspace,
            stand_ins=stand_ins,
            links=links,
            swaps=swaps,
            temp=context.temp.folder if context.temp else "",
            environment=variables,
            network=network,
            if_left_running=self._leftover_note(),
        )

    @property
    def _servers(self) -> str:
        return self._context.state.servers(self._context.workspace)

    def _secrets(self) -> credentials.Guarded:
        """Those in the workspace are the project's to read, unless the workspace is the whole home."""
        context = self._context
        found, stand_ins, links = credentials.guarded(tuple(os.get_exec_path()))
        found |= dict.fromkeys(credentials.moved(self._environment, self._cleared.needs.credentials), "hidden")
        projects = [root for root in self._roots if not inside(self._home, root)]
        readable = [path for path in map(real, context.settings.readable) if os.path.exists(path)]

        def stays(path: str) -> bool:
            return not any(inside(path, folder) for folder in (*projects, *readable))

        paths = {path: access for path, access in found.items() if path and stays(path)}
        paths |= dict.fromkeys(readable, "read")
        unwanted = [path for path in map(real, context.settings.hidden) if os.path.exists(path)]
        paths |= dict.fromkeys(unwanted, "hidden")
        stand_ins = {path: copy for path, copy in stand_ins.items() if not any(inside(path, each) for each in unwanted)}
        paths |= {context.dsh_home: "hidden", f"{context.dsh_home}/reins": "hidden"}
        paths |= {path: "read" for name in _SHOWN_OF_DSH if (path := real_path(f"{context.dsh_home}/{name}"))}
        for program in (
            sys.prefix,
            os.path.dirname(dsh_reins.__path__[0]),
            os.path.dirname(context.confinement.program),
        ):
            if (path := real_path(program)) and access_to(path, paths) == "hidden" and path not in paths:
                paths[path] = "read"
        return credentials.Guarded(paths, {path: copy for path, copy in stand_ins.items() if stays(path)}, links)

    def _writable(self) -> Iterator[str]:
        for root, repository in self._repositories.items():
            if not os.path.isdir(root):  # It was approved before it was made, as for `git worktree add`.
                os.makedirs(root)
            yield root
            if repository and not inside(repository.common, root):
                yield repository.common

    def _local_remotes(self, paths: dict[str, Access]) -> dict[str, Access]:
        """An approved push may write a repository on this machine, but for its hooks and settings."""
        found: dict[str, Access] = {}
        pushes = [argv for argv in self._runs if argv[0] == "git" and "push" in argv] * self._cleared.approved
        for repository in filter(None, self._repositories.values()):
            for remote in (
                each for argv in pushes for each in git.local_remotes(repository, argv[argv.index("push") :])
            ):
                if access_to(remote, paths) == "read":
                    found[remote] = "write"
                    found |= {path: "read" for name in ("hooks", "config") if (path := real_path(f"{remote}/{name}"))}
        return found

    def _read_only(self, paths: dict[str, Access]) -> Iterator[str]:
        """What something outside the sandbox later runs or obeys, and what the user said to leave alone."""
        for guard, guarded in self._guards():
            path = real_path(guarded)
            if path and access_to(path, paths) == "write" and not self._is_lifted(guard, path):
                yield path

    def _guards(self) -> Iterator[tuple[str, str]]:
        for root, repository in self._repositories.items():
            found = git.guards(root, repository)
            yield from (("settings", path) for path in found.settings)
            yield from (("hooks", path) for path in found.hooks)
            yield from (("git", path) for path in found.others)
        yield from (("rule", path) for path in self._protected)
        if not self._cleared.read_only:
            yield from (("cache", path) for root in self._roots for path in hard_links.separate(root))
        yield "program", dsh_reins.__path__[0]
        if inside(self._home, self._context.workspace):
            yield from (("program", f"{self._home}/{name}") for name in _START_UP_FILES)

    def _is_lifted(self, guard: str, path: str) -> bool:
        cleared = self._cleared
        changed = [(kind, target) for kind, target in self._targets if kind in ("write", "delete")]
        if guard == "rule":
            return cleared.approved and any(inside(path, each) or inside(each, path) for _, each in changed)
        if any(inside(each, path) or (kind == "delete" and inside(path, each)) for kind, each in changed):
            return not cleared.contained or guard == "git"
        only_git = bool(self._programs) and self._programs <= {"git", "gh", "glab", "cd", "echo"}
        if guard == "git":
            return only_git
        sets_up = any(argv[1:2] in (("init",), ("lfs",)) for argv in self._runs) or not self._programs & {"git", "gh"}
        return cleared.needs.git_settings and (guard == "settings" or (guard == "hooks" and sets_up))

    @cached_property
    def _targets(self) -> list[tuple[str, str]]:
        """The kind of each effect on files, and the real path above its first wildcard."""
        found: list[tuple[str, str]] = []
        for effect in self._cleared.effects:
            if effect.kind in ("read", "search", "write", "delete") and effect.target.startswith("/"):
                fixed = fixed_part(effect.target)
                is_whole = fixed == effect.target or effect.kind in ("read", "search")
                found += [(effect.kind, os.path.realpath(fixed))] if fixed and is_whole else []
        return found

    def _named_reads(self, paths: dict[str, Access], stand_ins: dict[str, bytes]) -> Iterator[str]:
        cleared = self._cleared
        named = list(map(fixed_part, cleared.needs.reads))
        if cleared.approved or cleared.read_only:
            named += [target for kind, target in self._targets if kind in ("read", "search")]
            if "reins" in self._programs:
                named += [self._context.dsh_home, f"{self._context.dsh_home}/reins"]
        for path in map(real_path, named):
            if path and (path in stand_ins or access_to(path, paths) == "hidden"):
                yield path
        yield from self._named_in_real_temp(paths)

    def _named_in_real_temp(self, paths: dict[str, Access]) -> Iterator[str]:
        """Such as a log that the user put there, or a long output that DSH did."""
        if not (temp := self._context.temp):
            return
        written = [target for kind, target in self._targets if kind in ("write", "delete")]
        for path in named_in(self._command):
            is_known = any(each in paths for each in (path, *parents(path)))
            is_real = not is_known and temp.host_path(path, ()) == path and real_path(path) == path
            if is_real and not any(inside(each, path) for each in written):
                yield path

    def _sockets_to_show(self, sockets: Sequence[str], paths: dict[str, Access]) -> Iterator[str]:
        if self._cleared.needs.credentials:
            for path in (real_path(each) for each in sockets if each.startswith("/")):
                is_in_temp = inside(path, TMP) and not any(each in paths for each in (path, *parents(path)))
                if path and (is_in_temp or access_to(path, paths) == "hidden"):
                    yield path

    def _variables(self, cache: str) -> dict[str, str]:
        found = caches.variables(cache, self._environment)
        if "SHELL" not in self._environment:  # bash would ask a name service, and wait for the supervisor to load.
            found["SHELL"] = "/bin/bash"
        if self._context.temp:
            found |= {name: TMP for name in ("TMPDIR", "TMP", "TEMP") if name in os.environ}
        if sys.platform == "linux" and os.geteuid() == 0:  # As root, tar fails if it cannot restore each owner.
            found["TAR_OPTIONS"] = "--no-same-owner"
        return found

    def _own_settings(self, cache: str, paths: dict[str, Access], links: dict[str, str]) -> dict[str, str]:
        """Project code can write them, so they are never for git, or for a command that is trusted with more."""
        if self._cleared.read_only or self._cleared.needs != Needs() or "git" in self._programs:
            return {}
        config = resolved(self._environment.get("XDG_CONFIG_HOME") or "~/.config")
        if os.path.isdir(config) and paths.get(config) != "hidden":
            return {}
        shown = [*(path for path, access in paths.items() if access != "hidden"), *links]
        return {"XDG_CONFIG_HOME": caches.settings_folder(cache, config, toolchains.shown_in(config, shown))}

    def _leftover_note(self) -> str:
        if _STARTS_A_DAEMON.search(self._command) and not _ENDS_IT.search(self._command):
            return Text("sandbox.left_running").render(self._context.language)
        return ""
