"""The shape of a parsed bash command."""

from typing import TypeAlias

from msgspec import Struct


class Literal(Struct):
    text: str
    quoted: bool


class Variable(Struct):
    name: str
    quoted: bool
    operator: str = ""
    """As in `${name:-operand}`. `#len` asks for the length, and `[` for an element of an array."""
    operand: "tuple[Part, ...]" = ()


class Substitution(Struct):
    body: "Node"
    quoted: bool
    process: bool = False
    """`<(…)` or `>(…)`: the word is the name of a pipe."""


class Arithmetic(Struct):
    parts: "tuple[Part, ...]"


Part: TypeAlias = Literal | Variable | Substitution | Arithmetic
Word: TypeAlias = str | tuple[Part, ...]
"""A string needs no expansion."""


class Redirect(Struct):
    descriptor: str
    operator: str
    target: Word
    """For a heredoc, its body."""


class Assignment(Struct):
    name: str
    values: list[Word]
    plain: bool
    """False for an array and for `+=`."""


class Simple(Struct):
    assignments: list[Assignment]
    words: list[Word]
    redirects: list[Redirect]


class Pipeline(Struct):
    stages: "list[Node]"
    negated: bool


class Chain(Struct):
    first: "Node"
    rest: "list[tuple[str, Node]]"
    """Each with the `&&` or `||` before it."""


class Block(Struct):
    items: "list[Node]"


class Subshell(Struct):
    """Also a command that is sent to the background."""

    body: "Node"


class Redirected(Struct):
    body: "Node"
    redirects: list[Redirect]


class If(Struct):
    condition: "Node"
    then: "Node"
    otherwise: "Node | None"


class While(Struct):
    condition: "Node"
    body: "Node"


class For(Struct):
    name: str
    values: list[Word]
    body: "Node"


class Arm(Struct):
    patterns: list[Word]
    body: "Node"
    falls_through: bool


class Case(Struct):
    subject: Word
    arms: list[Arm]


class Test(Struct):
    """`[[ … ]]` or `(( … ))`."""

    words: list[Word]


class Function(Struct):
    name: str
    body: "Node"


Node: TypeAlias = Simple | Pipeline | Chain | Block | Subshell | Redirected | If | While | For | Case | Test | Function
