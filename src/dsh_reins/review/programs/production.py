"""Noticing that the project's code is about to run with the settings of a live system."""

import re

from dsh_reins.review.run import Run

_LIVE = re.compile(r"(?i)(?<![a-z])(?:prod|production|prd|staging|live)(?![a-z])")
_PICKS_SETTINGS = re.compile(r"ENV|SETTINGS|PROFILE|CONFIG|STAGE|MODE$|DATABASE|(?:^|_)DB(?:_|$)")
_OPTION = re.compile(
    r"(?<!\S)(?:(?:-[-\w.]*(?i:settings|env|environment|env-?file|profiles?|profiles\.active|config|stage)"
    r"|--ds|--dc|--mode|-[ce])[= ]|-P ?)([\w./:,-]+)(?!\S)"
)
_BUILDS = re.compile(r"(?i)build|bundle\b(?! exec)|compile|webpack|install|lint")


def note(run: Run) -> None:
    """Building for production is routine. Running tests, scripts or a server against it is not."""
    text = " ".join(run.argv[1:])
    found = [
        f"{name}={value}" for name, value in run.env.items() if _PICKS_SETTINGS.search(name) and _LIVE.search(value)
    ]
    if _LIVE.search(text):
        found += [option[0] for option in _OPTION.finditer(text) if _LIVE.search(option[1])]
    if found and not any(_BUILDS.search(" ".join(argv[:3])[:80]) for argv in (run.argv, *run.trace.source.callers)):
        run.flag("production", found[0], options=found[0].split())
