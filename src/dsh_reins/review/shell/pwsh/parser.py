"""A strict parser for PowerShell's statements. It raises NotUnderstood for the rest of the language."""

import re

from dsh_reins.review.shell.pwsh import syntax as s
from dsh_reins.review.shell.pwsh.expressions import DASH, Expressions

# PowerShell takes curly quotes for straight ones, and a lone carriage return for a line's end.
_SAME = str.maketrans("\u2018\u2019\u201a\u201b\u201c\u201d\u201e\r", "''''\"\"\"\n")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ufeff]|^\s*#requires", re.IGNORECASE)
_KEYWORD = re.compile(
    r"(if|foreach|for|while|do|try|return|exit|throw|break|continue|switch|function|filter|param|trap|class|enum|using"
    r"|begin|process|end|data|dynamicparam|workflow|configuration)(?=[\s;({}]|$)",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"(elseif|else|catch|finally|while|until)(?=[\s({\[])", re.IGNORECASE)
_IN = re.compile(r"in\b", re.IGNORECASE)
_ASSIGN = re.compile(r"(?:[-+*/%]|\?\?)?=")
_REDIRECT = re.compile(r"[\d*]>&\d|([\d*]?>>?)")
_PARAMETER = re.compile(rf"{DASH}([A-Za-z_?][^\s;|&(){{}},<>'\"`$:]*+)(?:(:)|(?=[\s;|&(){{}},]|$))")
_CALL = re.compile(r"&(?!&)|\.(?=[\s$('\"{])")


def parse(text: str) -> s.Block:
    parser = Parser(text.replace("\r\n", "\n").translate(_SAME))
    if _CONTROL.search(text):
        raise parser.fault()
    return parser.block("")


class Parser(Expressions):
    def block(self, closer: str) -> s.Block:
        self.descend()
        block = s.Block([])
        while (char := self.lines()) != closer:
            if char == ";":
                self.at += 1
                continue
            block.items.append(self.statement())
            compound = isinstance(block.items[-1], s.Branches | s.ForEach)
            if not (compound or self.blank() in ("\n", ";", closer) or self.accept("&")):
                raise self.fault()
        self.at += len(closer)
        self.depth -= 1
        return block

    def statement(self) -> s.Node:
        self.count()
        keyword = self.take(_KEYWORD)
        match keyword and keyword[1].lower():
            case None:
                return self.chain()
            case "if":
                return self._continued([self._enclosed("()"), self._enclosed("{}")], ("elseif", "else"))
            case "try":
                return self._continued([self._enclosed("{}")], ("catch", "finally"))
            case "while" | "for":
                return s.Branches([self._enclosed("()"), self._enclosed("{}")], repeats=True)
            case "switch":
                return self._switch()
            case "do":
                body = self._enclosed("{}")
                if not (self.lines() and self.take(_CONTINUES)):
                    raise self.fault()
                return s.Branches([body, self._enclosed("()")], repeats=True)
            case "foreach":
                self.expect("(")
                variable = self.lines() and self.variable()
                if not (variable and self.lines() and self.take(_IN) and self.lines()):
                    raise self.fault()
                return s.ForEach(variable.name, self.block(")"), self._enclosed("{}"))
            case "return" | "exit" | "throw" | "break" | "continue":
                return s.Block([] if self.blank() in ("", "\n", ";", "}", ")") else [self.chain()])
        raise self.fault()

    def _switch(self) -> s.Node:
        """Only with plain cases. Each arm sees each of the values as `$_`."""
        values = self._enclosed("()")
        arms: list[s.Node] = []
        self.expect("{")
        while self.lines() != "}":
            if not self.accept(";"):
                arms += (self.argument(), self._enclosed("{}"))
        self.at += 1
        return s.ForEach("_", values, s.Block([s.Branches(arms)]))

    def _enclosed(self, pair: str) -> s.Block:
        self.expect(pair[0])
        return self.block(pair[1])

    def _continued(self, parts: list[s.Node], keywords: tuple[str, str]) -> s.Node:
        while True:
            before = self.at
            found = self.lines() and self.take(_CONTINUES)
            if not found or found[1].lower() not in keywords:
                self.at = before
                return s.Branches(parts, is_if="else" in keywords)
            if found[1].lower() == "elseif":
                parts.append(self._enclosed("()"))
            parts.append(self._enclosed("{}"))

    def chain(self) -> s.Node:
        first, rest = self._pipeline(), []
        while (operator := self.text[self.at : self.at + 2]) in ("&&", "||"):
            self.at += 2
            self.lines()
            rest.append((operator, self._pipeline()))
        return s.Chain(first, rest) if rest else first

    def _pipeline(self) -> s.Node:
        if self.starts_expression():
            stage = s.Stage(self.expression(), [])
            if self.blank() and (operator := self.take(_ASSIGN)):
                self.lines()
                self.descend()
                value = self.statement()
                self.depth -= 1
                return s.Assignment(stage.body, operator[0], value)
            while self.blank() and self._redirect(stage):
                pass
        else:
            stage = self._command()
        stages = [stage]
        while self._pipe():
            self.lines()
            stages.append(self._command())
        return s.Pipeline(stages)

    def _pipe(self) -> bool:
        self.blank()
        before = self.at
        if self.lines() == "|" and not self.text.startswith("||", self.at):  # It may start the next line.
            self.at += 1
            return True
        self.at = before
        return False

    def _command(self) -> s.Stage:
        if self.take(_CALL):
            self.blank()
            command = s.Command(self.argument(), [])
        else:
            command = s.Command(self.word(), [])
        stage = s.Stage(command, [])
        while self.blank() not in ("", "\n", ";", "|", "&", ")", "}"):
            if self._redirect(stage):
                continue
            if parameter := self.take(_PARAMETER):
                command.arguments.append(s.Parameter(parameter[1], self._list() if parameter[2] else None))
            else:
                command.arguments.append(self._list())
        return stage

    def _list(self) -> s.Node:
        items = [self._argument()]
        while self.blank() == ",":
            self.at += 1
            self.lines()
            items.append(self._argument())
        return s.Operation([","], items) if len(items) > 1 else items[0]

    def _argument(self) -> s.Node:
        if not self.blank():
            raise self.fault()
        return self.argument()

    def _redirect(self, stage: s.Stage) -> bool:
        found = self.take(_REDIRECT)
        if found and found[1]:
            stage.outputs.append((found[1], self._argument()))
        return bool(found)
