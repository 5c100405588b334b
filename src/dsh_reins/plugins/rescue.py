"""What `reins up` does about a start that crashes, hangs or blanks the page."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.web import WebApi, WebError
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.plugins import bisection, layout
from dsh_reins.plugins.bisection import TIMED, Bisection, Finding
from dsh_reins.plugins.findings import fault
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.trial.browser import find_browser
from dsh_reins.plugins.trial.lab import FIRST_PATIENCE, Lab, Part

_FATAL = re.compile(r"^dsh: fatal [a-z ]+:", re.MULTILINE)
_USUAL_START = 3.0
"""Seconds, until a start of this profile has been timed."""


class Rescue:
    def __init__(self, profile: "Profile", lab: Callable[[], "Lab"], say: Callable[[Text], None]) -> None:
        self._profile = profile
        self._make_lab = lab
        self._say = say
        self._only_slow = False
        self._frozen = False
        self._found: list[Finding] = []
        self._timing = f"start {profile.name}"

    @cached_property
    def _lab(self) -> "Lab":
        return self._make_lab()

    def patience(self) -> float:
        """Without a plugin or a row to blame there is nothing to gain by giving up."""
        with suppress(Problem):
            if not self._only_slow and self._profile.is_customised():
                usual = self._profile.records.recall(self._timing, float) or _USUAL_START
                return self._profile.settings().patience + 3 * usual
        return float("inf")

    def started(self, url: str, seconds: float) -> bool:
        """The page is loaded in a copy, once for each change: a visit to the real one would leave traces."""
        with suppress(Problem, OSError):
            self._profile.records.remember(self._timing, seconds)
            if self._profile.is_customised():
                return self._is_frozen(url) or self._page_is_bad()
        return False

    def _is_frozen(self, url: str) -> bool:
        """A loop that begins just after the URL leaves a DSH that lives and answers nothing."""
        try:
            if not self._only_slow:
                WebApi(url, self.patience())
        except WebError as error:
            self._frozen = isinstance(error.__cause__, TimeoutError)
        return self._frozen

    def _page_is_bad(self) -> bool:
        lab = self._lab
        # A plugin with no browser half can still take the page's route.
        if not (layout.third_party(read_package(lab.folder)) or bisection.browser_matters(lab)) or not find_browser():
            return False

        seen = None

        def state() -> str:
            nonlocal seen
            seen = lab.observe((), ("browser",), min(2 * self.patience(), FIRST_PATIENCE))
            return seen.page.state if seen.page else "no-browser"

        if lab.cached((), "page", str, state) in ("ok", "no-browser"):
            return False
        # A working DSH is stopped only for a fault that will be mended.
        self._say(Text("plugins.rescue_page"))
        findings = bisection.Bisection(lab, ("browser",), fatal_only=True).run(seen=seen).findings
        self._found = [finding for finding in findings if finding.fault.stage == "browser"]
        return bool(self._found)

    def failed(self, output: str, status: int | None) -> bool:
        try:
            return self._mend() or self._set_aside(output, hung=status is None or self._frozen)
        except Problem as problem:
            self._say(problem.text)
            return False
        finally:
            self._frozen = False

    def crashed(self, output: str) -> None:
        """DSH died after a good start. No trial would repeat that, so only a fatal stack that names a plugin counts."""
        fatal = _FATAL.split(output)
        if len(fatal) < 2:
            return
        found = fault("alive", "late_crash", error=fatal[-1].strip(), status=1)
        with suppress(Problem, OSError):
            for name in layout.third_party(read_package(self._profile.folder)):
                if found.file and _path_of(found.file).is_relative_to(
                    (self._profile.folder / MODULES / name).resolve()
                ):
                    for words in self._profile.set_aside([Finding((Part(name),), found, Part(name), 0)]):
                        self._say(words)

    def _mend(self) -> bool:
        said = self._profile.mend(thorough=True)
        for words in said:
            self._say(words)
        return bool(said)

    def _set_aside(self, output: str, *, hung: bool) -> bool:
        findings, self._found = self._found, []
        if not findings:
            self._say(Text("plugins.rescue_hung" if hung else "plugins.rescue_crashed"))
            findings = _alike(Bisection(self._lab, (), fatal_only=True).run(hung=hung).findings, output, hung=hung)
        if findings:
            for words in self._profile.set_aside(findings):
                self._say(words)
            return True
        if hung and not self._only_slow:
            self._only_slow = True
            self._say(Text("plugins.rescue_slow"))
            return True
        self._say(Text("plugins.rescue_nothing"))
        return False


def _alike(findings: "list[Finding]", output: str, *, hung: bool) -> "list[Finding]":
    """Those that fit the real failure. A sound plugin can fail in a trial, for want of a key or the network."""
    alike = [finding for finding in findings if (finding.fault.code in TIMED) == hung]
    named = [each for each in alike if each.fault.file and each.fault.file in output]
    return named or alike


def _path_of(file: str) -> Path:
    """A `file:` URL on Windows has a slash before its drive."""
    return Path(re.sub(r"^/(?=[A-Za-z]:)", "", file)).resolve()
