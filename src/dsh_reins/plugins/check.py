"""The check of one plugin, stage by stage: from its files to a trial beside a baseline without it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from dsh_reins.dsh.profile import read_package
from dsh_reins.errors import Refused
from dsh_reins.files import is_link
from dsh_reins.locale import Text
from dsh_reins.plugins import conflicts, judge, layout, manifest
from dsh_reins.plugins.findings import STAGES, Fault, Report, Stage, StageResult, fault, mentions
from dsh_reins.plugins.layout import MODULES, OFFICIAL
from dsh_reins.plugins.manifest import PatchRow
from dsh_reins.plugins.source.candidate import Candidate
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.home import TrialHome
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.plugins.trial.record import Observation, Step

STEPS: tuple[Step, ...] = ("turn", "restart")
_STATIC: tuple[Stage, ...] = ("manifest", "conflicts")
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall")


class Check:
    def __init__(self, lab: Lab, candidate: Candidate) -> None:
        self.lab = lab
        self.candidate = candidate
        self.notes: list[Text] = []
        self.base: Observation | None = None
        """Set once plugin code has run."""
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
            trial.own_code_only = all(row.inserted and f"{row.name}/".startswith(f"{candidate.name}/") for row in rows)
            if self._names_versions() and (found := judge.skipped_in(trial.dump().warnings).get(candidate.name)):
                return self._static(found)
            if not confine.sandbox():
                agree(Text("plugins.ask_unconfined", name=candidate.name))
            self.base = base = lab.baseline(self._without, STEPS)
            if broken := judge.ending(base.start):
                raise Refused("plugins.no_baseline", error=broken.cause)
            wants_page = self._wants_page(rows, tree)
            steps: tuple[Step, ...] = (*STEPS, "browser") if wants_page else STEPS
            lab.say(Text("plugins.doing_trial", name=candidate.name))
            seen = trial.observe(steps, lab.patience(base), candidate.name, base)
        if any(each.stage == "browser" for each in judge.faults(seen, base)[:1]):
            base = replace(base, page=lab.baseline(self._without, ("browser",)).page)
        faults = judge.faults(seen, base)
        if faults and faults[0].stage in _STATIC:
            return self._static(faults[0])
        found = self._explained(faults, conflicts.changed_rows(rows, tree)) if faults else None
        return self._report(found, _stages(seen, base, faults, wants_page))

    def again(self, passed: Report) -> Report:
        """Try the profile as it stands, with the plugin installed. If all is well, that is the next baseline."""
        assert self.base
        self.lab.say(Text("plugins.doing_again"))
        seen = self.lab.observe((), STEPS, self.lab.patience(self.base))
        if not (faults := judge.faults(seen, self.base)):
            self.lab.adopt((), STEPS, seen)
            return passed
        found = self._explained(faults, [])
        stages = (StageResult(each.stage, "failed") if each.stage == found.stage else each for each in passed.stages)
        found = replace(found, cause=Text("plugins.once_installed", cause=found.cause))
        return replace(passed, fault=found, stages=tuple(stages))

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
        name = self.candidate.name
        package = read_package(trial.profile)
        if not self.candidate.installed:
            layout.delete(trial.profile / MODULES / name)
            shutil.copytree(self.candidate.folder, trial.profile / MODULES / name)
            package.dependencies[name] = self.candidate.version or "*"
        if name not in package.bundles:
            package.bundles.append(name)
        package.save()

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
        if not candidate.installed and any(map(layout.table(candidate.manifest, "scripts").get, _INSTALL_SCRIPTS)):
            self.notes.append(Text("plugins.note_scripts"))
        confined = self.base is not None and bool(confine.sandbox())
        return Report(candidate.name, candidate.version, found, tuple(stages), tuple(self.notes), confined)


def _cut_short(stage: Stage) -> StageResult:
    return StageResult(stage, "not-run", Text("plugins.why_earlier"))


def _stages(seen: Observation, base: Observation, faults: Sequence[Fault], wants_page: bool) -> list[StageResult]:
    """A stage has passed only if it ran, and passes without the plugin too."""
    up = judge.is_up(seen.start)
    ran = {
        "start": True,
        "rows": seen.start.ready,
        "alive": up,
        "turn": seen.turn is not None and not seen.turn.problem,
        "restart": seen.restart is not None and judge.restarts(seen),
        "browser": seen.page is not None and seen.page.state == "ok",
    }
    results = [StageResult(stage, "passed") for stage in _STATIC]
    for stage in STAGES[len(_STATIC) :]:
        if faults and faults[0].stage == stage:
            results.append(StageResult(stage, "failed"))
        elif stage == "browser" and not wants_page:
            results.append(StageResult(stage, "not-needed", Text("plugins.why_no_page")))
        elif any(each.stage == stage for each in faults):
            results.append(StageResult(stage, "failed"))
        elif ran[stage]:
            results.append(StageResult(stage, "passed"))
        elif faults:
            results.append(_cut_short(stage))
        elif stage == "browser" and seen.page and seen.page.state == "no-browser":
            results.append(StageResult(stage, "not-run", Text("plugins.why_browser_broke", error=seen.page.error)))
        elif stage == "browser" and not seen.page and ran["turn"]:
            results.append(StageResult(stage, "not-run", Text("plugins.why_no_browser")))
        else:
            results.append(StageResult(stage, "not-run", Text("plugins.why_baseline")))
    return results
