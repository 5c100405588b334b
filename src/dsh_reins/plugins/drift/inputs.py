"""The files of `compat`: sample requests, and saved contracts."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from dsh_reins.errors import BadInput, Refused
from dsh_reins.files import write_atomic
from dsh_reins.plugins.drift.contract import FORMAT, VERSION, Contract

MAX_BYTES = 16 << 20
MAX_DEPTH = 100


class Sample(NamedTuple):
    method: str
    args: dict[str, Any]


def read(path: str) -> Contract | list[Sample]:
    """Requests come as JSON Lines or as one JSON list. `-` is the standard input."""
    values = _values(path)
    if len(values) == 1 and isinstance(values[0], dict) and values[0].get("format") == FORMAT:
        return _contract(values[0], path)
    requests = [each for value in values for each in (value if isinstance(value, list) else [value])]
    if not requests:
        raise BadInput("drift.no_samples", path=path)
    return [_sample(each, path, number) for number, each in enumerate(requests, 1)]


def save(contract: Contract, path: Path) -> None:
    """Sorted and indented, so that two of them can be compared by eye too. It replaces only another contract."""
    if not contract.methods:
        raise Refused("drift.nothing_to_save", dsh=contract.dsh)
    require_free(path)
    write_atomic(path, msgspec.json.format(msgspec.json.encode(contract, order="deterministic"), indent=1) + b"\n")


def require_free(path: Path) -> None:
    if not path.parent.is_dir() or path.is_dir():
        raise BadInput("drift.no_folder", path=path)
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.encode() not in file.read(MAX_BYTES):
                raise BadInput("drift.in_the_way", path=path)


def _values(path: str) -> list[Any]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput("drift.too_large", path=path, mib=MAX_BYTES >> 20)
        text = data.decode(json.detect_encoding(data))
    except (OSError, UnicodeError) as error:
        raise BadInput("base.bad_file", path=path, error=error) from error
    values, at, decoder = [], 0, json.JSONDecoder()
    try:
        while at < len(text):
            if text[at].isspace():
                at += 1
            else:
                value, at = decoder.raw_decode(text, at)
                values.append(value)
    except RecursionError as error:
        raise BadInput("drift.too_deep", path=path, depth=MAX_DEPTH) from error
    except ValueError as error:
        line, why = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise BadInput("base.bad_line", path=path, line=line, error=why) from error
    level = values
    for _ in range(MAX_DEPTH + 1):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [inner for holder in holders for inner in holder]
    if level:
        raise BadInput("drift.too_deep", path=path, depth=MAX_DEPTH)
    return values


def _contract(value: dict[str, Any], path: str) -> Contract:
    if isinstance(version := value.get("version"), int) and version > VERSION:
        raise BadInput("drift.newer", path=path, found=version, known=VERSION)
    try:
        return msgspec.convert(value, Contract)
    except msgspec.ValidationError as error:
        raise BadInput("base.bad_file", path=path, error=error) from error


def _sample(request: object, path: str, number: int) -> Sample:
    """`{method, args}`, or the envelope as it goes over the wire."""
    match request:
        case {"method": str(method), "args": dict(args)} | {"method": str(method), "payload": {"args": dict(args)}}:
            return Sample(method, args)
        case {"method": str(method)} if request.keys() == {"method"}:  # type: ignore[attr-defined]
            return Sample(method, {})
    raise BadInput("drift.bad_sample", path=path, number=number)
