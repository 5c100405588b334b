"""The local verdict in its three steps: read the call, survey the disk, decide."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

import dsh_reins
from dsh_reins.config import Config
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.protection import UNPROTECTED, Protection
from dsh_reins.review import paths
from dsh_reins.review.calls import read_call
from dsh_reins.review.disk.agent_files import AgentFiles, FileUses
from dsh_reins.review.disk.facts import Disk, Facts
from dsh_reins.review.disk.survey import survey
from dsh_reins.review.place import Place
from dsh_reins.review.policy import user_rules
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.policy.settings import GuardSettings, ReviewSettings, Rule
from dsh_reins.review.policy.verdict import Cleared, decide, none_cleared
from dsh_reins.review.shell import terminals
from dsh_reins.review.shell.commands import new_trace, read_command
from dsh_reins.review.shell.state import State
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import UNKNOWN, has_wildcard

_NO_DISK = Facts()
_TEMP_VARIABLES = ("TEMP", "TMP") if os.name == "nt" else ("TMPDIR", "TMP", "TEMP")


@lru_cache(maxsize=256)
def _recorded_place(workspace: str, home: str, opened: tuple[str, ...]) -> Place:
    return Place(workspace, home, opened=opened)


class Policy:
    """Thread-safe."""

    def __init__(self, home: Home, config: Config) -> None:
        self._home = home
        self._config = config
        self._checked: ReviewSettings | None = None
        self._terminals = terminals.Terminals()
        self._agent_files = AgentFiles()
        self._place = lru_cache(maxsize=64)(self._build_place)

    def assess(
        self,
        call: Call,
        *,
        opened: Sequence[str] = (),
        rules: Sequence[Rule] = (),
        cleared: Cleared = none_cleared,
        protection: Protection = UNPROTECTED,
        disk: bool = True,
    ) -> Assessment:
        """Judge a call. `opened` and `rules` add to the settings; `cleared` says which code was approved."""
        fault = None
        try:
            allowed, own = self.settings()
        except BadInput as problem:
            fault, allowed, own, rules, cleared = problem, (), (), (), none_cleared
        try:
            assessment = self._assess(call, (*allowed, *opened), (*own, *rules), cleared, disk)
        except Exception as error:  # A fault of ours must narrow, in every permission mode.
            reason = Text("base.internal", error=repr(error))
            return Assessment("deny", "internal", reason, Text("policy.too-large.hint"), hard=True)
        if fault and not (assessment.hard or assessment.read_only):
            # A deny rule may be among those that we cannot read, so the model may not decide either.
            return Assessment("review", "settings", fault.reason, fault.hint, assessment.effects, user_only=True)
        return assessment

    def approved(self, assessment: Assessment) -> None:
        """A call that was sent to review is going to run."""
        self._agent_files.note_uses(assessment.files)

    def settings(self) -> tuple[tuple[str, ...], tuple[Rule, ...]]:
        """The opened paths and the user's rules. Raises BadInput when they cannot be used."""
        guard, review = self._config.section("guard", GuardSettings), self._config.section("review", ReviewSettings)
        try:
            for path in guard.allow:
                if not (paths.is_absolute(path) or path == "~" or path.startswith(("~/", "~\\"))):
                    raise BadInput("policy.relative_path", path=path)
            if review is not self._checked:
                for number, rule in enumerate(review.rules, 1):
                    _check_rule(rule, number)
                self._checked = review
        except BadInput as problem:
            raise BadInput("base.settings", path=self._config.path, error=problem.reason) from problem
        return guard.allow, review.rules

    def remember(self, rules: Sequence[Rule]) -> None:
        """Add rules to the user's settings for good."""
        known = self.settings()[1]
        added = [rule for rule in dict.fromkeys(rules) if rule not in known]
        for number, rule in enumerate(added, len(known) + 1):
            _check_rule(rule, number)

        def append(section: Any) -> None:
            listed = section.setdefault("rules", tomlkit.aot())
            for rule in added:
                entry = tomlkit.table() if isinstance(listed, tomlkit.items.AoT) else tomlkit.inline_table()
                entry.update(msgspec.to_builtins(rule))
                listed.append(entry)

        if added:
            self._config.edit("review", append)

    def health(self) -> list[Check]:
        title = Text("policy.health")
        try:
            opened, rules = self.settings()
        except BadInput as problem:
            return [Check("settings", title, "fail", Text("policy.narrowed", reason=problem.reason), problem.hint)]
        return [Check("settings", title, "ok", Text("policy.healthy", rules=len(rules), opened=len(opened)))]

    def _build_place(self, workspace: str, home: str, opened: tuple[str, ...], disk: bool) -> Place:
        real = Disk(workspace, self._agent_files).real if disk else _NO_DISK.real
        user = Place(workspace, home)
        # As Node finds it. Python's `tempfile` would try to write there.
        temp = next(filter(None, map(os.environ.get, _TEMP_VARIABLES)), "/tmp")
        return Place(
            real(user.workspace) if workspace else "",
            real(user.home),
            dsh=real(paths.normal(str(self._home.path))),
            temps=tuple(real(paths.normal(each)) for each in ((temp,) if user.windows else ("/tmp", temp))),
            ours=tuple(real(paths.normal(str(each))) for each in (self._home.reins, Path(dsh_reins.__file__).parent)),
            opened=tuple(real(paths.normal(user.expand(each))) for each in opened),
        )

    def _assess(
        self, call: Call, opened: tuple[str, ...], rules: Sequence[Rule], cleared: Cleared, disk: bool
    ) -> Assessment:
        confined = call.sandbox in ("read-only", "workspace-write") and not call.escalation
        place = self._place(call.workspace, os.path.expanduser("~"), opened, disk)
        trace = new_trace(place, Disk(place.workspace, self._agent_files) if disk else _NO_DISK, confined=confined)
        happens = disk and bool(call.call_id)  # Dry runs and replays leave no memory.

        shell = read_call(trace, call, self._terminals, happens=happens)
        findings = survey(trace)
        assessment = decide(trace, findings, call.tool, rules, cleared)

        in_background = isinstance(call.arguments, dict) and call.arguments.get("run_in_background")
        if call.escalation or in_background or trace.walks_opened_folder():
            assessment = msgspec.structs.replace(assessment, read_only=False)
        if shell and happens:
            self._terminals.put(call.session, shell.name, terminals.settle(shell.before, shell.after, assessment))
        if happens and not assessment.hard:
            self._note_writes(trace)
            if assessment.verdict != "allow":
                return msgspec.structs.replace(assessment, files=_file_uses(trace))
            self._agent_files.note_uses(_file_uses(trace))
        return assessment

    def _note_writes(self, trace: Trace) -> None:
        written = [path for path in trace.new_contents if UNKNOWN not in path and not has_wildcard(paths.name(path))]
        if any(argv[:2] == ("git", "commit") for argv in trace.commands):
            written += [path for state, path in trace.facts.changes(trace.place.workspace) or () if state != "!!"]
        self._agent_files.note_writes(written, trace.facts.text)


