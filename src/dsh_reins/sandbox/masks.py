"""The secret values in a workspace's own files, which project code may read and no result may show."""

import json
import os
import re
import threading
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatch
from itertools import islice
from urllib.parse import quote, unquote

from cachetools import LRUCache

from dsh_reins import secret
from dsh_reins.call_steps import Cleared
from dsh_reins.errors import Refused
from dsh_reins.sandbox.state import UntilChanged, read_text

_MASK = re.compile(r"\[masked:[\w.-]+\]")
_RUN_TEXT = ("bash", "pwsh", "run_code", "terminal_send")
_MOST_FOLDERS = 300
_MOST_ENTRIES = 5000
_MOST_VALUES = 2000
_NOT_SEARCHED = re.compile(
    r"node_modules|__pycache__|site-packages|venv|vendor|target|dist|build|coverage|\.(?!secrets|config|devcontainer|aws).*"
)
_VALUE_FORMS = (
    # Those that can span lines consume nothing, so a quote that is never closed hides no later setting.
    r'(?="{3}((?s:.{1,4000}?))"{3})',
    r"(?='{3}((?s:.{1,4000}?))'{3})",
    r'"((?>(?:[^"\\\n]|\\.)*))"',
    r"'([^'\n]*+)'",
    r'(?="([^"]{1,4000}+))',
    r"(?='([^']{1,4000}+))",
    r"(?=`([^`]{1,4000}+))",
    r"(?=\[([^\[\]{]*+)\])",
    r"(?=[|>][+-]?[ \t\r]*+\n((?P<indent>[ \t]++).*+(?:\n(?P=indent).*){0,50}))",
    r"""(?P<bare>[^\s"'\[{][^\r\n]*+)""",
)
_SETTING = re.compile(
    rf"""(?<![\w.-])(?P<name>[\w.-]{{1,100}}+)["']?[ \t]*+[=:](?!//)[ \t]*+(?:{"|".join(_VALUE_FORMS)})"""
    r"|\b(?P<netrc>password)[ \t]++(\S++)"
)
_INNER_SETTING = re.compile(r"""(?<!\w)(\w++)(?:=|\\?["']:\s*+)\\?["']?(?!-----)([^\s;&"'\\]++)""")
"""In a connection string, a URL's query, or JSON that is given as one value."""
_PIECE = re.compile(r"""(?:\\n)?([^\s,;:#"'\\]++)""")
_COMMENT = re.compile(r"[ \t]+#.*")
_URL_PASSWORD = re.compile(r"(?:://|^)[^\s/:@]*+:([^\s/]+)@")
_URL_WORD = re.compile(r"[\w-]{20,}")
_KEY_LINE = re.compile(r"[A-Za-z0-9+/]{32,}={0,2}")

Masks = dict[str, str]
"""Each secret as it may be spelled, with its mask."""


def _settings(text: str) -> Iterator[tuple[str, str]]:
    for found in _SETTING.finditer(text):
        name, *values = filter(None, found.groups())
        for value in values[:1]:
            yield name, (_COMMENT.sub("", value) if found["bare"] else value).strip()


def _secrets_in(name: str, value: str) -> list[str]:
    """The value if it is a secret, and each part of it that a program may print alone."""
    named = [*_INNER_SETTING.findall(value), *(("password", part) for part in _URL_PASSWORD.findall(value))]
    if "://" in value:
        named += [("", part) for part in _URL_WORD.findall(value)]
    elif "-----BEGIN" not in value:  # A private key is masked line by line, and a certificate is no secret.
        singular = re.sub(r"(?i)(key|token|secret)s$", r"\1", name)
        named += [(name, value), *((singular, part) for part in filter(secret.looks_random, _PIECE.findall(value)))]
    return [part for label, part in named if secret.is_secret_value(label, part)]


