"""The check of one plugin, stage by stage: from its files to a trial beside a baseline without it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import read_package
from dsh_reins.errors import Refused
from dsh_reins.files import is_link
from dsh_reins.locale import Text
from dsh_reins.plugins import conflicts, installing, judge, layout, manifest
from dsh_reins.plugins.bisection import parts_of
from dsh_reins.plugins.findings import STAGES, Fault, Report, Stage, StageResult, fault, mentions
from dsh_reins.plugins.layout import MODULES, OFFICIAL
from dsh_reins.plugins.manifest import PatchRow
from dsh_reins.plugins.source import pnpm
from dsh_reins.plugins.source.candidate import Candidate
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.browser import find_browser
from dsh_reins.plugins.trial.home import TrialHome
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.plugins.trial.record import Observation, Step

STEPS: tuple[Step, ...] = ("turn", "restart")
_STATIC: tuple[Stage, ...] = ("manifest", "conflicts")


class Check:
    def __init__(self, lab: Lab, candidate: Candidate) -> None:
        self.lab = lab
        self.candidate = candidate
        self.notes: list[Text] = []
        self.base: Observation | None = None
        """Set once plugin code has run."""
        self._seen: Observation | None = None
        self._profile_key = self._key()
        listed = (lab.folder / layout.MANIFEST).exists() and candidate.name in read_package(lab.folder).bundles
        self._without = [Part(candidate.name)] if listed else []

    def run(self, complete: Callable[[], None], agree: Callable[[Text], None]) -> Report:
        """`complete` fetches the dependencies. `agree` returns only if the user says yes."""
        lab, candidate = self.lab, self.candidate
        lab.say(Text("plugins.doing_manifest"))
        found, rows = manifest.inspect(candidate.folder)
        if found:
            return self._static(found)
        tree = lab.cached(self._without, "tree", conflicts.Tree, self._tree)
        if found := next(chain(conflicts.row_faults(candidate.name, rows, tree), self._copies(tree)), None):
            return self._static(found)
        complete()
        if found := next(self._copies(tree), None):
            return self._static(found)
        self._note(rows, tree)
        with lab.trial_home() as trial:
            self._place(trial)
            trial.own_code_only = manifest.are_own(rows, candidate.name)
            if self._names_versions() and (found := judge.skipped_in(trial.dump().warnings).get(candidate.name)):
                return self._static(found)
            if not confine.sandbox():
                agree(Text("plugins.ask_unconfined", name=candidate.name))
            self.base = base = _baseline(lab, self._without)
            wants_page = self._wants_page(rows, tree)
            steps: tuple[Step, ...] = (*STEPS, "browser") if wants_page else STEPS
            lab.say(Text("plugins.doing_trial", name=candidate.name))
            self._seen = seen = trial.observe(steps, lab.patience(base), candidate.name, base)
        faults = _faults(lab, self._without, seen, base)
        if faults and faults[0].stage in _STATIC:
            return self._static(faults[0])
        found = self._explained(faults, conflicts.changed_rows(rows, tree)) if faults else None
        report = self._report(found, _stages(seen, faults, wants_page))
        if candidate.installed and report.verdict == "pass" and self.is_current():
            self.keep_as_baseline()
        return report

    def is_current(self) -> bool:
        """Whether the profile is still exactly as it was tried."""
        return self._profile_key == self._key()

    def keep_as_baseline(self) -> None:
        """Once the plugin is installed and on, its trial is the baseline for the next one."""
        if self._seen:
            self.lab.adopt((), STEPS, replace(self._seen, page=None), self.candidate.name)

    def _key(self) -> str:
        return self.lab.key((), switched_on=[self.candidate.name])

    def _tree(self) -> conflicts.Tree:
        with self.lab.trial_home(self._without) as trial:
            if not (dump := trial.dump()).ok:
                raise Refused("plugins.no_baseline", error=fault("start", "refused", error=dump.warnings).cause)
            return conflicts.read_tree(dump.rows)

    def _names_versions(self) -> bool:
        """Only then is it worth asking DSH in advance. The start shows any other reason for skipping a bundle."""
        return any(field in self.candidate.manifest for field in ("engines", "peerDependencies"))

    def _copies(self, tree: conflicts.Tree) -> Iterator[Fault]:
        # A linked folder is its author's checkout, where DSH's packages lie only for development.
        linked = is_link(self.candidate.folder.lstat())
        return iter(()) if linked else conflicts.second_copies(self.candidate.folder, self.candidate.dependencies, tree)

    def _note(self, rows: Sequence[PatchRow], tree: conflicts.Tree) -> None:
        self.notes += [Text("plugins.note_idle", id=row.id) for row in conflicts.without_effect(rows, tree)]
        self.notes += [Text("plugins.note_rows", what=what) for _, what in conflicts.changed_rows(rows, tree)]

    def _wants_page(self, rows: Sequence[PatchRow], tree: conflicts.Tree) -> bool:
        """It has a browser half, carries a package that has, or changes one of the page's own rows."""
        folder = self.candidate.folder
        folders = chain([folder], (inner for _, inner in layout.packages_in(folder / MODULES)))
        modules = (
            row.name if row.inserted else tree.rows[row.id].name for row in rows if row.inserted or row.id in tree.rows
        )
        page_rows = any(name.startswith(f"{OFFICIAL}dsh-client-") for name in modules)
        off = any(not row.inserted and row.data.get("disabled") for row in rows)
        return page_rows or off or any(map(layout.has_browser_half, folders))

    def _place(self, trial: TrialHome) -> None:
        """By the same steps as the real install, which therefore needs no trial of its own."""
        if self.candidate.installed:
            trial.switch_on(self.candidate.name)
        else:
            installing.install(trial.profile, self.candidate, None)

    def _explained(self, faults: list[Fault], changes: list[tuple[PatchRow, Text]]) -> Fault:
        """DSH's errors often name only a victim. Then the plugin's patch may show the cause."""
        found = faults[0]
        own = f"{MODULES}/{self.candidate.name}/"
        if found.file:
            return replace(found, file=found.file.replace("\\", "/").removeprefix(own))
        named = [change for change in changes if found.subject.startswith(f"{change[0].id} (")]
        vague = found.code in ("refused", "row-pending", "turn-session", "page-failed", "page-hang", "page-blank")
        own_failure = f"{found.subject} {found.error.partition('Plugins waiting')[0]}"  # Any row may be left waiting.
        if not named and vague and not mentions(own_failure, self.candidate.name):
            named = changes
        for row, what in named[:1]:
            cause = Text("plugins.after_patch", what=what, cause=found.cause)
            return replace(found, cause=cause, remedy=Text("plugins.after_patch.hint"), file=row.file, line=row.line)
        return found

    def _static(self, found: Fault) -> Report:
        at = STAGES.index(found.stage)
        stages = [StageResult(stage, "passed") for stage in STAGES[:at]]
        stages += [StageResult(found.stage, "failed"), *(_cut_short(stage) for stage in STAGES[at + 1 :])]
        return self._report(found, stages)

    def _report(self, found: Fault | None, stages: Sequence[StageResult]) -> Report:
        candidate = self.candidate
        if not candidate.installed and pnpm.has_install_scripts(candidate.folder):
            self.notes.append(Text("plugins.note_scripts"))
        confined = self.base is not None and bool(confine.sandbox())
        return Report(candidate.name, candidate.version, found, tuple(stages), tuple(self.notes), confined)