def _file_uses(trace: Trace) -> FileUses:
    """What is moved is no output: it may be the only copy."""
    uses: dict[str, bool | None] = {}
    for access in trace.accesses:
        if access.kind == "read" and not access.mode:
            uses.setdefault(access.path, None)
        elif access.kind == "write" and access.mode in ("", "rewrite", "replace"):
            is_output = access.mode == "replace" and access.path not in trace.moved_to
            uses[access.path] = is_output or bool(uses.get(access.path))
    return uses


def assess_recorded(
    shell: str,
    command: str,
    cwd: str,
    workspace: str,
    home: str,
    *,
    confined: bool = True,
    opened: tuple[str, ...] = (),
    rules: Sequence[Rule] = (),
) -> Assessment:
    """Judge a shell command from any machine, with no disk."""
    trace = new_trace(_recorded_place(workspace, home, opened), _NO_DISK, confined=confined)
    read_command(trace, shell, command, State((paths.normal(cwd, trace.place.workspace),)))
    return decide(trace, survey(trace), shell, rules)


def _check_rule(rule: Rule, number: int) -> None:
    if bool(rule.command.strip()) == bool(rule.tool):
        raise BadInput("policy.rule_shape", number=number)
    for expected, examples in ((True, rule.match), (False, rule.not_match)):
        for example in examples:
            if _matches_example(rule, example) != expected:
                raise BadInput("policy.rule_misses" if expected else "policy.rule_hits", number=number, example=example)


def _matches_example(rule: Rule, example: str) -> bool:
    if rule.tool:
        return user_rules.matches_tool(rule, example)
    trace = new_trace(_recorded_place("/workspace", "/home/user", ()), _NO_DISK, confined=True)
    read_command(trace, "bash", example, State((trace.place.workspace,)))
    return any(user_rules.matches_command(rule, argv) for argv in trace.commands)
