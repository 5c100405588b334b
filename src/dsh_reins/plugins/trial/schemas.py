"""The provider's rules for tools. DSH sends tools unchecked, and one bad tool gets every request refused."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_SCHEMA_MAPS = ("properties", "patternProperties", "$defs", "definitions")
_SCHEMA_LISTS = ("anyOf", "oneOf", "allOf", "prefixItems")
_SCHEMAS = ("items", "additionalProperties", "not")
_MAX_DEPTH = 64


def refused(tools: Sequence[dict[str, Any]]) -> list[tuple[str, str]]:
    """Each tool that the provider would refuse, with the first reason, in the manner of the provider's own error."""
    counts = Counter(str(tool.get("name")) for tool in tools)
    found = {}
    for tool in tools:
        name, schema = str(tool.get("name")), tool.get("input_schema")
        if not isinstance(tool.get("name"), str) or not _NAME.fullmatch(name):
            found[name] = f"name must match ^{_NAME.pattern}$"
        elif counts[name] > 1:
            found[name] = "tool names must be unique"
        elif not isinstance(schema, dict) or schema.get("type") != "object":
            found[name] = 'parameters must be a JSON Schema of type: "object"'
        elif reason := next(_faults(schema, "parameters", 0), None):
            found[name] = reason
    return list(found.items())


def _faults(schema: object, path: str, depth: int) -> Iterator[str]:
    if isinstance(schema, bool) or depth > _MAX_DEPTH:
        return
    if not isinstance(schema, dict):
        yield f"{path} must be a schema object"
        return
    yield from _keyword_faults(schema, path)
    for suffix, child in _children(schema):
        yield from _faults(child, f"{path}.{suffix}", depth + 1)


def _keyword_faults(schema: dict[str, Any], path: str) -> Iterator[str]:
    types = schema.get("type", [])
    if not all(kind in _TYPES for kind in (types if isinstance(types, list) else [types])):
        yield f"{path}.type must be one of {', '.join(_TYPES)}, not {types!r}"
    required = schema.get("required", [])
    if not isinstance(required, list) or not all(isinstance(name, str) for name in required):
        yield f"{path}.required must be an array of property names"
    for key in ("enum", *_SCHEMA_LISTS):
        if not isinstance(schema.get(key, []), list):
            yield f"{path}.{key} must be an array"
    for key in _SCHEMA_MAPS:
        if not isinstance(schema.get(key, {}), dict):
            yield f"{path}.{key} must be an object"


def _children(schema: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """Each schema directly inside this one, with the path to it."""
    for key, value in schema.items():
        if key in _SCHEMA_MAPS and isinstance(value, dict):
            yield from ((f"{key}.{name}", child) for name, child in value.items())
        elif key in (*_SCHEMA_LISTS, "items") and isinstance(value, list):
            yield from ((f"{key}[{index}]", child) for index, child in enumerate(value))
        elif key in _SCHEMAS:
            yield key, value
