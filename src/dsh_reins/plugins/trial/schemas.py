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
    types = schema.get("type", [])
    if not all(kind in _TYPES for kind in (types if isinstance(types, list) else [types])):
        yield f"{path}.type must be one of {', '.join(_TYPES)}, not {types!r}"
    required = schema.get("required", [])
    if not isinstance(required, list) or not all(isinstance(name, str) for name in required):
        yield f"{path}.required must be an array of property names"
    if not isinstance(schema.get("enum", []), list):
        yield f"{path}.enum must be an array"
    for key, value in schema.items():
        children: list[tuple[str, object]] = []
        if key in _SCHEMA_MAPS and isinstance(value, dict):
            children = [(f".{name}", child) for name, child in value.items()]
        elif key in (*_SCHEMA_LISTS, "items") and isinstance(value, list):
            children = [(f"[{index}]", child) for index, child in enumerate(value)]
        elif key in _SCHEMAS:
            children = [("", value)]
        elif key in _SCHEMA_MAPS or key in _SCHEMA_LISTS:
            yield f"{path}.{key} must be an {'object' if key in _SCHEMA_MAPS else 'array'}"
        for suffix, child in children:
            yield from _faults(child, f"{path}.{key}{suffix}", depth + 1)
