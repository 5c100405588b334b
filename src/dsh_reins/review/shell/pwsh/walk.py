"""Following a PowerShell command down every branch, with nothing run."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from dsh_reins.review import environment
from dsh_reins.review.run import Run
from dsh_reins.review.shell import base_reader
from dsh_reins.review.shell.pwsh import cmdlets, items, members
from dsh_reins.review.shell.pwsh import syntax as s
from dsh_reins.review.shell.pwsh.binding import Given, Invocation, Values
from dsh_reins.review.shell.pwsh.parser import parse
from dsh_reins.review.shell.state import MAX_VALUE, Outcome, State, either, is_number, is_settled, merge, not_empty
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, TooLarge, words

_BETWEEN = "\0"
_MAX_VALUES = 64
_CONSTANTS = {"null": "", "true": "True", "false": "False", "?": SOME, "lastexitcode": SOME, "pid": SOME}
_RESERVED = words("home pwd pid host pshome true false psdefaultparametervalues ofs _ psitem executioncontext profile")
_PIECES = re.compile(r"[;&|\n(){}=]+")


def read(run: Run, text: str) -> str:
    """Read text as a new PowerShell process would."""
    variables = {f"env:{name.lower()}": value for name, value in run.env.items()}
    if "/" in run.program:
        variables["psscriptroot"] = run.program.rpartition("/")[0]
    Walk(run.trace, State(run.cwds, variables)).text(text)
    return UNKNOWN


def _tested(condition: s.Node) -> str:
    """The variable that `if ($dir)` or `if (Test-Path $dir)` shows not to be empty."""
    match condition:
        case s.Block([only]) | s.Pipeline([s.Stage(only, [])]) | s.Operation(["-and" | "and"], [only, _]):
            return _tested(only)
        case s.Variable(name):
            return name
        case s.Command(s.Text([str(program)]), [s.Variable(name)] | [s.Parameter(), s.Variable(name)]):
            return name if program.lower() == "test-path" else ""
    return ""


class Walk:
    def __init__(self, trace: Trace, state: State) -> None:
        self.trace, self.state = trace, state
        self._outcome: Outcome | None = None
        """Set by a command whose failure leaves another state than its success does."""
        self._seen: list[State] = []
        """The state after each statement of the branches that we are in, since any of them may be the last."""
        self._blocks_run = False
        self._held: set[str] = set()
        """The files that were read into variables."""

    def text(self, text: str) -> State:
        for tree in base_reader.trees(self.trace, "pwsh", text, parse, _PIECES):
            self.values(tree)
        return self.state

    def _run(self) -> Run:
        return Run(self.trace, self.state.cwds)

    def values(self, node: s.Node) -> Values:
        match node:
            case s.Text(parts):
                return [
                    self._joined([part if isinstance(part, str) else " ".join(self.values(part)) for part in parts])
                ]
            case s.Pipeline(stages):
                flowing = None
                for stage in stages:
                    flowing = self._stage(stage, flowing)
                return flowing or []
            case s.Block(statements):
                printed = []
                for item in statements:
                    printed += self._statement(item)
                    self._seen.append(self.state)
                return printed if len(printed) <= _MAX_VALUES else [UNKNOWN]
            case s.Variable(name):
                return self._lookup(name)
            case s.Operation():
                return self._operation(node)
            case s.Member(s.TypeName(kind), name, arguments):
                return members.static(self._run(), kind, name, [self.values(each) for each in arguments or ()])
            case s.Member(owner, name, arguments):
                owners = self.values(owner)
                for argument in arguments or ():
                    self.values(argument)
                return members.instance(self._run(), owners, name, arguments is not None)
            case s.Assignment(target, operator, value):
                assigned = self.values(value)
                self._held |= self.trace.just_read
                self._assign(target, assigned if operator == "=" else [UNKNOWN])
                return []
        self._control(node)
        return [UNKNOWN]

    def _control(self, node: s.Node) -> None:
        """Walk a node whose value we do not follow."""
        match node:
            case s.Chain(first, rest):
                self._chain(first, rest)
            case s.Branches(parts, repeats, is_if):
                self._maybe(partial(self._branches, parts, _tested(parts[0]) if is_if else ""), repeats)
            case s.ForEach(name, values, body):
                self.for_each(name, self.values(values), body)
            case s.ScriptBlock(body):
                if not self._blocks_run:  # Kept as a value, it could be run anywhere later.
                    self.trace.flag("not-understood", "{ }")
                self._maybe(lambda: self.values(body), True)
            case s.TypeName(kind):
                members.cast(self._run(), kind)

    def _statement(self, node: s.Node) -> Values:
        return self.trace.statement(lambda: self.values(node), self._held)

    def _joined(self, pieces: list[str]) -> str:
        if sum(map(len, pieces)) - max(map(len, pieces), default=0) > MAX_VALUE:
            raise TooLarge
        return pieces[0] if len(pieces) == 1 else "".join(UNKNOWN if MAYBE in piece else piece for piece in pieces)

    def _maybe(self, walk: Callable[[], object], repeats: bool = False) -> None:
        """Walk something that may not run, or stop part way. If it `repeats`, go on until nothing new shows."""
        while True:
            self.trace.spend()
            before, outer, self._seen = self.state, self._seen, []
            self.trace.branching += 1
            walk()
            self.trace.branching -= 1
            after = merge(before, self.state)
            for state in self._seen:
                after = merge(after, state)
            self.state, self._seen = after, outer
            if not repeats or is_settled(self.trace, before, after):
                return

    def _branches(self, parts: list[s.Node], tested: str) -> None:
        for index, part in enumerate(parts):
            self._maybe(partial(self._branch, part, tested if index == 1 else ""))

    def _branch(self, part: s.Node, tested: str) -> None:
        if tested:
            self.state = not_empty(self.state, tested, _BETWEEN.join(self._lookup(tested)))
        self.values(part)

    def for_each(self, name: str, values: Values, body: s.Block) -> Values:
        printed: Values = []
        outer = self.state.variables.get(name, UNKNOWN)

        def once(value: str) -> None:
            self.state = self.state.assign(name, value)
            printed.extend(self.values(body))
            self.state = self.state.assign(name, outer if name == "_" else UNKNOWN)

        if name in _RESERVED - {"_"} or ":" in name:
            self.trace.flag("not-understood", f"${name}")
        for value in dict.fromkeys(values or [UNKNOWN]):
            # Inside the body, the item is there.
            self._maybe(partial(once, value.replace(MAYBE, "")), True)
        return [MAYBE + value for value in dict.fromkeys(printed)]

    def _chain(self, first: s.Node, rest: list[tuple[str, s.Node]]) -> None:
        passed, failed = self._attempt(first)
        for operator, node in rest:
            self.state = (passed if operator == "&&" else failed) or self.state
            self.trace.branching += 1
            good, bad = self._attempt(node)
            self.trace.branching -= 1
            passed, failed = (good, either(bad, failed)) if operator == "&&" else (either(passed, good), bad)
        self.state, self._outcome = either(passed, failed) or self.state, None

    def _attempt(self, node: s.Node) -> Outcome:
        self.values(node)
        lone = isinstance(node, s.Pipeline) and len(node.stages) == 1 and isinstance(node.stages[0].body, s.Command)
        return self._outcome if lone and self._outcome else (self.state, self.state)

    def _lookup(self, name: str) -> Values:
        if name.startswith(("script:", "global:", "local:", "private:")):
            name = name.partition(":")[2]
        name = "_" if name == "psitem" else name
        if name in self.state.variables:
            return self.state.variables[name].split(_BETWEEN)
        self.trace.used_before_set.add(name)
        if name.startswith("env:"):
            return [environment.inherited(self.trace, name[4:].upper())]
        if ":" in name:  # `${C:\file}` reads that file.
            self.trace.flag("not-understood", f"${name}")
        return [{"home": self.trace.place.home, "pwd": self.state.cwd}.get(name, _CONSTANTS.get(name, UNKNOWN))]

    def _assign(self, target: s.Node, values: Values) -> None:
        match target:
            case s.Variable("null") | s.Member(s.TypeName("console"), "outputencoding" | "inputencoding", None):
                pass
            case s.Variable(name) if name.startswith("env:"):
                environment.assigned(self._run(), name[4:].upper(), " ".join(values), exported=True)
                self.state = self.state.assign(name, " ".join(values))
            case s.Variable(name) if name not in _RESERVED and ":" not in name:
                self.state = self.state.assign(name, _BETWEEN.join(values))
            case s.Operation(["cast"], [s.TypeName(kind), s.Variable() as variable]):
                members.cast(self._run(), kind)
                self._assign(variable, [UNKNOWN])
            case s.Member(s.Variable(name), "[", [index]) if name in self.state.variables:
                self.values(index)
                same = self.state.variables[name]  # Another variable may hold the very same array.
                changed = {key: UNKNOWN if value == same else value for key, value in self.state.variables.items()}
                self.state = replace(self.state, variables=changed)
            case _:
                # Assigning `$home` fails, and the next statement runs with the real one.
                self.trace.flag("not-understood", f"${target.name} =" if isinstance(target, s.Variable) else "=")
                self.values(target)
                self.state = replace(self.state, variables=dict.fromkeys(self.state.variables, UNKNOWN))

    def _operation(self, node: s.Operation) -> Values:
        operands = [self.values(operand) for operand in node.operands]
        kinds = set(node.operators)
        if kinds == {","}:
            return [value for values in operands for value in values]
        if kinds & {"unary++", "unary--"}:
            for operand in node.operands:
                self._assign(operand, [SOME])
        if operands and all(len(values) == 1 for values in operands):
            if all(is_number(values[0]) for values in operands) and kinds <= {"+", "-", "*", "..", "%"}:
                return [SOME]
            if kinds == {"+"}:
                return [self._joined([values[0] for values in operands])]
        return [UNKNOWN]

    def _stage(self, stage: s.Stage, piped: Values | None) -> Values:
        before = self._run()
        printed = self._command(stage.body, piped) if isinstance(stage.body, s.Command) else self.values(stage.body)
        for operator, file in stage.outputs:
            outcome, diverts = self._outcome, operator[0] in ">1*"
            for target in self.values(file):
                if target:
                    content = "\n".join(printed) if diverts else UNKNOWN
                    before.output(items.path(before, target), content, append=operator.endswith(">>"))
            printed, self._outcome = [] if diverts else printed, outcome
        return printed

    def _command(self, node: s.Command, piped: Values | None) -> Values:
        self.trace.spend()
        if isinstance(node.name, s.ScriptBlock):  # What it assigns may stay inside it.
            self._maybe(partial(self.values, node.name.body))
            self.trace.flag("not-understood", "& { }")
            return [UNKNOWN]
        program = " ".join(self.values(node.name))
        name = cmdlets.canonical(program, windows=self.trace.place.windows)
        given: list[Given] = []
        if jump := re.fullmatch(r"cd(\.\.|\\|~)|([a-z]:)", name):
            name, given = "set-location", [Given("", [jump[1] or jump[2]])]
        printed: Values = []
        outer, self._blocks_run = self._blocks_run, False
        for argument in node.arguments:
            parameter, value = (argument.name, argument.value) if isinstance(argument, s.Parameter) else ("", argument)
            if isinstance(value, s.ScriptBlock) and name in cmdlets.RUN_BLOCKS:
                printed += self.for_each("_", piped or [], value.body)
                continue
            self._blocks_run = name in cmdlets.RUN_BLOCKS and isinstance(value, s.Operation)
            given.append(Given(parameter, None if value is None else self.values(value)))
            self._blocks_run = False
        self._blocks_run = outer
        env = {key[4:].upper(): value for key, value in self.state.variables.items() if key.startswith("env:")}
        stdin = None if piped is None else "\n".join(piped)
        call = Invocation(Run(self.trace, self.state.cwds, (program,), stdin, env), given, piped, self.state, printed)
        printed = cmdlets.invoke(call, name)
        self._outcome = call.outcome
        self.state = (either(*call.outcome) if call.outcome else None) or call.state
        if call.evaluates is not None:
            with self.trace.nested():
                self.text(call.evaluates)
        return printed
