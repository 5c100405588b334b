"""A strict parser for bash. It raises NotUnderstood wherever it is not sure what bash would do."""

import re

from dsh_reins.review.shell.bash import syntax as s
from dsh_reins.review.shell.bash.lexer import Lexer

_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|function|select|coproc|in|[{}!]|\[\[|\]\])"
    r"(?=[ \t\n;&|()<>]|\\\n|\Z)"
)
_CLOSERS = frozenset(("then", "elif", "else", "fi", "do", "done", "esac", "}"))
_PREFIX = re.compile(r"(!|time(?:[ \t]+-p)?(?![ \t]+-))[ \t]+")
_REDIRECT = re.compile(r"(\d*)(<<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|()(&>>?)")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(\+?)=")
_FUNCTION = re.compile(r"(?:function[ \t]+([\w:.-]+)(?:[ \t]*\([ \t]*\))?|([\w:.-]+)[ \t]*\([ \t]*\))")
_LOOP_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*(?=[ \t\n;])")
_TEST_OPERATOR = re.compile(r"&&|\|\||[()|]|[<>](?!\()")
_ARM_END = re.compile(r";;&?|;&")
_PLAIN_WORDS = re.compile(r"""(?>(?:[ \t]++[^ \t\n;&|()<>'"\\$`{~#]++(?=[ \t\n;&|)]|\Z))+)""")
_SPACED = re.compile(r"[^ \t]+")


def parse(text: str) -> s.Node:
    return Parser(text).whole()