def check_change(lab: Lab, name: str, change: Callable[[TrialHome], None], agree: Callable[[Text], None]) -> Report:
    """Try a change that is no package of its own, such as a row."""
    if not confine.sandbox():
        agree(Text("plugins.ask_unconfined", name=name))
    base = _baseline(lab, ())
    with lab.trial_home() as trial:
        change(trial)
        return _check_whole(lab, name, trial, (), base)


def check_earlier(lab: Lab, name: str, earlier: Home, agree: Callable[[Text], None]) -> Report:
    """Try the profile as another home holds it. If the present one is broken, a plain one is the baseline."""
    if not confine.sandbox():
        agree(Text("plugins.ask_unconfined", name=name))
    without: Sequence[Part] = ()
    base = lab.baseline(without, STEPS)
    if not judge.restarts(base):
        base = _baseline(lab, without := parts_of(lab))
    with lab.trial_home(instead=earlier) as trial:
        return _check_whole(lab, name, trial, without, base)


def _check_whole(lab: Lab, name: str, trial: TrialHome, without: Sequence[Part], base: Observation) -> Report:
    """Its page is loaded wherever there is a browser."""
    wants_page = bool(find_browser())
    lab.say(Text("plugins.doing_trial", name=name))
    seen = trial.observe((*STEPS, "browser") if wants_page else STEPS, lab.patience(base), None, base)
    faults = _faults(lab, without, seen, base)
    stages = tuple(_stages(seen, faults, wants_page))
    return Report(name, "", next(iter(faults), None), stages, (), bool(confine.sandbox()))


def _baseline(lab: Lab, without: Sequence[Part]) -> Observation:
    base = lab.baseline(without, STEPS)
    if broken := judge.ending(base.start):
        raise Refused("plugins.no_baseline", error=broken.cause)
    return base


def _faults(lab: Lab, without: Sequence[Part], seen: Observation, base: Observation) -> list[Fault]:
    """The baseline's page is loaded only once the trial's has failed."""
    if any(each.stage == "browser" for each in judge.faults(seen, base)[:1]):
        base = replace(base, page=lab.baseline(without, ("browser",)).page)
    return judge.faults(seen, base)


def _cut_short(stage: Stage) -> StageResult:
    return StageResult(stage, "not-run", Text("plugins.why_earlier"))


def _stages(seen: Observation, faults: Sequence[Fault], wants_page: bool) -> list[StageResult]:
    """A stage has passed only if it ran, and passes without the plugin too."""
    ran = {
        "start": True,
        "rows": seen.start.ready,
        "alive": judge.is_up(seen.start),
        "turn": seen.turn is not None and not seen.turn.problem,
        "restart": judge.restarts(seen),
        "browser": seen.page is not None and seen.page.state == "ok",
    }
    failed = {each.stage for each in faults}
    results = [StageResult(stage, "passed") for stage in _STATIC]
    for stage in STAGES[len(_STATIC) :]:
        if stage in failed:
            results.append(StageResult(stage, "failed"))
        elif stage == "browser" and not wants_page:
            results.append(StageResult(stage, "not-needed", Text("plugins.why_no_page")))
        elif ran[stage]:
            why = Text("plugins.why_no_trace") if stage == "restart" and seen.left_no_trace else None
            results.append(StageResult(stage, "passed", why))
        elif faults:
            results.append(_cut_short(stage))
        else:
            results.append(StageResult(stage, "not-run", _why_not_run(stage, seen, turn_ran=ran["turn"])))
    return results


def _why_not_run(stage: Stage, seen: Observation, *, turn_ran: bool) -> Text:
    if stage == "browser" and seen.page and seen.page.state == "no-browser":
        return Text("plugins.why_browser_broke", error=seen.page.error)
    if stage == "browser" and not seen.page and turn_ran:
        return Text("plugins.why_no_browser")
    return Text("plugins.why_baseline")
