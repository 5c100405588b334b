"""The sandbox as the rest of Reins uses it."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from dsh_reins.call_steps import Amendment, Cleared, Preparation, Result
from dsh_reins.dsh.calls import PRESET, Call, Decision
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent, Link, tell
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Language, Text
from dsh_reins.sandbox import caches, file_tools, git, peers, selftest, temp
from dsh_reins.sandbox.denials import hidden_in
from dsh_reins.sandbox.folders import Folders, real
from dsh_reins.sandbox.masks import Masks, Secrets, refuse_masks
from dsh_reins.sandbox.plan import Access, Plan, Wrapping
from dsh_reins.sandbox.planner import Context, Planner, shared_with_temp
from dsh_reins.sandbox.settings import SandboxSettings
from dsh_reins.sandbox.state import State, resolved
from dsh_reins.sandbox.status import Status
from dsh_reins.sandbox.supervisor.permits import Peer
from dsh_reins.store import Store

T = TypeVar("T")
_WRITING_TOOLS = ("write", "edit", "str_replace_editor")
_REMOVES_A_WORKTREE = ("git", "worktree", "remove")


class SandboxNeeds(NamedTuple):
    """What the sandbox needs of the settings and the other capabilities. Sessions are top-level ones."""

    settings: Callable[[], SandboxSettings]
    denied_hosts: Callable[[], Sequence[str]]
    language: Callable[[str], Language]
    protected_paths: Callable[[str, str], Sequence[str]]
    """By session and workspace."""
    judge: Callable[[Call, Peer, str], Decision]
    listeners: Callable[[str, int | None], dict[int, bool]]
    """Each port that is listened on, or just the given one, and whether this session's calls started its server."""


