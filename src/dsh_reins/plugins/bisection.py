"""Finding which plugins, or rows of the user's patches, break a profile. Only copies of it are run."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from msgspec.structs import replace

from dsh_reins.dsh.patches import read_patch
from dsh_reins.dsh.profile import read_package
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import judge, layout
from dsh_reins.plugins.findings import Fault, fault, mentions
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.mend import Damage
from dsh_reins.plugins.search import smallest_failing
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.plugins.trial.record import Observation, Step

TIMED = ("never-settles", "hang", "busy", "page-hang", "turn-hang")
_PACKAGE = re.compile(rf"{MODULES}/((?:@[^/]+/)?[^/]+)")
_FATAL = ("start", "alive", "browser")


class Finding(NamedTuple):
    parts: tuple[Part, ...]
    """More than one, if they fail only together."""
    fault: Fault
    blamed: Part
    """The one without which the rest was tried."""
    trials: int
    """How many it had taken by then, baselines apart."""


class Outcome(NamedTuple):
    findings: list[Finding]
    steps: tuple[Step, ...]
    """Those that could be tried, beyond the start."""
    unexplained: Fault | None = None
    """A fault that did not come back when it was tried again."""
    damaged: tuple[Damage, ...] = ()
    """Files that stop DSH before any plugin loads. Nothing is tried while there is one."""
    not_run: tuple[Step, ...] = ()


def parts_of(lab: Lab) -> list[Part]:
    """Reins is never among them: a DSH that lost its review must be the user's own choice."""
    if not (lab.folder / layout.MANIFEST).exists():
        return []
    parts = [Part(name) for name in layout.third_party(read_package(lab.folder))]
    for file in lab.patch_files:
        parts += [Part(_label(row), file, position) for position, row in enumerate(read_patch(file))]
    return parts


def _label(row: dict[str, object]) -> str:
    inserted = row.get("insert")
    rows = [each for each in inserted if isinstance(each, dict)] if isinstance(inserted, list) else [row]
    return ", ".join(str(each.get("id") or each.get("name") or "?") for each in rows) or "?"


def browser_matters(lab: Lab) -> bool:
    """Whether anything that the user added could change how the page loads."""
    if not (lab.folder / layout.MANIFEST).exists():
        return False
    unloaded = {*layout.OURS, *layout.dormant(lab.folder, read_package(lab.folder))}
    modules = (folder for name, folder in layout.packages_in(lab.folder / MODULES) if name not in unloaded)
    patches = [*lab.patch_files]
    for name in layout.third_party(read_package(lab.folder)):
        if layout.manifest_of(lab.folder / MODULES / name):
            patches += read_package(lab.folder / MODULES / name).patches
    switches = any(re.search(rb"disabled|dsh-client-", path.read_bytes()) for path in patches if path.is_file())
    return switches or any(map(layout.has_browser_half, modules))


