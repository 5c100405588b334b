"""The local verdict in its three steps: read the call, survey the disk, decide."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

import dsh_reins
from dsh_reins.config import Config
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.protection import CONTAINED, UNPROTECTED, Protection
from dsh_reins.review import paths
from dsh_reins.review.calls import read_call
from dsh_reins.review.disk.agent_files import AgentFiles
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.disk.live import Disk
from dsh_reins.review.disk.situation import Situation, gather
from dsh_reins.review.disk.survey import survey
from dsh_reins.review.place import Place
from dsh_reins.review.policy.assessment import Assessment, Objection
from dsh_reins.review.policy.saved_rules import SavedRules
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.policy.user_rules import holds_in
from dsh_reins.review.policy.verdict import Cleared, Leeway, decide, none_cleared
from dsh_reins.review.shell import terminals
from dsh_reins.review.shell.commands import new_trace, read_command
from dsh_reins.review.shell.state import State
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import UNKNOWN
from dsh_reins.review.wildcards import among_folders, has_wildcard

_NO_DISK = Facts()
_TEMP_VARIABLES = ("TEMP", "TMP") if os.name == "nt" else ("TMPDIR", "TMP", "TEMP")


@lru_cache(maxsize=256)
def _recorded_place(workspace: str, home: str, opened: tuple[str, ...]) -> Place:
    return Place(workspace, home, opened=opened)


class Policy:
    """Thread-safe."""

    def __init__(self, home: Home, config: Config) -> None:
        self._home = home
        self.saved = SavedRules(config)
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
            opened = (*self.saved.opened_paths(), *opened)
            leeway = Leeway((*self.saved.rules(), *rules), cleared, protection)
        except BadInput as problem:
            fault, leeway = problem, Leeway(protection=protection)
        try:
            home = os.path.expanduser("~")
            place = self._place(call.workspace, home, tuple(opened), protection.writable_folders, disk)
            with among_folders(*place.folders):
                assessment = self._assess(call, place, leeway, disk)
        except Exception as error:  # A fault of ours must narrow, in every permission mode.
            reason = Text("base.internal", error=repr(error))
            return Assessment("deny", "internal", reason, Text("policy.too-large.hint"), hard=True)
        if fault and not (assessment.hard or assessment.read_only):
            # A deny rule may be among those that we cannot read, so the model may not decide either.
            concerns = (Objection("settings", fault.reason), *assessment.concerns)
            narrowed = Assessment("review", "settings", fault.reason, fault.hint, assessment.effects, user_only=True)
            return replace(narrowed, concerns=concerns, needs=assessment.needs)
        return assessment

    def situation(self, call: Call, assessment: Assessment, protection: Protection = UNPROTECTED) -> Situation:
        """The facts for the reviewer, from the disk as it is now. It starts git several times."""
        place = self._place(call.workspace, os.path.expanduser("~"), (), protection.writable_folders, True)
        facts = Disk(place.workspace, self._agent_files, protection)
        with among_folders(*place.folders):
            folder = assessment.folder or facts.real(paths.normal(call.cwd or call.workspace))
            return gather(facts, place, folder, assessment.effects)

    def note_approval(self, call: Call, assessment: Assessment) -> None:
        self._agent_files.note_staged(assessment.staged, Disk(call.workspace, self._agent_files).stamp)

    def health(self) -> list[Check]:
        return [self.saved.health()]

    def _build_place(
        self, workspace: str, home: str, opened: tuple[str, ...], writable: tuple[str, ...], disk: bool
    ) -> Place:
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
            writable=writable,
        )

    def _assess(self, call: Call, place: Place, leeway: Leeway, disk: bool) -> Assessment:
        confined = call.sandbox in ("read-only", "workspace-write") and not call.escalation
        facts = Disk(place.workspace, self._agent_files, leeway.protection) if disk else _NO_DISK
        trace = new_trace(place, facts, confined=confined)
        happens = disk and bool(call.call_id)  # Dry runs and replays leave no memory.
        if happens:
            self._agent_files.confirm_outputs(facts.stamp, facts.text)

        shell = read_call(trace, call, self._terminals, happens=happens)
        findings = survey(trace)
        assessment = decide(trace, findings, call.tool, _in_project(leeway, trace))

        in_background = isinstance(call.arguments, dict) and call.arguments.get("run_in_background")
        if assessment.opens_folder and not leeway.protection.is_tight():
            assessment = replace(assessment, opens_folder="")  # DSH's own sandbox cannot be given one.
        if call.escalation or in_background or trace.walks_opened_folder():
            assessment = replace(assessment, read_only=False)
        if shell and happens:
            self._terminals.put(call.session, shell.name, terminals.settle(shell.before, shell.after, assessment))
        if happens and not assessment.hard:
            self._remember_files(trace, is_allowed=assessment.verdict == "allow")
        return assessment

    def _remember_files(self, trace: Trace, *, is_allowed: bool) -> None:
        facts, files = trace.facts, self._agent_files
        targets = [path for path in trace.new_contents if UNKNOWN not in path and not has_wildcard(paths.name(path))]
        files.note_writes(targets, facts.text)
        if trace.commits():
            files.note_commit(
                each.path for each in facts.changes(trace.place.workspace) or () if each.state != "ignored"
            )
        if is_allowed:
            files.note_reads(
                {each.path for each in trace.accesses if each.kind == "read" and not each.mode}, facts.stamp
            )
            files.note_staged(trace.staged, facts.stamp)
            files.expect_outputs(_outputs(trace))


def _outputs(trace: Trace) -> dict[str, str]:
    """The files that a call fills from scratch. A copy of another file is none: it may be a backup."""
    facts = trace.facts
    filled = {each.path for each in trace.accesses if each.mode in ("replace", "rewrite")}
    return {
        path: trace.new_contents[path]
        for path in filled.intersection(trace.new_contents)
        if not trace.copied_out and UNKNOWN not in path and (not facts.exists(path) or facts.is_own_output(path))
    }


def _in_project(leeway: Leeway, trace: Trace) -> Leeway:
    if not leeway.rules:
        return leeway
    return leeway._replace(rules=[each for each in leeway.rules if holds_in(each, trace.place, trace.facts.real)])


def assess_recorded(
    shell: str,
    command: str,
    cwd: str,
    workspace: str,
    home: str,
    *,
    confined: bool = True,
    contained: bool = False,
    opened: tuple[str, ...] = (),
    rules: Sequence[Rule] = (),
) -> Assessment:
    """Judge a shell command from any machine, with no disk."""
    trace = new_trace(_recorded_place(workspace, home, opened), _NO_DISK, confined=confined)
    leeway = Leeway(rules, none_cleared, CONTAINED if contained else UNPROTECTED)
    with among_folders(*trace.place.folders):
        read_command(trace, shell, command, State((paths.normal(cwd, trace.place.workspace),)))
        return decide(trace, survey(trace), shell, _in_project(leeway, trace))
