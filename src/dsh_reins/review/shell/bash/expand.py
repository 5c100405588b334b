"""Turning a parsed word into the arguments that a program would be given."""

import re
from collections.abc import Callable, Sequence

from dsh_reins.review import environment, paths
from dsh_reins.review.shell.bash.syntax import Arithmetic, Literal, Node, Part, Substitution, Variable, Word
from dsh_reins.review.shell.state import MAX_VALUE, State, is_number, not_empty
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import LOOSE, MAYBE, OPAQUE, SOME, UNKNOWN, TooLarge
from dsh_reins.review.wildcards import has_wildcard

MAX_ALTERNATIVES = 512
_NUMBERS = frozenset(("?", "$", "#", "RANDOM", "SECONDS", "LINENO", "UID", "EUID", "PPID", "BASHPID", "PIPESTATUS"))
_TILDE = re.compile(r"([A-Za-z_]\w*=)?~([\w.+-]*)(?=/|$)")
_RANGE = re.compile(r"-?\d+\.\.-?\d+(?:\.\.-?\d+)?|([A-Za-z])\.\.([A-Za-z])(?:\.\.-?\d+)?")
_IDENTIFIER = re.compile(r"(?<![\w#])[A-Za-z_]\w*")
_BLANKS = re.compile(r"[ \t\n]+")
_BRACE_MARKS = re.compile(r"([{,}])")
_OPEN, _COMMA, _CLOSE = (Literal(mark, False) for mark in "{,}")


