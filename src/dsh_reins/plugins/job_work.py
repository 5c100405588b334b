"""What each kind of job does."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from dsh_reins.dsh.runtime import Runtime, embedded_runtime, find_runtime
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import swap
from dsh_reins.plugins.admission import Admission, Admitted, Consent
from dsh_reins.plugins.findings import Report
from dsh_reins.plugins.job import UNDER_DSH_LOCK, WITH_TRIAL, Request, Result
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.records import StoredText
from dsh_reins.plugins.service import Plugins
from dsh_reins.plugins.snapshots import Snapshot
from dsh_reins.plugins.source.pnpm import FetchFailed, Fetching


def carry_out(plugins: Plugins, request: Request, say: Callable[[Text], None]) -> Result:
    profile = plugins.profile(request.profile)
    profile.is_locked_by_dsh = request.action in UNDER_DSH_LOCK
    try:
        if request.action in WITH_TRIAL:
            return _with_trial(plugins, profile, request, say)
        return _at_once(profile, request)
    except Problem as problem:
        output = problem.output if isinstance(problem, FetchFailed) else ""
        return Result("failed", StoredText.of(problem.text), pnpm_output=output)
    except OSError as error:
        return Result("failed", StoredText.of(Refused("base.system", error=error).text))


def _with_trial(plugins: Plugins, profile: Profile, request: Request, say: Callable[[Text], None]) -> Result:
    lab, target = plugins.lab(profile.name, _runtime(request.dsh), say), request.target
    # No sandbox is needed to try code that the user has already chosen to run with their own rights.
    consent = Consent(lambda question: None, lambda report: report.signature == request.overruled)
    admission = Admission(profile, lab, consent)
    match request.action:
        case "check":
            report = plugins.check_installed(lab, target, agree=consent.agree)
            return _done("passed", name=target) if report.verdict == "pass" else _refusal(report, "check_failed")
        case "install":
            fetching = Fetching(scripts="approved", registry=request.registry)
            return _installed(profile, admission.add(target, fetching, lambda: None, switch_on=False))
        case "enable_bundle":
            return _verdict(admission.clear_bundle(target), "passed")
        case "enable_row":
            return _verdict(admission.clear_row(target), "passed")
        case "exempt":
            return _verdict(admission.clear_exemption(target, request.dsh_version), "passed")
        case "rollback":
            return _roll_back(profile, admission, profile.snapshots.get(int(target)))
    return _verdict(admission.restore(target), "restored")


def _installed(profile: Profile, admitted: Admitted) -> Result:
    """DSH updates a plugin by removing it first, so a refused update offers the way back to the old version."""
    result, name = _verdict(admitted, "job_installed"), admitted.report.name
    if admitted.before:
        return replace(result, remedy=StoredText.of(Text("plugins.job_switch")))
    removal = next((each for each in profile.snapshots.list() if each.reason != "good"), None)
    if not removal or (removal.reason, removal.subject) != ("remove", name):
        return result
    return replace(result, remedy=StoredText.of(Text("plugins.job_update_refused", id=removal.id)), snapshot=removal.id)


def _roll_back(profile: Profile, admission: Admission, target: Snapshot) -> Result:
    if report := admission.refusal_of_rollback(target):
        return _verdict(Admitted(report, None), "job_rolled_back")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The rollback may end the worker, which is no cancellation.
    return _done("job_rolled_back", profile.rollback(target).id, id=target.id)


def _at_once(profile: Profile, request: Request) -> Result:
    target = request.target
    match request.action:
        case "uninstall":
            profile.remove_files(target)
            return _done("job_removed", name=target)
        case "take_back":
            swap.restore_packages(profile.snapshots, profile.snapshots.tree(profile.snapshots.get(int(target))))
            return _done("job_cancelled")
        case "remove":
            return _done("job_removed", profile.remove(target)[0].id, name=target)
    return _done("job_set_aside", profile.set_aside_failed(target).id, name=target)


def _done(key: str, snapshot: int | None = None, **params: object) -> Result:
    return Result("done", StoredText.of(Text(f"plugins.{key}", **params)), snapshot)


def _verdict(admitted: Admitted, done: str) -> Result:
    report, before = admitted
    if before:
        return _done(done, before.id, name=report.name)
    return _refusal(report, "job_refused", report.signature if report.can_be_overruled else "")


def _refusal(report: Report, key: str, signature: str = "") -> Result:
    found = report.obstacle
    assert found
    cause = Text("plugins.cause_at", cause=found.cause, place=found.place) if found.place else found.cause
    text = Text(f"plugins.{key}", name=report.name, cause=cause)
    return Result(
        "refused", StoredText.of(text), remedy=StoredText.of(found.remedy), details=found.error, signature=signature
    )


def _runtime(argv: tuple[str, ...]) -> Runtime:
    """The embedded DSH knows its version without a start."""
    if not argv:
        return find_runtime()
    with suppress(Problem):
        if os.path.samefile((embedded := embedded_runtime()).argv[0], argv[0]):
            return embedded
    return Runtime(argv)