class Bisection:
    def __init__(self, lab: Lab, steps: Sequence[Step], *, fatal_only: bool = False) -> None:
        """With `fatal_only`, a plugin that merely fails to load is nobody's concern."""
        self.lab = lab
        self.parts = parts_of(lab)
        self._steps = tuple(steps)
        self._fatal_only = fatal_only
        self._page_loaded = False
        self._tried = 0
        self._passed: list[frozenset[Part]] = []
        self._failed: list[frozenset[Part]] = []
        self.base = self._baseline()

    def run(self, *, hung: bool = False, seen: Observation | None = None) -> Outcome:
        """Each finding has failed in two trials or more, and each of the other parts has passed without it.

        If the real start has just `hung`, the first trial need only show where, and is not given the whole wait again.
        A trial of the whole profile that was just `seen` serves as the first.
        """
        findings: list[Finding] = []
        rest = list(self.parts)
        while not self._is_cleared(rest, findings):
            patience = self.lab.patience(self.base, 0.1 if hung and not findings else 1)
            faults = self._judge(rest, seen) if seen and not findings else self._try(rest, patience)
            if findings and findings[0].fault.code != "row-pending":  # They wait for a culprit that is now left out.
                faults = [each for each in faults if each.code != "row-pending"]
            if not faults:
                break
            if not (finding := self._explain(rest, faults[0])):
                return Outcome(findings, self._steps, faults[0])
            findings.append(finding)
            rest.remove(finding.blamed)
        if not findings and self.base.turn and self.base.turn.problem:
            self._refuse(fault("turn", f"turn_{self.base.turn.problem}", error=self.base.turn.error))
        works = {"turn": self.base.turn and not self.base.turn.problem, "restart": judge.restarts(self.base)}
        works["browser"] = self._page_loaded
        not_run = tuple(step for step in self._steps if not works[step])
        return Outcome(findings, tuple(step for step in self._steps if works[step]), not_run=not_run)

    def _is_cleared(self, rest: list[Part], findings: list[Finding]) -> bool:
        """Where one pair has clashed, so may another, and then the rest must have passed all together."""
        if any(failed.issubset(rest) for failed in self._failed):
            return False
        if any(len(finding.parts) > 1 for finding in findings):
            return any(passed.issuperset(rest) for passed in self._passed)
        return frozenset().union(*self._passed).issuperset(rest)

    def _baseline(self) -> Observation:
        """Beside other steps, the page is left until it fails."""
        base = self.lab.baseline(self.parts, tuple(step for step in self._steps if step != "browser") or self._steps)
        if broken := judge.ending(base.start):
            self._refuse(broken)
        return base

    def _refuse(self, broken: Fault) -> NoReturn:
        if self.lab.folder.is_dir():
            for path in layout.stray_core(self.lab.folder, read_package(self.lab.folder)):
                raise Refused("plugins.stray_core", path=path)
        raise Refused("plugins.not_plugins", error=broken.cause)

    def _try(self, parts: Sequence[Part], patience: float) -> list[Fault]:
        self._tried += 1
        self.lab.say(Text("plugins.doing_bisect", number=self._tried, count=len(parts), total=len(self.parts)))
        without = [part for part in self.parts if part not in parts]
        return self._judge(parts, self.lab.observe(without, self._steps, patience))

    def _judge(self, parts: Sequence[Part], seen: Observation) -> list[Fault]:
        self._page_loaded |= seen.page is not None and seen.page.state == "ok"
        if self.base.page is None and any(each.stage == "browser" for each in judge.faults(seen, self.base)):
            self.base = replace(self.base, page=self.lab.baseline(self.parts, ("browser",)).page)
        faults = judge.faults(seen, self.base)
        if self._fatal_only:
            faults = [each for each in faults if each.stage in _FATAL and each.code != "page-part"]
        (self._failed if faults else self._passed).append(frozenset(parts))
        return faults

    def _explain(self, parts: list[Part], target: Fault) -> Finding | None:
        # A slow start is not a hang, so what ran out of time gets twice as long to fail again.
        patience = self.lab.patience(self.base, 2 if target.code in TIMED else 1)
        seen: dict[frozenset[Part], Fault | None] = {}

        def fails(subset: list[Part]) -> bool:
            if (key := frozenset(subset)) not in seen:
                seen[key] = next((each for each in self._try(subset, patience) if _same(each, target)), None)
            return seen[key] is not None

        suspect = _suspect(parts, target)
        if target.code in TIMED and suspect and not fails([suspect]) and not fails(parts):
            return None
        if not (found := smallest_failing(parts, fails, suspect)):
            return None
        blamed = suspect if suspect in found and suspect else found[-1]
        clearest = min((key for key in seen if seen[key] and key.issuperset(found)), key=len)
        return Finding(tuple(sorted(found, key=parts.index)), seen[clearest] or target, blamed, self._tried)


def _same(one: Fault, other: Fault) -> bool:
    """A crash can fall on either side of the moment of readiness, and its wording depends on who else is there.

    One in another package is another crash: the trial may lack the row that keeps that plugin switched off.
    """
    if other.stage not in ("start", "alive"):
        return (one.code, one.subject) == (other.code, other.subject)
    if one.stage not in ("start", "alive") or (one.code in TIMED) != (other.code in TIMED):
        return False
    packages = [_PACKAGE.findall((each.file or "").replace("\\", "/"))[:1] for each in (one, other)]
    return packages[0] == packages[1] or (one.code in TIMED and not all(packages))


def _suspect(parts: Sequence[Part], target: Fault) -> Part | None:
    """The one part that the error points at. It is only tried first: errors often name a victim."""
    for evidence in (target.suspect, target.file or "", target.subject, target.error.partition("Plugins waiting")[0]):
        if len(named := [part for part in parts if mentions(evidence, part.name)]) == 1:
            return named[0]
    return None
