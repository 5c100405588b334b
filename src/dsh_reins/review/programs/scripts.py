"""Running a file: looking through a shell script, and screening other code that the agent may have written."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from dsh_reins.review import names, paths
from dsh_reins.review.code import script_files
from dsh_reins.review.code.screen import code_of, is_new, language_of, screen
from dsh_reins.review.disk.facts import BINARY
from dsh_reins.review.programs import consoles, production, rows
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Source
from dsh_reins.review.values import UNKNOWN, TooLarge, words

_SHELLS = {"ps1": "pwsh", "bat": "cmd", "cmd": "cmd"}
_BY_SHEBANG = (
    (r"\b(?:ba|da|z|k)?sh\b", "bash"),
    ("python", "python"),
    (r"node|bun|deno|tsx", "javascript"),
    ("pwsh", "pwsh"),
)
_DEPENDENCY = re.compile(
    r"/(?:node_modules|site-packages|vendor/bin"
    r"|(?:\.?venv[\w.-]*|\.?env|\.tox/[^/]+)/(?:bin|scripts))/"
)
_ACTIVATE = re.compile(r"/(?:bin|scripts)/activate(?:\.ps1|\.bat)?$")
_TAKES_ARGUMENTS = re.compile(r"\$\{?[\d@*]|\$args|\bparam\b|%[\d*]|\bfor \w+;", re.IGNORECASE)
_GENERATED_LAUNCHERS = words("gradlew mvnw configure")


def is_dependency(run: Run, name: str) -> bool:
    """Whether the project has installed a program of this name for itself."""
    folders = (*run.cwds, run.trace.place.workspace)
    return any(run.trace.facts.exists(f"{folder}/node_modules/.bin/{name}") for folder in folders)


def execute(run: Run, path: str, *, known: bool) -> None:
    """A file that is run by its path. If its name is `known` to the table, that row judges its arguments."""
    trace = run.trace
    if known and not trace.will_change(path):
        # A virtual environment's `python` is a link to the system's.
        installed = any(_is_installed(run, paths.normal(run.program, cwd)) for cwd in run.cwds)
        if installed and not trace.facts.was_written(path):
            rows.project(run, ())
            if any(trace.place.zone(paths.normal(run.program, cwd)) == "outside" for cwd in run.cwds):
                run.flag("other-project")
            return
        if run.name in _GENERATED_LAUNCHERS and trace.place.zone(path) == "workspace" and not trace.is_fresh(path):
            rows.project(run, ())
            return
    if trace.place.windows and "." not in paths.name(path):
        suffixed = (path + suffix for suffix in (".ps1", ".exe", ".bat", ".cmd"))
        path = next((each for each in suffixed if trace.text(each) is not None), path)
    _judge(run, path, "", run.args)


def _is_installed(run: Run, path: str) -> bool:
    """Whether a package manager put it there, as in a virtual environment of any name."""
    environment = paths.parent(paths.parent(path))
    made = (argv[-1] for argv in run.trace.commands[-64:] if "venv" in argv[1:3] and len(argv) > 2)
    return bool(
        _in_dependency(run, path)
        or run.trace.facts.exists(f"{environment}/pyvenv.cfg")
        or any(environment in run.locate(folder) for folder in made)
    )


def interpret(run: Run, file: str, language: str, args: Sequence[str]) -> None:
    """A file that is handed to an interpreter."""
    if file in ("-", "/dev/stdin"):
        inline(run, UNKNOWN if file != "-" or run.stdin is None else run.stdin, language, args)
        return
    for path in run.locate(file):
        _judge(run, path, language, args)


def inline(run: Run, text: str, language: str, args: Sequence[str] = ()) -> None:
    """Code that is given on the command line or on standard input."""
    if language in run.trace.readers:
        run.stdin = UNKNOWN
        run.shell(text, (run.name, *args), language)
    else:
        rows.project(run, args)
        production.note(run)
        screen(run, text, language)
        script_files.note(run, text, language)


def source(run: Run, walk: Callable[[str], object]) -> None:
    """A file that the shell reads into itself."""
    if not run.args:
        return
    run.read(run.args[0])
    for path in run.locate(run.args[0]):
        trace = run.trace
        text = trace.text(path)
        if is_activation(run, path):
            rows.project(run, ())
        elif text is None or UNKNOWN in text or trace.place.zone(path) == "outside" or "/" not in run.args[0]:
            run.flag("unseen-code", path)  # A bare name is looked for on the PATH first.
        else:
            look_through(run, path, text, partial(walk, text))


def is_activation(run: Run, path: str) -> bool:
    trace = run.trace
    untouched = not trace.will_change(path) and not trace.facts.was_written(path)
    return untouched and trace.place.zone(path) != "outside" and bool(_ACTIVATE.search(path.lower()))


def look_through(run: Run, path: str, text: str, walk: Callable[[], object], *, clearable: bool = False) -> None:
    """Walk the commands of a project's script, as found in `path`."""
    trace = run.trace
    trace.ran.add(path)
    # What a script does with its arguments is part of what was reviewed.
    given = f"\n# {' '.join(run.argv)}" if _TAKES_ARGUMENTS.search(text) else ""
    code = code_of(text + given, path) if clearable else None
    try:
        with trace.nested(Source(path, (*trace.source.callers, run.argv), code)):
            walk()
    except TooLarge:
        if trace.is_fresh(path):
            raise
        trace.work //= 2  # The rest of the call must still be read.
        run.flag("unseen-code", path)


