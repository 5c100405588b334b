"""The shape of a parsed PowerShell command."""

from typing import TypeAlias

from msgspec import Struct


class Text(Struct):
    """A string or a bare word."""

    parts: "list[str | Node]"


class Variable(Struct):
    name: str
    """In lower case, with its drive: `env:path`."""


class Operation(Struct):
    """Operands joined by operators. Commas make a list, and unary operators and casts count too."""

    operators: list[str]
    operands: "list[Node]"


class TypeName(Struct):
    name: str


class Member(Struct):
    owner: "Node"
    name: str
    """`[` for an index."""
    arguments: "list[Node] | None"
    """None for a property."""


class Block(Struct):
    """Statements that run where they stand."""

    items: "list[Node]"


class ScriptBlock(Struct):
    body: Block


class Parameter(Struct):
    name: str
    value: "Node | None"
    """As in `-Path:value`."""


class Command(Struct):
    name: "Node"
    arguments: "list[Node | Parameter]"


class Stage(Struct):
    body: "Node"
    outputs: "list[tuple[str, Node]]"
    """Each redirect's operator and file."""


class Pipeline(Struct):
    stages: list[Stage]


class Chain(Struct):
    first: "Node"
    rest: "list[tuple[str, Node]]"


class Assignment(Struct):
    target: "Node"
    operator: str
    value: "Node"


class Branches(Struct):
    """Parts that may each run or not, in this order: those of `if`, of `try`, and of a loop."""

    parts: "list[Node]"
    repeats: bool = False
    is_if: bool = False
    """The second part runs only if the first is true."""


class ForEach(Struct):
    name: str
    values: "Node"
    body: Block


Node: TypeAlias = (
    Text
    | Variable
    | Operation
    | TypeName
    | Member
    | Block
    | ScriptBlock
    | Command
    | Pipeline
    | Chain
    | Assignment
    | Branches
    | ForEach
)
