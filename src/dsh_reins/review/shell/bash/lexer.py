"""Reading one bash word: quotes, escapes, variables and substitutions."""

import re
from abc import ABC, abstractmethod

from dsh_reins.review.escapes import unescape
from dsh_reins.review.shell.base_reader import MAX_DEPTH, Cursor
from dsh_reins.review.shell.bash.syntax import Arithmetic, Literal, Node, Part, Substitution, Variable, Word
from dsh_reins.review.values import TooLarge

_END = r"(?=[ \t\n;&|)]|[<>](?!\()|\Z)"
_BLANK = re.compile(r"(?>(?:[ \t]+|\\\n)*)(?:#[^\n]*)?")
_WHOLE = re.compile(rf"""([^ \t\n;&|()<>'"\\$`{{~]++){_END}|'([^']*+)'{_END}|"([^"\\$`]*+)"{_END}""")
_BARE = re.compile(r"""[^ \t\n;&|()<>'"\\$`]+""")
_IN_QUOTES = re.compile(r'[^"\\$`]+')
_IN_HEREDOC = re.compile(r"[^\\$`]+")
_IN_BRACES = re.compile(r"""[^{}'"\\$`<>]+|[<>](?!\()""")
_IN_ARITHMETIC = re.compile(r"[\w \t\n+*/%<>=!&|^~?:,;#-]+")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(r"(#?)([A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?$!-])(\[(?:[@*]|\d+)\])?")
_OPERATOR = re.compile(r":?[-=?+]|##?|%%?|/|\^\^?|,,?|:[ \d:-]+(?=\})|(?=\})")
_BACKTICKS = re.compile(r"((?>(?:[^`\\]++|\\.)*))`", re.DOTALL)
_ANSI = re.compile(r"((?>(?:[^'\\]++|\\.)*))'", re.DOTALL)


class Lexer(Cursor, ABC):
    @abstractmethod
    def substitution(self) -> Node:
        """Read commands up to and including the closing parenthesis."""

    @abstractmethod
    def script(self, text: str) -> Node:
        """Read other text as commands."""

    def _blank(self) -> str:
        """Skip blanks and a comment, and give the next character."""
        char = self.text[self.at : self.at + 1]
        if char and char in " \t\\#" and (blank := _BLANK.match(self.text, self.at)):
            self.at = blank.end()
            return self.text[self.at : self.at + 1]
        return char

    def _needed_word(self) -> Word:
        self._blank()
        word = self.word()
        if word is None:
            raise self.fault()
        return word

    def word(self) -> Word | None:
        text = self.text
        if whole := _WHOLE.match(text, self.at):
            self.at = whole.end()
            return whole[whole.lastindex or 0]
        parts: list[Part] = []
        while True:
            if bare := _BARE.match(text, self.at):
                parts.append(Literal(bare[0], False))
                self.at = bare.end()
            if text.startswith(("<(", ">("), self.at):
                self.at += 2
                parts.append(Substitution(self.substitution(), True, process=True))
            elif not self._special(parts):
                return tuple(parts) or None

    def _special(self, parts: list[Part]) -> bool:
        """Read a quote, an escape or an expansion outside double quotes, if one is next."""
        text, char = self.text, self.text[self.at : self.at + 1]
        if char == "'":
            end = text.find("'", self.at + 1)
            if end < 0:
                raise self.fault()
            parts.append(Literal(text[self.at + 1 : end], True))
            self.at = end + 1
        elif char == '"' or text.startswith('$"', self.at):
            self.at += 1 if char == '"' else 2
            parts += self.quoted('"') or [Literal("", True)]
        elif char == "\\":
            escaped = text[self.at + 1 : self.at + 2]
            if escaped != "\n":
                parts.append(Literal(escaped or "\\", True))
            self.at += 1 + len(escaped)
        elif text.startswith("$'", self.at):
            parts.append(Literal(unescape(self._take(_ANSI, 2)[1]), True))
        elif char in ("$", "`"):
            parts.append(self._expansion(False))
        else:
            return False
        return True

    def _take(self, pattern: re.Pattern[str], skip: int = 0) -> re.Match[str]:
        found = pattern.match(self.text, self.at + skip)
        if not found:
            raise self.fault()
        self.at = found.end()
        return found

    def quoted(self, closer: str) -> list[Part]:
        """The inside of double quotes or, with no closer, all of a heredoc's body."""
        text, plain = self.text, _IN_QUOTES if closer else _IN_HEREDOC
        parts: list[Part] = []
        while True:
            if run := plain.match(text, self.at):
                parts.append(Literal(run[0], True))
                self.at = run.end()
            char = text[self.at : self.at + 1]
            if char == closer:
                self.at += 1
                return parts
            if not char:
                raise self.fault()
            if char == "\\":
                escaped = text[self.at + 1 : self.at + 2]
                if escaped != "\n":
                    parts.append(Literal(escaped if escaped in "$`\\" + closer else "\\" + escaped, True))
                self.at += 2
            else:
                parts.append(self._expansion(True, closer))

    def _expansion(self, quoted: bool, closer: str = "") -> Part:
        text = self.text
        if text[self.at] == "`":
            return Substitution(
                self.script(re.sub(rf"\\([$`\\{closer}])", r"\1", self._take(_BACKTICKS, 1)[1])), quoted
            )
        if text.startswith("$((", self.at):
            self.at += 3
            return self.arithmetic()
        if text.startswith("$(", self.at):
            self.at += 2
            return Substitution(self.substitution(), quoted)
        if text.startswith("${", self.at):
            return self._braced(quoted)
        name = _NAME.match(text, self.at + 1)
        end = name.end() if name else self.at + 1
        # Bash joins lines and expands braces first, so either could make a different expansion of this one.
        risky = ("\\\n",) if quoted else ("\\\n", "{") if name else ("\\\n", ",", "}")
        if text.startswith(risky, end) or text.startswith("$[", self.at):
            raise self.fault()
        self.at = end
        return Variable(name[0], quoted) if name else Literal("$", True)

    def _braced(self, quoted: bool) -> Variable:
        self.descend()
        length, name, index = self._take(_BRACED, 2).groups()
        operator = self._take(_OPERATOR)[0]
        parts: list[Part] = []
        while not self.text.startswith("}", self.at):
            if run := _IN_BRACES.match(self.text, self.at):
                parts.append(Literal(run[0], quoted))
                self.at = run.end()
            # Between double quotes, whether a single quote quotes depends on the operator and on bash's version.
            elif (quoted and self.text.startswith(("'", "$'"), self.at)) or not self._special(parts):
                raise self.fault()
        self.at += 1
        self.depth -= 1
        return Variable(name, quoted, "#len" if length else "[" if index else operator, tuple(parts))

    def arithmetic(self) -> Arithmetic:
        """Read up to and including the closing `))`."""
        self.descend()
        parts: list[Part] = []
        opened = 0
        while opened or not self.text.startswith("))", self.at):
            char = self.text[self.at : self.at + 1]
            if char in ("$", "`"):
                parts.append(self._expansion(True))
            elif char == "(" or (char == ")" and opened):
                opened += 1 if char == "(" else -1
                self.at += 1
                parts.append(Literal(" ", True))
                if opened > MAX_DEPTH:
                    raise TooLarge
            else:
                parts.append(Literal(self._take(_IN_ARITHMETIC)[0], True))
        self.at += 2
        self.depth -= 1
        return Arithmetic(tuple(parts))
