"""What a runtime says and does with a copy of the profile: its contract, and which plugins fit it."""

import shutil
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import conflicts, judge, manifest
from dsh_reins.plugins.bisection import Bisection, browser_matters, parts_of
from dsh_reins.plugins.drift.contract import FORMAT, VERSION, Contract, Method
from dsh_reins.plugins.drift.report import Verdict
from dsh_reins.plugins.findings import Fault, fault
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.lab import FIRST_PATIENCE, Lab, Part
from dsh_reins.plugins.trial.record import Step


class _Wire(Struct, frozen=True):
    methods: dict[str, Method] = {}
    error: str = ""


class Tried(NamedTuple):
    part: Part
    verdict: Literal["pass", "fail", "unknown"]
    fault: Fault | None


class Upgrade(NamedTuple):
    parts: list[Tried]
    """Every plugin that is on, and any row of the user's patches that fails."""
    not_run: tuple[Step, ...]
    unexplained: Fault | None

    @property
    def verdict(self) -> Verdict:
        return (
            "break"
            if any(each.fault for each in self.parts)
            else "unknown"
            if self.not_run or self.unexplained
            else "ok"
        )


def examine(lab: Lab, agree: Callable[[Text], None], *, plugins: bool) -> tuple[Contract, Upgrade | None]:
    """The contract is remembered until the profile or the runtime changes. `agree` returns only on a yes."""
    if parts_of(lab) and not confine.sandbox():
        agree(Text("plugins.ask_unconfined", name=lab.profile))
    upgrade = _try_plugins(lab) if plugins else None
    failing = [each.part for each in upgrade.parts if each.fault] if upgrade else []
    return lab.cached(failing, f"contract {VERSION}", Contract, lambda: _ask(lab, failing)), upgrade


def _ask(lab: Lab, without: Collection[Part]) -> Contract:
    with lab.trial_home(without) as trial:
        shutil.copy(Path(__file__).with_name("wire.mjs"), trial.root)
        trial.rows.append({"insert": [{"id": "reins-wire", "name": "./wire.mjs"}]})
        if broken := judge.ending(trial.observe((), FIRST_PATIENCE).start):
            raise Refused("drift.no_start", dsh=lab.runtime.version, cause=broken.cause)
        try:
            wire = msgspec.json.decode((trial.root / "wire.json").read_bytes(), type=_Wire)
        except (OSError, msgspec.DecodeError) as error:
            wire = _Wire(error=str(error))
    if wire.error:
        raise Refused("drift.unreadable", dsh=lab.runtime.version, error=wire.error)
    return Contract(FORMAT, VERSION, lab.runtime.version, dict(sorted(wire.methods.items())))


def _try_plugins(lab: Lab) -> Upgrade:
    """All at once, and one by one only if something fails. A step that could not run passes nobody."""
    plugins = [part for part in parts_of(lab) if not part.file]
    if not plugins:
        return Upgrade([], (), None)
    faults = dict(quiet_faults(lab, plugins))
    steps: tuple[Step, ...] = ("turn", "restart", "browser") if browser_matters(lab) else ("turn", "restart")
    outcome = Bisection(lab, steps).run()
    for finding in outcome.findings:
        faults = dict.fromkeys(finding.parts, finding.fault) | faults
    unsure = bool(outcome.not_run or outcome.unexplained)
    tried = [
        Tried(part, "fail" if part in faults else "unknown" if unsure else "pass", faults.get(part))
        for part in dict.fromkeys([*plugins, *faults])
    ]
    return Upgrade(tried, outcome.not_run, outcome.unexplained)


def quiet_faults(lab: Lab, plugins: list[Part]) -> Iterator[tuple[Part, Fault]]:
    """These stop no start: DSH leaves the bundle out, or lets its row replace one that DSH has since gained."""
    with lab.trial_home() as trial:
        skipped = judge.skipped_in(trial.dump().warnings)
    with lab.trial_home(parts_of(lab)) as trial:
        if not (dump := trial.dump()).ok:
            cause = fault("start", "refused", error=dump.warnings).cause
            raise Refused("drift.no_start", dsh=lab.runtime.version, cause=cause)
    tree = conflicts.read_tree(dump.rows)
    for part in plugins:
        damage, rows = manifest.inspect(lab.folder / MODULES / part.name)
        taken = (each for each in conflicts.row_faults(part.name, rows, tree) if each.code == "id-taken")
        if found := skipped.get(part.name) or damage or next(taken, None):
            yield part, found
