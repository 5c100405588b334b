"""Reading PowerShell's expressions, strings and bare words."""

import re
from abc import ABC, abstractmethod

from dsh_reins.review.shell.base_reader import Cursor
from dsh_reins.review.shell.pwsh import syntax as s
from dsh_reins.review.values import UNKNOWN

DASH = "[-\u2013\u2014\u2015]"

_BLANK = re.compile(r"(?>(?:[^\S\n]+|`\n|<#.*?#>|#[^\n]*)*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{([^{}`]+)\}|([\w?]+(?::(?!:)[\w?]+)?|[$^]))")
_SINGLE = re.compile(r"'((?>(?:[^']++|'')*))'")
_HERE = re.compile(r"""@(['"])[^\S\n]*(?=\n)(.*?)\n\1@""", re.DOTALL)
_NUMBER = re.compile(r"(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgtp]b)?(?![\w\\`]|\.(?!\.))", re.IGNORECASE)
_TYPE = re.compile(r"\[([\w.]+)(?:\[\])?\]")
_MEMBER = re.compile(r"(?:\.|::)([A-Za-z_]\w*)")
_OPERAND = re.compile(rf"""[$(@\['"{{!,+]|{DASH}""")
_KEY = re.compile(r"\w+")
_UNARY = re.compile(rf"{DASH}(?:not|join|split)\b|\+\+|--|[!,+]|{DASH}", re.IGNORECASE)
_BINARY = re.compile(
    rf"{DASH}(?:[ci]?(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match|contains|in)|replace|split)|and|or|xor|join|f|is|isnot)\b"
    r"|\.\.|(?:\?\?|[,+/%]|\*(?!>)|-(?![A-Za-z]))(?!=)",
    re.IGNORECASE,
)
_BARE = re.compile(r"""[^\s;|&(){},<>'"`$]+""")
_IN_QUOTES = re.compile(r'[^"`$]+')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": UNKNOWN, "u": UNKNOWN, **dict.fromkeys("abefv", " ")}