class Parser(Lexer):
    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text, depth)
        self._heredocs: list[tuple[s.Redirect, str, bool]] = []
        self._substituting = False

    def whole(self) -> s.Node:
        block = self._block()
        if self.at < len(self.text) or self._heredocs or "\0" in self.text:
            raise self.fault()
        return block

    def script(self, text: str) -> s.Node:
        return Parser(text, self.depth + 1).whole()

    def substitution(self) -> s.Node:
        outer = self._heredocs, self._substituting
        self._heredocs, self._substituting = [], True
        start, body = self.at, self._block()
        if self._heredocs or (outer[0] and "\n" in self.text[start : self.at]):
            raise self.fault()
        self._heredocs, self._substituting = outer
        self._expect(")")
        return body

    def _lines(self) -> str:
        while (char := self._blank()) == "\n":
            self.at += 1
            for heredoc in self._heredocs:
                self._heredoc(*heredoc)
            self._heredocs.clear()
        return char

    def _keyword(self) -> str:
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _accept(self, token: str) -> bool:
        found = self._keyword() == token if token not in "();" else self.text.startswith(token, self.at)
        self.at += len(token) * found
        return found

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self.fault()

    def _block(self) -> s.Node:
        self.descend()
        items: list[s.Node] = []
        while self._lines() not in ("", ")", ";") and self._keyword() not in _CLOSERS:
            item = self._chain()
            char = self._blank()
            items.append(s.Subshell(item) if char == "&" else item)
            if char == "&" or (char == ";" and not _ARM_END.match(self.text, self.at)):
                self.at += 1
            elif char != "\n":
                break
        self.depth -= 1
        return items[0] if len(items) == 1 else s.Block(items)

    def _until(self, closer: str) -> s.Node:
        body = self._block()
        self._expect(closer)
        return body

    def _chain(self) -> s.Node:
        first, rest = self._pipeline(), []
        while (operator := self.text[self.at : self.at + 2]) in ("&&", "||"):
            self.at += 2
            self._lines()
            rest.append((operator, self._pipeline()))
        return s.Chain(first, rest) if rest else first

    def _pipeline(self) -> s.Node:
        negated = False
        while prefix := _PREFIX.match(self.text, self.at):
            negated ^= prefix[1] == "!"
            self.at = prefix.end()
        stages = [self._command()]
        while self._blank() == "|" and not self.text.startswith("||", self.at):
            self.at += 2 if self.text.startswith("|&", self.at) else 1
            self._lines()
            stages.append(self._command())
        return s.Pipeline(stages, negated) if negated or len(stages) > 1 else stages[0]

    def _command(self) -> s.Node:
        self.count()
        char, keyword = self._blank(), self._keyword()
        if function := _FUNCTION.match(self.text, self.at):
            if keyword not in ("", "function"):
                raise self.fault()
            self.at = function.end()
            self._lines()
            self.descend()
            body = self._command()
            self.depth -= 1
            return s.Function(function[1] or function[2], body)
        if not keyword and char != "(":
            return self._simple()
        self.at += len(keyword)
        body = self._compound(keyword)
        redirects: list[s.Redirect] = []
        while self._blank() and self._redirect(redirects):
            pass
        return s.Redirected(body, redirects) if redirects else body

    def _compound(self, keyword: str) -> s.Node:
        match keyword:
            case "" if self.text.startswith("((", self.at):
                self.at += 2
                return s.Test([(self.arithmetic(),)])
            case "":
                self.at += 1
                return s.Subshell(self._until(")"))
            case "{":
                return self._until("}")
            case "if":
                return self._if()
            case "while" | "until":
                condition = self._until("do")
                return s.While(s.Pipeline([condition], True) if keyword == "until" else condition, self._until("done"))
            case "for":
                return self._for()
            case "case":
                return self._case()
            case "[[":
                return self._test()
        raise self.fault()

    def _if(self) -> s.Node:
        condition, then = self._until("then"), self._block()
        if not self._accept("elif"):
            otherwise = self._block() if self._accept("else") else None
            self._expect("fi")
            return s.If(condition, then, otherwise)
        self.descend()
        rest = self._if()
        self.depth -= 1
        return s.If(condition, then, rest)

    def _for(self) -> s.Node:
        self._blank()
        if self.text.startswith("((", self.at):
            self.at += 2
            header = s.Test([(self.arithmetic(),)])
            return s.Block([header, s.While(header, self._loop_body())])
        name = self._take(_LOOP_NAME)[0]
        self._lines()
        values: list[s.Word] = [(s.Variable("@", True),)]
        if self._accept("in"):
            values = []
            while self._blank() not in ("\n", ";"):
                values.append(self._needed_word())
        return s.For(name, values, self._loop_body())

    def _loop_body(self) -> s.Node:
        self._blank()
        self._accept(";")
        self._lines()
        self._expect("do")
        return self._until("done")

    def _case(self) -> s.Node:
        case = s.Case(self._needed_word(), [])
        self._lines()
        self._expect("in")
        while self._lines() and not self._accept("esac"):
            self._accept("(")
            patterns = [self._needed_word()]
            while self._blank() == "|":
                self.at += 1
                patterns.append(self._needed_word())
            self._expect(")")
            body = self._block()
            case.arms.append(s.Arm(patterns, body, self._keyword() != "esac" and self._take(_ARM_END)[0] != ";;"))
            if not self._lines():
                raise self.fault()
        return case

    def _test(self) -> s.Node:
        words: list[s.Word] = []
        while not (self._lines() and self._accept("]]")):
            if operator := _TEST_OPERATOR.match(self.text, self.at):
                self.at = operator.end()
                if self.text.startswith("#", self.at):  # Inside a regular expression this starts no comment.
                    raise self.fault()
                words.append(operator[0])
            else:
                words.append(self._needed_word())
        return s.Test(words)

    def _simple(self) -> s.Node:
        text, command = self.text, s.Simple([], [], [])
        while (char := self._blank()) not in "\n;|()":
            if char in "<>&0123456789" and self._redirect(command.redirects):
                continue
            if char == "&":
                break
            if not command.words and (assignment := _ASSIGNMENT.match(text, self.at)):
                self.at = assignment.end()
                command.assignments.append(self._assignment(assignment[1], not assignment[2]))
                continue
            word = self.word()
            if word is None:
                raise self.fault()
            command.words.append(word)
            if plain := _PLAIN_WORDS.match(text, self.at):  # Most arguments are plain, and one match takes them all.
                command.words += _SPACED.findall(plain[0])
                self.at = plain.end()
        if char == "(" or not (command.words or command.assignments or command.redirects):
            raise self.fault()
        return command

    def _assignment(self, name: str, plain: bool) -> s.Assignment:
        if not self._accept("("):
            return s.Assignment(name, [self.word() or ""], plain)
        values = []
        while self._lines() != ")":
            if self.text.startswith("[", self.at):  # An index is evaluated, and can run commands.
                raise self.fault()
            values.append(self._needed_word())
        self.at += 1
        if self.text[self.at : self.at + 1] not in " \t\n;&|)":
            raise self.fault()
        return s.Assignment(name, values, False)

    def _redirect(self, redirects: list[s.Redirect]) -> bool:
        found = _REDIRECT.match(self.text, self.at)
        if not found:
            return False
        self.at = start = found.end()
        redirect = s.Redirect(found[1] or "", found[2] or found[4], self._needed_word())
        redirects.append(redirect)
        if redirect.operator in ("<<", "<<-"):
            spelled = self.text[start : self.at].strip(" \t")
            delimiter = re.fullmatch(r"""(\\?)([\w.!@%+-]+)|'([^'\n]+)'|"([^"\\$`\n]+)\"""", spelled)
            if not delimiter:
                raise self.fault()
            self._heredocs.append((redirect, delimiter[delimiter.lastindex or 0], delimiter[1] == ""))
        return True

    def _closing_line(self, delimiter: str, indent: str) -> tuple[int, int]:
        text, end = self.text, self.at
        while (found := text.find(delimiter, end)) >= 0:
            start, end = text.rfind("\n", 0, found) + 1, text.find("\n", found)
            end = len(text) if end < 0 else end
            line = text[start:end].lstrip(indent)
            if line == delimiter:
                return start, end
            if self._substituting and line.startswith(delimiter) and ")" in line[len(delimiter) :]:
                break  # Inside `$( )`, bash also ends a heredoc at a line such as `EOF)`.
        raise self.fault()

    def _heredoc(self, redirect: s.Redirect, delimiter: str, expands: bool) -> None:
        tabs = "\t" * (redirect.operator == "<<-")
        start, end = self._closing_line(delimiter, tabs)
        body = self.text[self.at : start]
        if expands and "\\\n" in body:  # Lines are joined before the delimiter is looked for.
            lines = body.replace("\\\n", "").split("\n")
            if body.endswith("\\\n") or any(line.lstrip("\t").startswith(delimiter) for line in lines):
                raise self.fault()
        self.at = min(end + 1, len(self.text))
        if tabs:
            body = re.sub(r"(?m)^\t+", "", body)
        redirect.target = tuple(Parser(body, self.depth + 1).quoted("")) if expands else body
