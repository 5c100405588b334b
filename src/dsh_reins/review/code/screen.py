"""Screening source code for whether it reaches for processes, the network, secrets or deletion.

This is a search for risky names, in strings and comments too. It errs towards review, and is no proof of safety.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

from dsh_reins import secret
from dsh_reins.review import names, paths
from dsh_reins.review.code import outside_data, service_clients, snippets
from dsh_reins.review.code.risky_identifiers import risky_identifier
from dsh_reins.review.disk.facts import MAX_TEXT
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Code, Source
from dsh_reins.review.values import UNKNOWN, shown

_LANGUAGES = {
    "py": "python",
    **dict.fromkeys(("js", "mjs", "cjs", "ts", "mts", "cts", "tsx", "jsx"), "javascript"),
    **dict.fromkeys(("go", "c", "cc", "cpp", "rs", "java", "kt", "swift", "cs", "zig", "dart"), "compiled"),
    **dict.fromkeys(("rb", "pl", "php", "lua", "r", "vbs", "exs"), "other"),
}
_IMPORTED = re.compile(r"""(\b(?:from|import|require|mock)[\s(]{0,4}["'])(\.\./[^"'\n]{0,260})""")
_STRING = re.compile(r"""["'`]>{0,2}\s?([^"'`\n]{1,260})(?=["'`])""")
_VARIABLE = re.compile(r"""(?:environ|[gG]etenv|\benv|ENV)(?:\.get|::var)?\s*[.\[({]\s*["']?(\w+)""")
_FOLDER_VARIABLES = frozenset(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "DSH_HOME", "DSH_WEB_URL"))
_SYSTEM_FOLDER = re.compile(r"/(?:etc|usr|var|opt|home|Users|root|srv|mnt|media|s?bin|lib|boot|dev|proc|sys|Library)\b")
# A share as an ordinary string spells it, or a raw one. `\\d+` and `\\bword\\b` are patterns.
_DRIVE_OR_SHARE = re.compile(r"[A-Za-z]:[/\\]|\\{4}[\w.?$-]+\\{2}[\w$]|\\{2}(?:[.?]|[\w.$-]{2,})\\[\w$][\w$:]")
_WRITES = re.compile(
    r"write|open\b|copy|cp(?<!\wcp)|mkdir|makedirs|touch|save|dump|walk|glob|readdir|scandir|to_(?<!\wto_)\w+\("
)
_NEIGHBOUR = {
    "python": re.compile(r"\b(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(\s*)?([\w., \t*]{1,400})"),
    "javascript": re.compile(r"""["'](\.\.?/[\w./-]+)["']"""),
}
_OPENED = re.compile(
    r"""\b(?:open|Path|readFile(?:Sync)?|File\.read|file_get_contents)\((?:[\w.]*expanduser\()?["']([^"'\n*]{1,260})["']"""
    r"(?!\)\.(?:exists|is_file))"
)
_IMPORTS_REINS = re.compile(r"\b(?:import|from)\s+dsh_reins\.(?:cli|config|app|setup)\b")
_MAX_NEIGHBOURS = 16


def language_of(file: str) -> str:
    """Empty for a file that is no source code, or is a shell script."""
    return _LANGUAGES.get(file.rpartition(".")[2].lower(), "") if "." in file else ""


def code_of(text: str, origin: str) -> Code:
    return Code(hashlib.sha256(text.encode(errors="replace")).hexdigest(), shown(origin), shown(text))


def first_risk(run: Run, text: str, language: str, folder: str, *, routes: bool = False) -> str:
    """The first risky word in code that lies in `folder`; empty when there is none.

    With `routes`, a string such as "/users" is taken for part of a URL, as it mostly is in a test.
    """
    if not text.isascii() and language == "python":
        text = unicodedata.normalize("NFKC", text)  # As Python does to names.
    if word := risky_identifier(text, language) or _service_client(run, text, language, folder):
        return word
    for name in _VARIABLE.findall(text) if "env" in text.lower() else ():
        if secret.is_secret_variable(name) or name in _FOLDER_VARIABLES:
            return str(name)
    touches = not routes and bool(_WRITES.search(text.lower()))
    # An import counts from the file's folder, and any other path from the current one.
    if language == "javascript" and "../" in text:
        text = _IMPORTED.sub(lambda found: found[1] + paths.normal(found[2], folder), text)
    return next((each for each in dict.fromkeys(_STRING.findall(text)) if _is_risky_path(run, each, touches)), "")


def _is_risky_path(run: Run, text: str, touches: bool) -> bool:
    """`touches`: the code opens or lists files."""
    place = run.trace.place
    if " " in text and not paths.is_absolute(text):
        return False
    if text.isidentifier() and not touches and run.cwds[0] == place.workspace:
        return False
    path = paths.normal(place.expand(text.replace("\\\\", "/")), run.cwds[0])
    if ("." in text or "/" in text) and "*" not in text and names.is_secret(path):
        return True
    if place.zone(path) == "outside":
        return _is_meant_as_path(text, touches) or place.below_home(path) is not None
    runs_later = place.zone(path) == "workspace" and names.runs_later(place.local_part(path))
    return touches and "*" not in text and (runs_later or place.is_dsh_setting(path))


def _is_meant_as_path(text: str, touches: bool) -> bool:
    """A string such as "/users" may as well be part of a URL."""
    if text.startswith(("~", "..")) or _DRIVE_OR_SHARE.match(text):
        return True
    return bool(_SYSTEM_FOLDER.match(text)) or (touches and text.startswith("/"))


def screen(run: Run, text: str, language: str, path: str = "") -> None:
    """Screen code that is about to run, and the files beside it that it imports. `path` is empty for inline code."""
    trace = run.trace
    waiting, seen = [(path, text)], {path}
    while waiting:
        path, text = waiting.pop()
        folder, text = paths.parent(path) if path else run.cwds[0], text if len(text) <= MAX_TEXT else UNKNOWN
        if UNKNOWN in text:
            run.flag("unseen-code", path or run.program)
        modules = []
        for neighbour in _neighbours(run, text, language, folder):
            if neighbour not in seen and len(seen) < _MAX_NEIGHBOURS and (found := trace.text(neighbour)):
                seen.add(neighbour)
                modules.append(found)
                if is_new(run, neighbour):
                    waiting.append((neighbour, found))
        word, change, client = first_risk(run, text, language, folder), None, ""
        if not names.auto_loaded_as(path):
            word = word or _possible_service_call(run, text, language, folder, modules)
            client = _service_client(run, text, language, folder)
            change = outside_data.change_in(text, client)
        if (word or change) and (not path or trace.is_fresh(path)):
            _note_risk(run, word, change, text, language, path)
        elif change and (call := outside_data.change_in(text, client, databases=outside_data.is_database_job(text))):
            run.flag("calls-service", f"{paths.name(path)}: {call[1]}")


def _service_client(run: Run, text: str, language: str, folder: str) -> str:
    """Python takes a module beside the code before any library, so `jira_export.py` there is the project's own."""

    def is_exempt(module: str) -> bool:
        if service_clients.is_named_after_a_service(module) and not service_clients.changing_call(text):
            return True
        stem = f"{folder}/{module.partition('.')[0]}"
        return language == "python" and any(run.trace.text(stem + end) is not None for end in (".py", "/__init__.py"))

    return service_clients.known_client(text, language, is_exempt)


def _possible_service_call(run: Run, text: str, language: str, folder: str, modules: list[str]) -> str:
    """A change by way of a package that we do not know, or of one of the project's `modules` that uses a service."""
    packages = service_clients.unknown_packages(text, language)
    if not (packages or modules) or not (call := service_clients.changing_call(text)):
        return ""
    exists, roots = run.trace.facts.exists, _roots(run, folder) if language == "python" else ()
    for package in packages:
        own = [f"{root}/{package}{suffix}" for root in roots for suffix in ("", ".py")]
        if not any(path in run.trace.new_contents or exists(path) for path in own):
            return call
    return call if any(service_clients.known_client(module, language) for module in modules) else ""


def _note_risk(run: Run, word: str, change: tuple[Reason, str] | None, text: str, language: str, path: str) -> None:
    trace = run.trace
    with trace.nested(Source(path, code=code_of(text, path or run.program))):
        if word:
            run.flag("screened-code", word)
        if change:
            # With no command, so that no allow rule for the interpreter answers it.
            trace.flag(*change)
        if not names.auto_loaded_as(path):  # A test mostly names a danger to check that it is refused.
            snippets.read(run, text, language)
    for file in () if path else map(trace.place.expand, _OPENED.findall(text)):
        if names.is_secret(paths.normal(file, run.cwds[0])):  # The agent spells it out, as it would with `cat`.
            run.read(file)
    if not path and _IMPORTS_REINS.search(text):
        run.flag("changes-reins")
    if "reins" in text and _WRITES.search(text.lower()):
        for named in map(trace.place.expand, _STRING.findall(text)):
            if " " not in named and trace.place.is_ours(paths.normal(named, run.cwds[0])):
                run.access("write", named, mode="mention")


def _neighbours(run: Run, text: str, language: str, folder: str) -> list[str]:
    if language not in _NEIGHBOUR or not (run.trace.facts.live or run.trace.new_contents):
        return []
    imported = dict.fromkeys(_NEIGHBOUR[language].findall(text))
    if language == "python":
        roots = _roots(run, folder)
        stems = [f"{root}/{module}" for each in imported for module in _modules(*each) for root in roots]
        suffixes: tuple[str, ...] = (".py", "/__init__.py")
    else:
        stems = [f"{folder}/{name}" for name in imported]
        suffixes = ("", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts")
    return [paths.normal(stem + suffix) for stem in dict.fromkeys(stems) for suffix in suffixes]


def _roots(run: Run, folder: str) -> list[str]:
    """Where Python may find the project's own modules, for code that lies in `folder`."""
    return list(dict.fromkeys((folder, run.cwds[0], f"{run.trace.place.workspace}/src")))


def _modules(package: str, listed: str) -> Iterator[str]:
    """Each module, as a path, that `from package import listed` may load. Those above it load too."""
    above = [".."] * (len(package) - len(package.lstrip(".")) - 1)
    for entry in listed.split(","):
        parts = re.findall(r"\w+", f"{package}.{entry.strip().partition(' ')[0]}")[:8]
        yield from ("/".join((*above, *parts[:size])) for size in range(1, len(parts) + 1))


def is_new(run: Run, path: str) -> bool:
    """A module that the project already had is project code, even after an edit."""
    if path in run.trace.new_contents:
        return not run.trace.facts.exists(path) or run.trace.facts.changes(path) != []
    changes = run.trace.facts.changes(path)
    return changes is None or any(each.state != "edited" for each in changes)