class Expressions(Cursor, ABC):
    @abstractmethod
    def block(self, closer: str) -> s.Block:
        """Read statements up to and including the closer."""

    @abstractmethod
    def statement(self) -> s.Node: ...

    @abstractmethod
    def chain(self) -> s.Node:
        """Read pipelines joined by `&&` and `||`."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def accept(self, token: str) -> bool:
        if found := self.text.startswith(token, self.at):
            self.at += len(token)
        return found

    def expect(self, token: str) -> None:
        self.lines()
        if not self.accept(token):
            raise self.fault()

    def blank(self) -> str:
        """Skip blanks and comments, and give the next character."""
        char = self.text[self.at : self.at + 1]
        if not (char.isspace() or char in "`<#"):
            return char
        self.take(_BLANK)
        return self.text[self.at : self.at + 1]

    def lines(self) -> str:
        while (char := self.blank()) == "\n":
            self.at += 1
        return char

    def starts_expression(self) -> bool:
        return bool(_OPERAND.match(self.blank()) or _NUMBER.match(self.text, self.at))

    def expression(self) -> s.Node:
        operation = s.Operation([], [])
        while True:
            while self.lines() and (unary := self.take(_UNARY)):
                operation.operators.append("unary" + unary[0])
            operation.operands.append(self.value())
            if self.blank() and (self.accept("++") or self.accept("--")):
                operation.operators.append("unary++")
            if not (self.blank() and (binary := self.take(_BINARY))):
                return operation if operation.operators else operation.operands[0]
            operation.operators.append(binary[0].lower())

    def value(self) -> s.Node:
        """One operand, with the members and indexes that follow it."""
        outer = self.depth
        self.descend()
        node = self._primary()
        while True:
            if member := self.take(_MEMBER):
                node = s.Member(node, member[1].lower(), self._arguments() if self.accept("(") else None)
                if node.arguments is None and self.text.startswith("{", self.at):
                    node.arguments = [self._primary()]  # `.ForEach{ }` is a call too.
            elif self.accept("["):
                node = s.Member(node, "[", [self.expression()])
                self.expect("]")
            elif self.text.startswith((".", "::", "?"), self.at) and not self.text.startswith("..", self.at):
                raise self.fault()  # A member whose name is worked out at run time.
            else:
                self.depth = outer
                return node
            self.descend()

    def _arguments(self) -> list[s.Node]:
        given = [] if self.lines() == ")" else [self.expression()]
        self.expect(")")
        match given:
            case [s.Operation(operators, operands)] if set(operators) == {","}:
                return operands
        return given

    def _primary(self) -> s.Node:
        if self.accept("$(") or self.accept("@("):
            return self.block(")")
        if self.accept("("):
            self.lines()
            inner = self.chain()
            self.expect(")")
            return inner
        if self.accept("@{"):
            return self._table()
        if self.accept("{"):
            return s.ScriptBlock(self.block("}"))
        if here := self.take(_HERE):
            return s.Text([here[2][1:]] if here[1] == "'" else type(self)(here[2][1:], self.depth).quoted(""))
        if self.accept('"'):
            return s.Text(self.quoted('"'))
        if single := self.take(_SINGLE):
            return s.Text([single[1].replace("''", "'")])
        if variable := self.variable():
            return variable
        if number := self.take(_NUMBER):
            return s.Text([number[0]])
        if named := self.take(_TYPE):
            kind = s.TypeName(named[1].lower().removeprefix("system."))
            if self.text.startswith("::", self.at) or not re.match(r"""[$(@\['"\d]""", self.blank()):
                return kind
            return s.Operation(["cast"], [kind, self.value()])
        raise self.fault()

    def variable(self) -> s.Variable | None:
        found = self.take(_VARIABLE)
        return found and s.Variable((found[1] or found[2]).lower())

    def _table(self) -> s.Node:
        table = s.Operation(["table"], [])
        while self.lines() != "}":
            if not self.accept(";"):
                if not self.take(_KEY):
                    table.operands.append(self.value())
                self.expect("=")
                self.lines()
                table.operands.append(self.statement())
        self.at += 1
        return table

    def quoted(self, closer: str) -> list[str | s.Node]:
        """The inside of double quotes or, with no closer, all of a here-string."""
        parts: list[str | s.Node] = []
        while True:
            if run := self.take(_IN_QUOTES):
                parts.append(run[0])
            if self.accept('""' if closer else '"'):
                parts.append('"')
            elif self.accept(closer) if closer else self.at >= len(self.text):
                return parts
            elif not self._expansion(parts):
                raise self.fault()

    def _expansion(self, parts: list[str | s.Node]) -> bool:
        if self.accept("`"):
            escaped = self.text[self.at : self.at + 1]
            self.at += len(escaped)
            parts.append(_ESCAPES.get(escaped, escaped))
        elif self.accept("$("):
            parts.append(self.block(")"))
        elif variable := self.variable():
            parts.append(variable)
        elif not self.text.startswith("${", self.at) and self.accept("$"):
            parts.append("$")
        else:
            return False
        return True

    def argument(self) -> s.Node:
        """One argument of a command, where most text is a bare word."""
        char = self.text[self.at : self.at + 1]
        variable = _VARIABLE.match(self.text, self.at)
        if variable and not re.match(r"[\s;|&(){},.\[]|$", self.text[variable.end() : variable.end() + 1]):
            return self.word()
        if char == "@" and not self.text.startswith(("@(", "@{", "@'", '@"'), self.at):
            raise self.fault()  # Splatting can give any parameter.
        return self.value() if variable or char in "(@{'\"" or self.text.startswith("$(", self.at) else self.word()

    def word(self) -> s.Text:
        parts: list[str | s.Node] = []
        while not self.text.startswith("`\n", self.at):
            if run := self.take(_BARE):
                parts.append(run[0])
            elif single := self.take(_SINGLE):
                parts.append(single[1].replace("''", "'"))
            elif self.accept('"'):
                parts += self.quoted('"')
            elif not self._expansion(parts):
                break
        if not parts or self.text.startswith(("<", ">", "'", "`\n"), self.at) or parts == ["--%"]:
            raise self.fault()
        return s.Text(parts)
