"""Stack frames of the page, as places in the plugins' own files. DSH serves many browser halves as one script."""

import re
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from dsh_reins.dsh.web import WebApi, WebError
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MODULES

_JOINED = re.compile(r"https?://[\w.]+:\d+/plugins/\?\?([^\s:)&]+)(&rev=[^\s:)]+)(?::(\d+))?")
_FILE = "/client.js"


class _Offset(Struct):
    line: int


class _Section(Struct):
    offset: _Offset


class _SourceMap(Struct):
    sections: list[_Section]
    """One for each browser half, in the order of the script's URL."""


class Frames:
    def __init__(self, url: str, profile: Path, patience: float) -> None:
        self._url = url
        self._profile = profile
        self._patience = patience
        self._starts: dict[str, list[int]] = {}

    def placed(self, error: str) -> str:
        return _JOINED.sub(self._place, error)

    def _place(self, frame: re.Match[str]) -> str:
        files, revision, line = frame.groups()
        starts = self._starts_in(files, revision) if line else []
        if len(starts) != len(names := files.split(",")):
            return "/plugins/…"
        at = max(bisect_left(starts, int(line)) - 1, 0)
        name = unquote(names[at]).removesuffix(_FILE)
        file = layout.exported(layout.manifest_of(self._profile / MODULES / name), "./client") or _FILE
        return f"{MODULES}/{name}/{file.removeprefix('.').lstrip('/')}:{int(line) - starts[at]}"

    def _starts_in(self, files: str, revision: str) -> list[int]:
        """How many lines come before each file."""
        if files not in self._starts:
            self._starts[files] = []
            maps = ",".join(f"{file}.map" for file in files.split(","))
            with suppress(WebError, msgspec.DecodeError):
                body = WebApi(self._url, self._patience).fetch("GET", f"/plugins/??{maps}{revision}")[2]
                self._starts[files] = [each.offset.line for each in msgspec.json.decode(body, type=_SourceMap).sections]
        return self._starts[files]
