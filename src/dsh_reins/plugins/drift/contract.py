"""A host's web API: its methods, and the part of JSON Schema that they are described in."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import UNSET, Struct, field
from msgspec.structs import replace

VERSION = 1
FORMAT = "dsh-reins-contract"

Kind = Literal["gone", "stream", "dropped", "refused", "missing", "invalid", "unanswered"]
Keys = tuple[str, ...]


class Schema(Struct, frozen=True, omit_defaults=True):
    type: str | tuple[str, ...] = ()
    const: Any = UNSET
    enum: tuple[Any, ...] = ()
    properties: "dict[str, Schema] | None" = None
    required: tuple[str, ...] = ()
    others: "Schema | bool | None" = field(default=None, name="additionalProperties")
    """With `properties` and without this, the host drops any other field."""
    items: "Schema | bool" = True
    any_of: "tuple[Schema, ...]" = field(default=(), name="anyOf")
    one_of: "tuple[Schema, ...]" = field(default=(), name="oneOf")
    all_of: "tuple[Schema, ...]" = field(default=(), name="allOf")
    ref: str = field(default="", name="$ref")
    defs: "dict[str, Schema]" = field(default_factory=dict, name="$defs")

    @property
    def item(self) -> "Schema":
        return self.items if isinstance(self.items, Schema) else ANYTHING

    def member(self, name: str) -> "Schema | Literal['dropped', 'refused']":
        """The schema of an object's field, or else what the host does with it."""
        if self.properties and name in self.properties:
            return self.properties[name]
        if self.others is None:
            return ANYTHING if self.properties is None else "dropped"
        return self.others if isinstance(self.others, Schema) else ANYTHING if self.others else "refused"


ANYTHING = Schema()


class Method(Struct, frozen=True, omit_defaults=True):
    args: dict[str, Schema]
    required: tuple[str, ...] = ()
    result: Schema = ANYTHING
    stream: bool = False


class Contract(Struct, frozen=True):
    format: str
    version: int
    dsh: str
    methods: dict[str, Method]
    """None at all means that the host does not say."""


class Fault(NamedTuple):
    kind: Kind
    keys: Keys = ()
    expected: str = ""

    def under(self, key: str) -> "Fault":
        return self._replace(keys=(key, *self.keys))


def choices(schema: Schema, root: Schema, refs: Keys = ()) -> Iterator[Schema]:
    """The plain alternatives, in order: each has one type or none, and perhaps one value."""
    if schema.ref:
        if schema.ref not in refs:
            target = root if schema.ref == "#" else root.defs.get(schema.ref.removeprefix("#/$defs/"), ANYTHING)
            yield from choices(target, root, (*refs, schema.ref))
    elif branches := schema.any_of or schema.one_of:
        yield from (choice for branch in branches for choice in choices(branch, root, refs))
    elif schema.all_of:
        merged = [ANYTHING]
        for part in schema.all_of:
            merged = [_both(one, other) for one in merged for other in choices(part, root, refs)][:256]
        yield from merged
    elif values := schema.enum or (schema.const,) * (schema.const is not UNSET):
        yield from (Schema(type_of(value), value) for value in values)
    elif isinstance(schema.type, tuple) and schema.type:
        yield from (replace(schema, type=each) for each in schema.type)
    else:
        yield schema


def _both(one: Schema, other: Schema) -> Schema:
    if one.type != "object" or other.type != "object":
        return other if other.type else one
    properties = (one.properties or {}) | (other.properties or {})
    return replace(
        one, properties=properties, required=one.required + other.required, others=one.others or other.others
    )


def type_of(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return "integer" if isinstance(value, int) or value.is_integer() else "number"
    return {str: "string", bool: "boolean", list: "array", dict: "object"}.get(type(value), "null")


def admits(choice: Schema, type: object, value: object) -> bool:
    """Whether a plain alternative takes this type and value. UNSET stands for every value of the type."""
    typed = not choice.type or choice.type == type or (choice.type, type) == ("number", "integer")
    return typed and (choice.const is UNSET or choice.const == value)


def wording(alternatives: list[Schema]) -> str:
    words = (str(each.type or "any") if each.const is UNSET else repr(each.const) for each in alternatives)
    return " | ".join(dict.fromkeys(words))


def nearest(attempts: list[list[Fault]]) -> list[Fault]:
    """Of a union's failures, that of the branch which was meant: its tag fits, and the least is wrong."""

    def distance(faults: list[Fault]) -> tuple[int, int]:
        return sum(each.kind == "invalid" and len(each.keys) == 1 for each in faults), len(faults)

    return min(attempts, key=distance)