def _judge(run: Run, path: str, language: str, args: Sequence[str]) -> None:
    trace = run.trace
    zone, name = trace.place.zone(path), paths.name(path)
    stem, _, suffix = name.rpartition(".") if "." in name else (name, "", "")
    if is_activation(run, path):
        rows.project(run, ())
        return
    rows.task(run, stem, args)
    consoles.note(run, name, args)
    if zone == "workspace" and (word := _folder_word(trace.place.relative(paths.parent(path)))):
        run.flag("risky-script", f"{name} ({word})")
    if zone == "outside":
        run.flag("other-project", path)
    text = trace.text(path)
    if text is None:
        built = not language and suffix in ("", "exe", "out", "test") and _follows_a_build(run)
        if not built and (trace.facts.live or zone != "workspace"):
            run.flag("unseen-code", path)
    elif text == BINARY:
        if trace.facts.was_written(path):
            run.flag("unseen-code", path)
    elif text == UNKNOWN:
        if trace.is_fresh(path):
            run.flag("unseen-code", path)
    elif not _in_dependency(run, path) or path in trace.new_contents or trace.facts.was_written(path):
        _read_script(run, path, text, language or _language(text, suffix.lower()), args)


def _read_script(run: Run, path: str, text: str, language: str, args: Sequence[str]) -> None:
    if language in run.trace.readers:
        look_through(run, path, text, lambda: run.shell(text, (path, *args), language), clearable=True)
    else:
        run.trace.ran.add(path)
        screen(run, text, language, path)
        script_files.note(run, text, language, path)


def _in_dependency(run: Run, path: str) -> bool:
    """The names of the folders above the workspace say nothing of a file in it."""
    return bool(_DEPENDENCY.search(run.trace.place.local_part(path).lower()))


def _folder_word(folder: str) -> str:
    return next((name for name in folder.split("/") if name in ("deploy", "migrations", "release", "publish")), "")


def _follows_a_build(run: Run) -> bool:
    return any(each.rule == "project-code" and each.argv not in ((), run.argv) for each in run.trace.concerns[-64:])


def _language(text: str, suffix: str) -> str:
    if not text.startswith("#!"):
        return language_of(f".{suffix}") or _SHELLS.get(suffix, "bash")
    first = text.partition("\n")[0]
    return next((language for pattern, language in _BY_SHEBANG if re.search(pattern, first)), "other")


def test_runner(run: Run) -> None:
    """It runs any file that it is handed, whatever the name."""
    rows.project(run)
    if run.args not in rows.ASKS_ABOUT_ITSELF:
        run.means("test")
    if any(arg.startswith("--pastebin") for arg in run.args):
        run.flag("network")
    sources(run, [file for arg in run.args if is_new_source(run, file := arg.partition("::")[0])])


def is_new_source(run: Run, file: str) -> bool:
    """A file that is named like a test is screened with the others."""
    if not language_of(file) or names.auto_loaded_as(f"/{file}"):
        return False
    return any(is_new(run, path) for path in run.locate(file))


def sources(run: Run, args: Sequence[str]) -> None:
    """Screen the source files that a compiler or a test runner is handed by name."""
    for arg in args:
        if language := language_of(arg):
            for path in run.locate(arg):
                if text := run.trace.text(path):
                    screen(run, text, language, path)
