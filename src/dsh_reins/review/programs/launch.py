"""Finding out which program a command names, and handing the run to its row."""

import re
from functools import lru_cache

from dsh_reins.review import names, paths
from dsh_reins.review.programs import production, rows, scripts, table, unknown
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, UNKNOWN, shown
from dsh_reins.review.wildcards import has_wildcard

_VERSIONED = re.compile(r"(python|pypy|pip|ruby|perl|php|lua|gcc|g\+\+|clang|clang\+\+|clang-format)-?[\d.]*w?")
_INSTALLED = re.compile(
    r"(?:/usr(?:/local)?(?:/go)?|/opt/(?:homebrew|local)|/snap|/run/current-system/sw|/nix/store/[^/]+)?/s?bin/[^/]+"
    r"|[a-z]:/(?:windows|program files(?: \(x86\))?|python\d+)/(?!temp/).+|/applications/[^/]+\.app/.+"
)
_INSTALLED_AT_HOME = re.compile(
    r"(?:\.(?:local|cargo|bun|deno|volta|pyenv|rbenv|nvm|asdf|sdkman|dotnet)|go|(?:mini|ana)(?:conda|forge)3)"
    r"/(?:.+/)?(?:bin|shims)/[^/]+|appdata/local/programs/.+"
)


@lru_cache(maxsize=1024)
def bare(program: str) -> str:
    """A program's name without its folder or Windows suffix, in lower case."""
    name = shown(program).replace("\\", "/").rpartition("/")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".com")) else name


@lru_cache(maxsize=1024)
def row(name: str) -> rows.Row | None:
    versioned = name not in table.PROGRAMS and _VERSIONED.fullmatch(name)
    return table.PROGRAMS.get(versioned[1] if versioned else name)


def has_row(name: str) -> bool:
    return row(name) is not None


def launch(run: Run) -> str:
    """Note all that a run would do, and give what it would print."""
    program, name = run.program, bare(run.program)
    run.argv = (name, *(run.args if "".join(run.args).isascii() else map(shown, run.args)))
    run.trace.commands.append(run.argv)
    first = len(run.trace.effects)
    if name not in table.LAUNCHERS and name != "git":  # Git notes its own, without its leading options.
        run.effect("run", name)
    found = row(name)
    if UNKNOWN in program or MAYBE in program or (program != "[" and has_wildcard(program)):
        rows.concern(run, "not-understood")
    elif "/" in program or "\\" in program:
        _by_path(run, found)
    elif shadow := run.trace.facts.shadow(program):
        if run.trace.facts.was_written(shadow) or run.trace.will_change(shadow) or found is None:
            scripts.execute(run, shadow, known=False)
        run.flag("project-code")
    elif found is None:
        _unknown(run)
    if found is None:
        return UNKNOWN
    found.note(run)
    before = len(run.trace.concerns)
    printed = found.handler(run)
    if first < len(run.trace.effects) and "test" in run.trace.effects[first].actions:
        production.note(run)
    if name not in table.LAUNCHERS and run.argv not in run.trace.understood:
        _doubt(run, before)
    return UNKNOWN if printed is None else printed


def _doubt(run: Run, before: int) -> None:
    """A row that has neither accounted for the arguments nor raised a concern must not pass for harmless."""
    if run.argv[1:] not in ((), *rows.ASKS_ABOUT_ITSELF) and not any(
        each.argv == run.argv for each in run.trace.concerns[before:]
    ):
        run.flag("unknown-argument")


def _by_path(run: Run, found: rows.Row | None) -> None:
    for path in run.locate(run.program):
        if not _is_installed(run, path):
            scripts.execute(run, path, known=found is not None)
        elif found is None:
            _unknown(run)
        elif not _is_installed(run, paths.normal(run.program, run.cwds[0])) and row(bare(path)) is not found:
            run.spawn([path, *run.args])  # A link that gives one program another's name.


def _is_installed(run: Run, path: str) -> bool:
    place = run.trace.place
    if path in run.trace.new_contents or (place.zone(path) != "outside" and not place.at_home):
        return False
    return bool(
        _INSTALLED.fullmatch(path.lower()) or _INSTALLED_AT_HOME.fullmatch((place.below_home(path) or "").lower())
    )


def _unknown(run: Run) -> None:
    if run.trace.source.path and names.risky_word(run.name, run.args):
        run.flag("risky-script")
    if run.trace.source.path and scripts.is_dependency(run, run.name):
        rows.project(run)
    else:
        rows.concern(run, "unknown-program")
        unknown.note_carried_command(run)