def values_in(text: str, file_name: str) -> Masks:
    found = {line: file_name for key in secret.TOKEN_SHAPES.findall(text) for line in _key_lines(key)}
    if len(words := text.split()) == 1 and "=" not in words[0].rstrip("=") and secret.is_secret_value("", words[0]):
        found[words[0]] = file_name
    settings = [] if text.lstrip().startswith("-----BEGIN") else list(_settings(text))
    # A password that is also the database's name stands all over the output.
    ordinary = {value for name, value in settings if not secret.is_secret_value(name, value)}
    for name, value in settings:
        found |= {part: name for part in _secrets_in(name, value) if part not in ordinary or secret.looks_random(part)}
    return {
        spelling: f"[masked:{re.sub(r'[^A-Za-z0-9_.-]', '_', name)}]"
        for value, name in islice(found.items(), _MOST_VALUES)
        for spelling in _spellings(value)
    }


def _key_lines(key: str) -> list[str]:
    return _KEY_LINE.findall(key.replace("\\n", "\n")) if key.startswith("-----") else [key]


def _spellings(value: str) -> set[str]:
    """As a program prints it: plain, in a string literal, or in a URL."""
    plain = {value, unquote(value), re.sub(r"""\\(["\\$])""", r"\1", value)}
    written = {form for each in plain for form in (json.dumps(each)[1:-1], repr(each)[1:-1], quote(each, safe=""))}
    return {each for each in plain | written if len(each) >= 8}


def _list(folder: str) -> tuple[list[str], list[str]]:
    """The folders to search next, and the secret files with their templates."""
    folders, files = [], []
    above = os.path.basename(folder)
    with os.scandir(folder) as entries:
        for entry in islice(entries, _MOST_ENTRIES):
            if entry.is_dir(follow_symlinks=False):
                folders += [] if _NOT_SEARCHED.fullmatch(entry.name) else [entry.path]
            elif secret.is_secret_file(f"/{above}/{entry.name}") or _is_env_template(entry.name):
                files.append(entry.path)
    return sorted(folders), files


def _is_env_template(name: str) -> bool:
    return "env" in name and secret.is_template(name)


_listing: UntilChanged[tuple[list[str], list[str]]] = UntilChanged(_list, ([], []), 8192)
_values: UntilChanged[Masks] = UntilChanged(lambda path: values_in(read_text(path), os.path.basename(path)), {})


def _files(roots: Iterable[str]) -> Iterator[str]:
    """Nearest first, so that a large tree costs no more than a small one."""
    waiting = list(dict.fromkeys(roots))
    for folder in islice(waiting, _MOST_FOLDERS):  # It grows as we go.
        folders, files = _listing(folder)
        waiting += folders[: _MOST_FOLDERS - len(waiting)] if len(waiting) < _MOST_FOLDERS else []
        yield from files


class Secrets:
    """A value stays secret after its file is moved or deleted, for as long as the worker lives."""

    def __init__(self) -> None:
        self._seen: LRUCache[str, dict[str, Masks]] = LRUCache(32)
        self._lock = threading.Lock()

    def masks(self, workspace: str, folders: Iterable[str], shown: Collection[str] = ()) -> Masks:
        """`shown` are the files whose reading was approved."""
        files = {path: _values(path) for path in _files([workspace, *folders])}
        # A value that is checked in as an example is no secret.
        public = {value for path, found in files.items() if _is_env_template(os.path.basename(path)) for value in found}
        with self._lock:
            seen = self._seen.setdefault(workspace, {})
            for path, found in files.items():
                if found and not _is_env_template(os.path.basename(path)):
                    seen.setdefault(path, {}).update({key: found[key] for key in found.keys() - public})
            opened = {value for path in seen if shown and _is_among(path, shown) for value in seen[path]}
            return {value: mask for found in seen.values() for value, mask in found.items() if value not in opened}


def _is_among(path: str, shown: Collection[str]) -> bool:
    spellings = {each.replace(os.sep, "/") for each in (path, os.path.realpath(path))}
    return any(each == pattern or fnmatch(each, pattern) for each in spellings for pattern in shown)


def refuse_masks(cleared: Cleared, masks: Masks) -> None:
    """An agent that copies what it was shown would put a mask where the secret was. Raises Refused."""
    call = cleared.call
    changes = call.tool in _RUN_TEXT or any(effect.kind == "write" for effect in cleared.effects)
    if masks and changes and not cleared.read_only:
        for mask in set(_MASK.findall(str(call.arguments))).intersection(masks.values()):
            raise Refused("sandbox.mask_written", mask=mask)