class Expander:
    """Expands the words of one command. `state` changes where an expansion assigns, as `$((i++))` does."""

    def __init__(self, trace: Trace, state: State, capture: Callable[[Node, State], str]) -> None:
        self._trace, self.state, self._capture = trace, state, capture

    def arguments(self, words: Sequence[Word]) -> list[str]:
        found: list[str] = []
        for word in words:
            if isinstance(word, str):
                found.append(word)
            elif any(isinstance(part, Literal) and not part.quoted and "{" in part.text for part in word):
                for alternative in _braces(_pieces(word)):
                    self._trace.spend()
                    found += self._fields(_rejoined(alternative))
            else:
                found += self._fields(word)
        return found

    def text(self, word: Word) -> str:
        """A word that is not split, such as an assignment's value."""
        return word if isinstance(word, str) else "".join(value for value, _ in self._values(word))

    def _fields(self, word: Sequence[Part]) -> list[str]:
        match word:
            case [Variable("@", True, "")] if self.state.arguments is not None:
                return list(self.state.arguments[1:])
        fields: list[str] = []
        started = False
        for value, quoted in self._values(word):
            pieces = [value] if quoted else _BLANKS.split(value.replace(UNKNOWN, LOOSE))
            for index, piece in enumerate(pieces):
                started &= index == 0
                if started:
                    fields[-1] += piece
                elif piece or quoted:
                    fields.append(piece)
                    started = True
        return fields

    def _values(self, word: Sequence[Part]) -> list[tuple[str, bool]]:
        values, size = [], 0
        for index, part in enumerate(word):
            if isinstance(part, Literal):
                tilde = index == 0 and not part.quoted and "~" in part.text
                values.append((self._tilde(part.text, len(word) == 1) if tilde else part.text, True))
                continue
            if isinstance(part, Arithmetic):
                self.arithmetic(self.text(part.parts))
                values.append((SOME, True))
                continue
            value = self._variable(part) if isinstance(part, Variable) else self._substitution(part)
            if MAYBE in value and len(word) > 1:  # Joined to other text, an absent value makes a different path.
                value = UNKNOWN
            if (size := size + len(value)) > MAX_VALUE:
                raise TooLarge
            values.append((value, part.quoted))
        return values

    def _tilde(self, text: str, alone: bool) -> str:
        found = _TILDE.match(text)
        if not found or (found.end() == len(text) and not alone):
            return text
        user, home = found[2], self._trace.place.home
        if user in ("", "+", "-"):
            home = self._lookup({"": "HOME", "+": "PWD", "-": "OLDPWD"}[user])
        elif user != paths.name(home):
            home = "/root" if user == "root" else f"/home/{user}"
        return (found[1] or "") + home + text[found.end() :]

    def _substitution(self, part: Substitution) -> str:
        printed = self._capture(part.body, self.state)
        return "/dev/stdin" if part.process else printed.rstrip("\n")

    def _lookup(self, name: str) -> str:
        state = self.state
        if name in state.variables:
            return state.variables[name]
        self._trace.used_before_set.add(name)
        if name in _NUMBERS:
            return SOME
        if name == "!":
            return f"%{SOME}"  # As good as a job of this very shell.
        if name == "PWD":
            return state.cwd
        if name in ("@", "*"):
            return LOOSE if state.arguments is None else " ".join(state.arguments[1:])
        if name.isdigit() or name == "BASH_SOURCE":
            index = int(name[:6]) if name.isdigit() else 0
            return UNKNOWN if state.arguments is None else "".join(state.arguments[index : index + 1])
        return environment.inherited(self._trace, name)

    def _variable(self, part: Variable) -> str:
        value, operator = self._lookup(part.name), part.operator
        if not operator:
            return value
        operand = self.text(part.operand)
        known = UNKNOWN not in value and MAYBE not in value
        match operator:
            case "#len":
                return SOME
            case "[":
                return value if part.name in ("PIPESTATUS", "BASH_SOURCE") and not part.operand else LOOSE
            case ":?":  # The shell ends here if it is empty.
                if part.name.isidentifier():
                    self.state = not_empty(self.state, part.name, value)
                return value if known and value else OPAQUE
            case ":-" | ":=" | "-" | "=":
                return self._with_default(part, value, operand)
            case "%" | "%%" | "#" | "##" if known and not has_wildcard(operand) and UNKNOWN not in operand:
                trimmed = value.removesuffix(operand) if operator[0] == "%" else value.removeprefix(operand)
                return trimmed if trimmed != value or not has_wildcard(value) else UNKNOWN
        return UNKNOWN

    def _with_default(self, part: Variable, value: str, operand: str) -> str:
        operator, known = part.operator, UNKNOWN not in value and MAYBE not in value
        if part.name == "TMPDIR" and value == UNKNOWN and operand == "/tmp":
            return operand
        if not (known and value):
            # Were the variable empty, the operand would be what is left.
            value = operand if known and operator[0] == ":" else UNKNOWN + operand
        if operator[-1] == "=":
            self._trace.flag("not-understood", f"${{{part.name}{operator}…}}")
            self.state = self.state.assign(part.name, value)
        return value

    def arithmetic(self, expression: str) -> None:
        """Bash evaluates a variable's value as an expression too, and an index in it can run commands."""
        assigns = re.search(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--", expression)
        for name in _IDENTIFIER.findall(expression):
            self._trace.used_before_set.add(name)
            value = self.state.variables.get(name, "")
            if (value and not is_number(value)) or (assigns and name.isupper() and not value):
                self._trace.flag("not-understood", f"(({expression}))")
            if assigns:
                self.state = self.state.assign(name, SOME)
        if UNKNOWN in expression or "[" in expression:
            self._trace.flag("not-understood", f"(({expression}))")


def _pieces(word: Sequence[Part]) -> list[Part]:
    pieces: list[Part] = []
    for part in word:
        if isinstance(part, Literal) and not part.quoted:
            pieces += (Literal(text, False) for text in _BRACE_MARKS.split(part.text) if text)
        else:
            pieces.append(part)
    if len(pieces) > MAX_ALTERNATIVES:
        raise TooLarge
    return pieces


def _rejoined(pieces: list[Part]) -> list[Part]:
    parts: list[Part] = []
    for piece in pieces:
        last = parts[-1] if parts else None
        if isinstance(piece, Literal) and isinstance(last, Literal) and not (piece.quoted or last.quoted):
            parts[-1] = Literal(last.text + piece.text, False)
        else:
            parts.append(piece)
    return parts


def _braces(pieces: list[Part]) -> list[list[Part]]:
    done, waiting = [], [pieces]
    while waiting:
        word = waiting.pop()
        if choices := _one_brace(word):
            waiting += reversed(choices)
        else:
            done.append(word)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise TooLarge
    return done


def _one_brace(word: list[Part]) -> list[list[Part]]:
    """The words that expanding one innermost pair of braces gives; none when there is no such pair."""
    opened: list[list[int]] = []
    for index, piece in enumerate(word):
        if piece == _OPEN:
            opened.append([index])
        elif piece == _COMMA and opened:
            opened[-1].append(index)
        elif piece == _CLOSE and opened:
            marks = [*opened.pop(), index]
            choices = [word[start + 1 : end] for start, end in zip(marks, marks[1:], strict=False)]  # noqa: RUF007
            if len(choices) == 1:
                choices = _range(choices[0])
            if choices:
                return [[*word[: marks[0]], *choice, *word[index + 1 :]] for choice in choices]
            if not opened and _COMMA in word[index:] and _CLOSE in word[index + 1 :]:
                return [[Literal(UNKNOWN, True)]]  # Bash reads on past a pair with no comma, as in `{a},b}`.
    return []


def _range(inner: list[Part]) -> list[list[Part]]:
    match inner:
        case [Literal(text, False)] if found := _RANGE.fullmatch(text):
            if not found[1]:
                return [[Literal(SOME, True)]]
            low, high = sorted((ord(found[1]), ord(found[2])))
            return [[Literal(chr(code) if chr(code).isalpha() else UNKNOWN, True)] for code in range(low, high + 1)]
    return []
