"""Profile files that DSH refuses for a reason that has only one cure."""

import codecs
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.patches import parse_patch
from dsh_reins.dsh.profile import MAX_BYTES, PATCH, writer_lock
from dsh_reins.errors import Problem
from dsh_reins.files import write_atomic
from dsh_reins.locale import Text

_MANIFEST = "package.json"
_EMPTY_LIST = re.compile(r"^\ufeff?\[[ \t]*\][ \t]*(?=#|-[ \t]|\r?$)(?:\r?\n)?", re.MULTILINE)
_NOTHING = re.compile(r"[\s\ufeff]*(#.*|---|\.\.\.)?\s*")


class Damage(NamedTuple):
    path: Path
    kind: str
    """`bom`, `utf16`, `empty` or `after_empty`; or `unreadable`, which has no cure here."""
    cured: bytes | None = None
    error: str = ""

    @property
    def text(self) -> Text:
        return Text(f"plugins.damage_{self.kind}", path=self.path, error=self.error)


def _files(home: Home, profile: str) -> list[Path]:
    paths = (home.profile(profile) / _MANIFEST, home.profile(profile) / PATCH, home.path / PATCH)
    return [path for path in paths if path.is_file() and path.stat().st_size <= MAX_BYTES]


def curable(home: Home, profile: str) -> Iterator[Damage]:
    for path in _files(home, profile):
        if (damage := _diagnose(path, path.read_bytes())) and not refusal(path, damage.cured or b""):
            yield damage


def needs_mending(home: Home, profile: str) -> bool:
    """Quick enough for every start. A patch is not parsed: the start itself shows whether DSH can read it."""
    manifest = home.profile(profile) / _MANIFEST
    return any(curable(home, profile)) or (manifest.is_file() and bool(refusal(manifest, manifest.read_bytes())))


def damaged(home: Home, profile: str) -> list[Damage]:
    found = {damage.path: damage for damage in curable(home, profile)}
    for path in _files(home, profile):
        if path not in found and (error := refusal(path, path.read_bytes())):
            found[path] = Damage(path, "unreadable", error=error)
    return list(found.values())


def _diagnose(path: Path, data: bytes) -> Damage | None:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # As Windows PowerShell's `>` saves it.
    try:
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeError:
        return None
    kind = "utf16" if wide else ""
    if path.name == _MANIFEST:
        if text.startswith("\ufeff"):
            kind, text = "bom", text[1:]
    elif all(map(_NOTHING.fullmatch, text.splitlines())):
        line_end = "\r\n" if "\r\n" in text else "\n"
        comments = (line for line in text.splitlines() if "#" in line)
        kind, text = "empty", line_end.join([*comments, "[]", ""])
    elif (rest := _EMPTY_LIST.sub("", text)) != text and re.search(r"^-(\s|$)", rest, re.MULTILINE):
        kind, text = "after_empty", rest
    return Damage(path, kind, text.encode()) if kind else None


def refusal(path: Path, data: bytes) -> str:
    """Why DSH would refuse these bytes as that file, if it would."""
    try:
        if path.name == _MANIFEST:
            return "" if isinstance(json.loads(data.decode()), dict) else "not a JSON object"
        parse_patch(data.decode(errors="replace"), path)
    except Problem as problem:
        facts = problem.reason.params
        return f"{facts.get('error', 'not a list of rows')}" + (f": line {facts['line']}" if "line" in facts else "")
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""


def replace(path: Path, data: bytes) -> Path:
    """Gives the place where the original is kept."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    kept = path.with_name(f"{path.name}.damaged-{stamp}")
    while kept.exists():
        kept = kept.with_name(f"{kept.name}+")
    write_atomic(kept, path.read_bytes())
    write_atomic(path, data)
    return kept


def mend(home: Home, profile: str) -> list[Text]:
    if not any(curable(home, profile)):
        return []
    home.profile(profile).mkdir(parents=True, exist_ok=True)
    with writer_lock(home.profile(profile)):
        return [
            Text("plugins.mended", damage=damage.text, kept=replace(damage.path, damage.cured or b""))
            for damage in list(curable(home, profile))
        ]
