"""Isolating a plugin once a trial has shown that it fits, and undoing that."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import msgspec

from dsh_reins.dsh.patches import Js
from dsh_reins.dsh.profile import writer_lock
from dsh_reins.errors import BadInput, Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import judge, manifest
from dsh_reins.plugins.findings import headline
from dsh_reins.plugins.isolation import fitness, rows
from dsh_reins.plugins.isolation.rows import Limits
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.snapshots import Snapshot
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.lab import FIRST_PATIENCE, Lab


class Isolated(NamedTuple):
    tools: list[str]
    before: Snapshot


def isolate(profile: Profile, lab: Lab, name: str, limits: Limits, agree: Callable[[Text], None]) -> Isolated:
    """On any refusal the profile is unchanged. `agree` returns only if the user says yes."""
    profile.require_plugin(name)
    with profile.change_lock(lab.say):
        folder = profile.folder / MODULES / name
        fault, its_rows = manifest.inspect(folder)
        if fault:
            raise Refused("isolation.broken", name=name, cause=fault.cause)
        _refuse_for(name, fitness.obstacles_in_files(folder, its_rows))
        off = fitness.switches(its_rows, rows.unisolated(profile.folder, name))
        _refuse_for(name, [] if off else [Text("isolation.no_rows")])
        if not confine.sandbox():
            agree(Text("plugins.ask_unconfined", name=name))
        tools = _try(lab, name, off, limits)
        with writer_lock(profile.folder):
            before = profile.snapshots.take("isolate", name)
            rows.write(profile.folder, name, off, limits)
    return Isolated(tools, before)


def undo(profile: Profile, name: str) -> Snapshot:
    """It needs no trial, and works when the plugin itself is gone. Gives the snapshot from before."""
    if name not in rows.isolated(profile.folder):
        raise BadInput("isolation.not_isolated", name=name, profile=profile.name)
    with profile.change_lock(), writer_lock(profile.folder):
        before = profile.snapshots.take("rejoin", name)
        rows.clear(profile.folder, name)
    return before


def _try(lab: Lab, name: str, off: Mapping[str, bool | Js], limits: Limits) -> list[str]:
    """Start a copy of the profile with the plugin isolated, even one that is off. Gives its tools."""
    with lab.trial_home() as trial:
        trial.switch_on(name)
        rows.write(trial.profile, name, off, limits)
        shutil.copy(Path(__file__).with_name("survey.mjs"), trial.root)
        config = {"plugin": name, "ids": list(off)}
        trial.rows.append({"insert": [{"id": "reins-survey", "name": "./survey.mjs", "config": config}]})
        start = trial.observe((), FIRST_PATIENCE).start
        if broken := judge.ending(start):
            raise Refused("isolation.no_start", name=name, cause=broken.cause)
        survey = msgspec.json.decode((trial.root / "survey.json").read_bytes(), type=fitness.Survey)
    _refuse_for(name, fitness.obstacles_in_trial(survey))
    if skipped := judge.skipped_in(start.output).get(name):
        raise Refused("isolation.broken", name=name, cause=skipped.cause)
    if failed := next((row for row in start.rows if row.id == rows.row_id(name)), None):
        raise Refused("isolation.broken", name=name, cause=headline(failed.error))
    _refuse_for(name, [] if survey.loaded else [Text("isolation.no_rows")])
    assert survey.loaded
    return [tool.name for tool in survey.loaded.tools]


def _refuse_for(name: str, obstacles: Iterable[Text]) -> None:
    if found := list(obstacles):
        reasons = reduce(lambda first, second: Text("isolation.and", first=first, second=second), found[:10])
        raise Refused("isolation.unfit", name=name, reasons=reasons)
