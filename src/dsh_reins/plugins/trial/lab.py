"""Trials of one profile on one runtime, and the baselines that they are compared with."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from dsh_reins import __version__
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import PATCH, read_package, read_text
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import judge, layout, manifest
from dsh_reins.plugins.records import Records
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.copy import copy_patch, copy_tree
from dsh_reins.plugins.trial.home import TrialHome, scratch_folder
from dsh_reins.plugins.trial.record import Observation, Step
from dsh_reins.redact import redact

T = TypeVar("T")

FIRST_PATIENCE = 120.0
"""Seconds for a baseline, which has nothing to be scaled from."""
_WEB = ("@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app")
_OTHER_APPS = re.compile(r"@deepseek-ai/dsh-(headless|sdk-app|sdk-minimal|acp-app|desktop.*)")
_MODEL_ROW = "llm-deepseek"


class Part(NamedTuple):
    """Something that a trial can do without: a bundle, or one row of a user's patch file."""

    name: str
    file: Path | None = None
    position: int = 0


class Lab:
    def __init__(
        self,
        home: Home,
        profile: str,
        runtime: Runtime,
        records: Records,
        *,
        patience: float,
        repair: Callable[[Path, Runtime], None],
        say: Callable[[Text], None],
        overlays: Sequence[Path] = (),
    ) -> None:
        """`repair` makes the page of a stock profile load, on a runtime that needs that."""
        self.home = home
        self.profile = profile
        self.folder = home.profile(profile)
        self.runtime = runtime
        self.say = say
        self.trials = 0
        self.baselines = 0
        """How many of each have run. A baseline that was remembered is none."""
        self._records = records
        self._patience = patience
        self._repair = repair
        self._overlays = overlays

    @property
    def patch_files(self) -> tuple[Path, Path]:
        return self.folder / PATCH, self.home.path / PATCH

    def patience(self, baseline: Observation, times: float = 1) -> float:
        return times * self._patience + 3 * baseline.start.seconds

    @contextmanager
    def trial_home(self, without: Collection[Part] = (), instead: Home | None = None) -> Iterator[TrialHome]:
        """A copy of the profile as it is now, or as it is in another home.

        Any profile is tried under DSH Web, which has an API to drive.
        """
        folder = (instead or self.home).profile(self.profile)
        patches = zip(self.patch_files, (folder / PATCH, instead.path / PATCH), strict=True) if instead else ()
        with scratch_folder() as root:
            trial = TrialHome(root, self.runtime, self.home.path, self.say)
            if (folder / layout.MANIFEST).exists():
                trial.needed += copy_tree(folder, trial.profile)
            elif not (dump := trial.dump()).ok:
                raise Refused("plugins.no_baseline", error=dump.warnings)
            self.copy_patches(trial, without, {own: read_text(it) if it.exists() else "[]\n" for own, it in patches})
            package = read_package(trial.profile)
            off = {part.name for part in without if not part.file}
            for name in layout.hoisted_core(trial.profile, package, off):
                layout.delete(trial.profile / layout.MODULES / name)
            kept = [name for name in package.bundles if name not in off and not _OTHER_APPS.fullmatch(name)]
            package.bundles = kept if _WEB[1] in kept else list(dict.fromkeys([*_WEB, *kept]))
            package.dependencies = {name: redact(spec) for name, spec in package.dependencies.items()}
            package.save()
            self._repair(trial.profile, self.runtime)
            trial.needed += _worker_paths(trial.profile)
            yield trial

    def copy_patches(self, trial: TrialHome, without: Collection[Part] = (), instead: Mapping[Path, str] = {}) -> None:
        """`instead` gives the text to take for a file."""
        copies = [trial.profile / PATCH, trial.home.path / PATCH]
        copies += [trial.root / "overlays" / f"{number:03}.yml" for number in range(len(self._overlays))]
        for source, copy in zip((*self.patch_files, *self._overlays), copies, strict=True):
            rows = [part.position for part in without if part.file == source]
            moves_along = copy.parent == trial.profile
            for module in copy_patch(source, copy, rows, moves_along=moves_along, text=instead.get(source)):
                trial.needed += [module, module.parent]
            text = read_text(copy) if copy.exists() else ""
            if _MODEL_ROW in text and re.search(r"baseURL|apiKeyEnv", text):  # The scripted model must be reached.
                trial.rows.append({"id": _MODEL_ROW, "config": {}})

    def observe(self, without: Collection[Part], steps: Sequence[Step], patience: float) -> Observation:
        self.trials += 1
        with self.trial_home(without) as trial:
            trial.own_code_only = _has_own_rows_only(trial)
            return trial.observe(steps, patience)

    def baseline(self, without: Collection[Part], steps: Sequence[Step]) -> Observation:
        """Remembered until the profile or the runtime changes, unless it went wrong: that may have been bad luck."""
        key = self.key(without, "baseline", *steps)
        if known := self._records.recall(key, Observation):
            return known
        self.say(Text("plugins.doing_baseline"))
        seen = self.observe(without, steps, FIRST_PATIENCE)
        self.trials, self.baselines = self.trials - 1, self.baselines + 1
        self.adopt(without, steps, seen)
        return seen

    def adopt(self, without: Collection[Part], steps: Sequence[Step], seen: Observation, *switched_on: str) -> None:
        """Keep a trial of the profile as it is now, or will be with these bundles, as its baseline."""
        up = judge.is_up(seen.start) and (seen.restart is None or judge.restarts(seen))
        if up and not (seen.turn and seen.turn.problem) and (seen.page is None or seen.page.state == "ok"):
            self._records.remember(self.key(without, "baseline", *steps, switched_on=switched_on), seen)

    def cached(self, without: Collection[Part], name: str, kind: type[T], make: Callable[[], T]) -> T:
        """Any other fact that holds until the profile or the runtime changes."""
        key = self.key(without, name)
        if (known := self._records.recall(key, kind)) is None:
            self._records.remember(key, known := make())
        return known

    def key(self, without: Collection[Part], *what: str, switched_on: Sequence[str] = ()) -> str:
        """Plugins that are off or left out do not count, so that a baseline from before their install still serves."""
        patches = [path.read_bytes() if path.exists() else b"" for path in (*self.patch_files, *self._overlays)]
        rows = sorted(str(part) for part in without if part.file)
        files, named = "", set[str]()
        if (self.folder / layout.MANIFEST).exists():
            package = read_package(self.folder)
            package.bundles = list(dict.fromkeys([*package.bundles, *switched_on]))
            off = {part.name for part in without if not part.file} | layout.dormant(self.folder, package)
            named = {name for name in off if any(name.encode() in patch for patch in patches)}  # A row may load it.
            files = layout.fingerprint(self.folder, package, off - named)
        facts = (__version__, self._runtime_stamp, self.profile, files, patches, sorted(named), rows, what)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def packages(self) -> tuple[list[str], dict[str, str]] | None:
        """Which packages the profile has, and which are on."""
        package = read_package(self.folder) if (self.folder / layout.MANIFEST).exists() else None
        return (package.bundles, package.dependencies) if package else None

    @cached_property
    def _runtime_stamp(self) -> object:
        program = os.stat(self.runtime.argv[0])
        return self.runtime.argv, self.runtime.version, program.st_size, program.st_mtime_ns, confine.sandbox()


def _has_own_rows_only(trial: TrialHome) -> bool:
    """No patch of the user's or of a plugin's changes or adds one of DSH's rows."""
    patches = (trial.profile / PATCH, trial.home.path / PATCH, *(trial.root / "overlays").iterdir())
    return not any(map(layout.has_rows, patches)) and all(
        manifest.are_own(manifest.inspect(trial.profile / layout.MODULES / name)[1], name)
        for name in layout.third_party(read_package(trial.profile))
    )


def _worker_paths(profile: Path) -> list[Path]:
    """Reins runs in the trial too, perhaps from another Python than ours."""
    with suppress(Problem, ValueError, LookupError):
        argv = json.loads(read_text(profile / layout.MODULES / "dsh-reins" / "host" / "manifest.json"))["worker"]
        return [*confine.installation_of(argv[0]), *(Path(word) for word in argv if os.path.isabs(word))]
    return []