class Orders(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """What the bundle does for one call."""

    masks: Masks = {}
    masked_note: str = ""
    tight: bool = False
    """Whatever the call confines must get a plan."""
    wrapping: Wrapping | None = None
    """For the shell command that the call names."""
    arguments: object = None
    """In place of the call's own, with the session's /tmp spelled as it is on disk."""
    spellings: dict[str, str] = {}
    """How to spell such paths again in the result."""
    folders: tuple[str, ...] = ()
    """The further folders that a file tool may write."""
    ending: "Ending | None" = None
    """To send back when the call ends, for a call that can change files."""


class Ending(Struct):
    shown: list[str] = []
    """The secret files whose reading was approved."""
    lent: list[str] = []
    missing: list[str] = []
    """Git's settings that did not exist, and that this call may not make."""
    deleted: list[str] = []
    """The further writable folders that it means to delete."""
    paths: dict[str, Access] = {}
    """Those of the command's plan."""


class Sandbox:
    def __init__(self, home: Home, store: Store, lineage: Lineage, link: Link | None, needs: SandboxNeeds) -> None:
        self.folders = Folders(home, store, lineage, needs.settings)
        self._home = home
        self._lineage = lineage
        self._link = link or Absent()
        self._needs = needs
        self._state = State(home.reins)
        self._secrets = Secrets()
        self.status = Status(link, lambda: self._settings().enabled)

    def warm(self) -> None:
        self.status.confinement()
        for sweep in (self._state.sweep, temp.sweep, caches.sweep):
            with suppress(OSError):
                sweep()

    def holds(self, call: Call) -> bool:
        """Whether the tight sandbox will confine this call. A terminal keeps the plan that it was opened with."""
        is_one_off = call.tool in ("run_code", *_WRITING_TOOLS) or bool(
            _command(call) and "description" in call.arguments
        )
        return is_one_off and not call.escalation and self._applies(call)

    def host_path(self, call: Call, path: str) -> str:
        """Where a path that the call names is on disk. Only a path in the session's own /tmp is elsewhere."""
        if not path.startswith(temp.TMP) or not self._applies(call):
            return path
        if call.escalation and call.tool not in _WRITING_TOOLS and os.path.lexists(path):
            return path
        context = self._context(call, self._folders_of(call))
        return context.temp.host_path(path, shared_with_temp(context)) if context.temp else path

    def writable_folders(self, call: Call) -> tuple[str, ...]:
        """The user's folders, beside the workspace, that the call may write. One may not exist yet."""
        return self.folders.of(call.top_session)

    def add_folder(self, session: str, path: str) -> str:
        """Raises BadInput for a folder that is too wide or guarded. Gives its real path."""
        return self.folders.add(session, path)

    def remove_folder(self, session: str, path: str | None = None) -> None:
        """With no path, all that were added for the session."""
        self.folders.remove(session, path)

    def before(self, cleared: Cleared) -> Preparation:
        call = cleared.call
        if not call.in_reins_mode and not call.aside:
            return Preparation()
        reads = [effect.target for effect in cleared.effects if effect.kind == "read"] * cleared.approved
        shown = [*cleared.needs.reads, *reads]
        folders = self._folders_of(call)
        orders = Orders(masks=self._masks(call, folders, shown), masked_note=self._say(call, "sandbox.masked"))
        refuse_masks(cleared, orders.masks)
        ending = Ending(shown, deleted=[folder for folder in folders if _deletes(cleared, folder)])
        if self._applies(call):
            context = self._context(call, folders)
            try:
                self._tighten(cleared, context, orders, ending)
            except OSError as error:
                fault = self.status.give_up(call.workspace, Text("sandbox.cannot_start", error=error))
                if cleared.contained:
                    raise Refused("sandbox.not_held", why=fault) from error
        elif cleared.contained:
            raise Refused("sandbox.not_held", why=self.status.fault(call.workspace) or "")
        if call.tool in _WRITING_TOOLS:
            orders.folders = folders
        if not cleared.read_only:
            orders.ending = ending
        return Preparation(orders)

    def after(self, call: Call, result: Result) -> Amendment:
        """Never asked for. Masks must be applied before DSH renders and stores a result, so the seam calls `ended`."""
        return Amendment()

    def _tighten(self, cleared: Cleared, context: Context, orders: Orders, ending: Ending) -> None:
        call = cleared.call
        command = _command(call)
        if context.temp:
            context.temp.prepare()
            if call.escalation and command:
                ending.lent = context.temp.lend(temp.named_in(command))
                return
            orders.arguments, orders.spellings = file_tools.redirected(cleared, context)
        if command and not call.escalation:
            plan = self._plan(cleared, context)
            orders.wrapping, ending.paths = self._wrapping(call, plan), plan.paths
        ending.missing = _missing_settings(cleared, context)
        orders.tight = True

    def wrapping_for_program(self, call: Call) -> Wrapping:
        """For a terminal, `run_code`, or any other program whose doings nobody has judged."""
        try:
            context = self._context(call, self._folders_of(call))
            return self._wrapping(call, self._plan(Cleared(structs.replace(call, arguments={})), context))
        except OSError as error:
            fault = self.status.give_up(call.workspace, Text("sandbox.cannot_start", error=error))
            raise Refused("sandbox.not_held", why=fault) from error

    def _plan(self, cleared: Cleared, context: Context) -> Plan:
        try:
            protected = self._needs.protected_paths(cleared.call.top_session, context.workspace)
        except Problem:
            if cleared.contained:
                raise
            protected = ()  # Review has met the same fault, and has left the call to the user.
        return Planner(cleared, context, protected).plan()

    def _wrapping(self, call: Call, plan: Plan) -> Wrapping:
        listeners = self._needs.listeners(call.top_session, None) if plan.network and sys.platform == "darwin" else {}
        return selftest.wrap(plan, self._state, [port for port, is_own in listeners.items() if not is_own])

    def ended(self, call: Call, ending: Ending, errors: str = "") -> tuple[Masks, list[str]]:
        """The masks, with those of any file that the call wrote, and notes for the agent.

        `errors` is the end of what a command printed about its faults.
        """
        hidden = hidden_in(errors, ending.paths)
        notes = [self._say(call, "sandbox.hidden", path=hidden)] if hidden else []
        for folder in ending.deleted:
            if self._or(partial(self.folders.finish_deleting, call.top_session, folder), False):
                notes.append(self._say(call, "sandbox.folder_removed", path=folder))
        folders = self._folders_of(call)
        if self._applies(call):
            context = self._context(call, folders)
            if context.temp and ending.lent and not call.arguments.get("run_in_background"):
                context.temp.take_back(ending.lent)
            redirections = [path for each in context.roots for path in git.redirections(each)]
            for path in (*ending.missing, *redirections):
                with suppress(OSError):
                    if git.set_aside(path):
                        notes.append(self._say(call, "sandbox.redirected", path=path))
                        tell(self._link, Text("sandbox.redirected", path=path))
        return self._masks(call, folders, ending.shown), notes

    def check_start(self, call: Call, wrapping: Wrapping) -> str:
        """DSH takes some output for a fault of the sandbox. Any command can print that, so try the plan."""
        fault = selftest.fault_of(wrapping, real(call.workspace), ["true"])
        return self._say(call, "sandbox.fell_back", why=self.status.give_up(call.workspace, fault)) if fault else ""

    def reach(self, call: Call, peer: Peer, program: str) -> Decision:
        """Rule on a peer that a command's own plan does not name."""
        if peers.is_forbidden(peer, self.status.confinement().environment):
            return Decision(allow=False, reason=self._say(call, "sandbox.forbidden", peer=str(peer)))
        with suppress(Problem):
            if peer.kind == "local" and self._needs.listeners(call.top_session, peer.port).get(peer.port):
                return Decision(allow=True)  # An escalated call started it, where no supervisor saw.
        return self._needs.judge(call, peer, program)

    def health(self) -> list[Check]:
        return [self.status.health()]

    def _folders_of(self, call: Call) -> tuple[str, ...]:
        none: tuple[str, ...] = ()
        return self._or(lambda: self.writable_folders(call), none)

    def _applies(self, call: Call) -> bool:
        return call.preset == PRESET and call.sandbox == "workspace-write" and not self.status.fault(call.workspace)

    def _context(self, call: Call, folders: tuple[str, ...]) -> Context:
        chain = self._or(lambda: self._lineage.origin(call.top_session), call.top_session)
        return Context(
            dsh_home=resolved(str(self._home.path)),
            confinement=self.status.confinement(),
            settings=self._settings(),
            denied_hosts=self._or(self._needs.denied_hosts, ["*"]),
            language=self._needs.language(call.top_session),
            state=self._state,
            workspace=resolved(call.workspace),
            folders=folders,
            temp=temp.SessionTemp(self._home.path, chain) if sys.platform == "linux" else None,
        )

    def _masks(self, call: Call, folders: Iterable[str], shown: Iterable[str]) -> Masks:
        return self._secrets.masks(call.workspace, [call.cwd, *folders], list(shown))

    def _settings(self) -> SandboxSettings:
        return self._or(self._needs.settings, SandboxSettings())

    @staticmethod
    def _or(read: Callable[[], T], narrower: T) -> T:
        """Review reports a state file or settings that cannot be read. The sandbox then holds all the same."""
        try:
            return read()
        except Problem:
            return narrower

    def _say(self, call: Call, key: str, **params: object) -> str:
        return Text(key, **params).render(self._needs.language(call.top_session))


def _missing_settings(cleared: Cleared, context: Context) -> list[str]:
    """Git itself may make them, and so may a call that review has seen name them."""
    runs = [effect for effect in cleared.effects if effect.kind == "run"]
    only_git = runs and all(effect.argv[:1] == ("git",) for effect in runs)
    if cleared.read_only or cleared.needs.git_settings or only_git:
        return []
    named = {real(effect.target) for effect in cleared.effects if effect.kind == "write" and not cleared.contained}
    return [path for folder in context.roots for path in git.missing_settings(folder) if path not in named]


def _deletes(cleared: Cleared, folder: str) -> bool:
    removing = (each for each in cleared.effects if each.kind == "delete" or each.argv[:3] == _REMOVES_A_WORKTREE)
    return any(real(effect.target) == folder for effect in removing)


def _command(call: Call) -> str:
    command = call.arguments.get("command") if call.tool == "bash" and isinstance(call.arguments, dict) else None
    return command if isinstance(command, str) else ""
