"""Following a bash command as bash would, down every branch, with nothing run."""

import re

from msgspec.structs import replace

from dsh_reins.review import environment
from dsh_reins.review.programs import scripts
from dsh_reins.review.run import Run
from dsh_reins.review.shell import base_reader
from dsh_reins.review.shell.bash import syntax as s
from dsh_reins.review.shell.bash.builtins import BUILTINS
from dsh_reins.review.shell.bash.conditions import after_test, possible_arms
from dsh_reins.review.shell.bash.expand import Expander
from dsh_reins.review.shell.bash.parser import parse
from dsh_reins.review.shell.bash.redirects import open_redirects
from dsh_reins.review.shell.state import Outcome, State, either, is_settled, merge, with_folders
from dsh_reins.review.trace import MAX_COMMANDS, Trace
from dsh_reins.review.values import MAYBE, UNKNOWN, shown, words
from dsh_reins.review.wildcards import has_wildcard

_MAX_UNROLLED = 64
_COMPARISONS = words("-eq -ne -lt -le -gt -ge")
_DECLARES = words("export declare typeset local readonly")
_OWN = words("exit return break continue eval source . trap") | BUILTINS.keys()
_PIECES = re.compile(r"[;&|\n()`]+|(?<!\S)(?:[{}!]|then|do|else|elif|if|while|until)(?!\S)")


def read(run: Run, text: str) -> str:
    """Read text as a new bash process would, and give what it prints."""
    arguments = (run.program, *run.args) if run.program else None
    walk = Walk(run.trace, run.stdin)
    walk.text(text, State(run.cwds, run.env, frozenset(run.env), arguments))
    return walk.printed


class Walk:
    def __init__(self, trace: Trace, stdin: str | None = None) -> None:
        self.trace = trace
        self.stdin = stdin
        self.printed = ""
        self._functions: dict[str, s.Node] = {}
        self._calling: list[str] = []
        self._loops = 0
        self._jumps: list[State] = []
        """The states at each `break`, `continue` and `return` so far."""

    def text(self, text: str, state: State) -> State:
        for tree in base_reader.trees(self.trace, "sh", text, parse, _PIECES):
            state = self._after(tree, state)
        return state

    def _after(self, node: s.Node, state: State) -> State:
        return either(*self._node(node, state)) or state

    def _apart(self, node: s.Node, state: State, stdin: str | None) -> str:
        """Walk a node in a process of its own, and give what it prints."""
        outer = self.stdin, self.printed
        self.stdin, self.printed = stdin, ""
        self._node(node, state)
        printed = self.printed
        self.stdin, self.printed = outer
        return printed

    def _capture(self, node: s.Node, state: State) -> str:
        return self._apart(node, state, None if self.stdin is None else UNKNOWN)

    def _print(self, text: str) -> None:
        self.printed = text if not self.printed else UNKNOWN if text else self.printed

    def _node(self, node: s.Node, state: State) -> Outcome:
        if isinstance(node, s.Simple):
            return self._simple(node, state)
        if isinstance(node, s.Pipeline):
            if len(node.stages) == 1:
                passed, failed = self._node(node.stages[0], state)
                return (failed, passed) if node.negated else (passed, failed)
            flowing = self.stdin
            for stage in node.stages:
                flowing = self._apart(stage, state, flowing)
            self._print(flowing or "")
            return state, state
        if isinstance(node, s.Block):
            outcome: Outcome = state, state
            for item in node.items:
                state = either(*outcome) or state
                outcome = self._statement(item, state)
            return outcome
        if isinstance(node, s.Chain):
            return self._chain(node, state)
        self.trace.branching += 1
        outcome = self._compound(node, state)
        self.trace.branching -= 1
        return outcome

    def _statement(self, node: s.Node, state: State) -> Outcome:
        return self.trace.statement(lambda: self._node(node, state))

    def _chain(self, node: s.Chain, state: State) -> Outcome:
        passed, failed = self._node(node.first, state)
        for operator, command in node.rest:
            before, start = self.printed, passed if operator == "&&" else failed
            may_skip = (failed if operator == "&&" else passed) is not None
            self.trace.branching += may_skip
            good, bad = self._statement(command, start or passed or failed or state)
            self.trace.branching -= may_skip
            if self.printed != before and (operator == "||" or failed):
                self.printed = UNKNOWN
            if start:
                passed, failed = (good, either(bad, failed)) if operator == "&&" else (either(passed, good), bad)
        return passed, failed

    def _compound(self, node: s.Node, state: State) -> Outcome:
        expander = Expander(self.trace, state, self._capture)
        before = self.printed
        match node:
            case s.Subshell(body):
                self._print(self._apart(body, state, self.stdin))
                return state, state
            case s.Redirected(body, redirects):
                stdin, outputs = open_redirects(Run(self.trace, state.cwds), redirects, expander, self.stdin)
                outer, self.stdin, self.printed = self.stdin, stdin, ""
                passed, failed = self._node(body, expander.state)
                self.stdin, printed, self.printed = outer, self.printed, before
                self._print(outputs(printed))
                return passed, merge(state, failed)  # A redirect that fails skips the body.
            case s.If(condition, then, otherwise):
                passed, failed = self._node(condition, state)
                other = either(*self._node(otherwise, failed or state)) if otherwise else failed
                state = either(either(*self._node(then, passed or state)), other) or state
            case s.While(condition, body):
                state = self._repeat(s.If(condition, body, None), state)
            case s.For():
                state = self._for(node, expander)
            case s.Case():
                arms = possible_arms(node, expander)
                state = expander.state
                for arm in arms:
                    state = merge(state, either(*self._node(arm, state)))
            case s.Test(operands):
                return self._test(operands, expander)
            case s.Function(name, body):
                self._functions[name] = body
                if not self.trace.source.path:  # It could stand in for any program, in this call or a later one.
                    self.trace.flag("not-understood", f"{name}()")
        if self.printed != before:
            self.printed = UNKNOWN
        return state, state

    def _test(self, operands: list[s.Word], expander: Expander) -> Outcome:
        values = [expander.text(operand) for operand in operands]
        for index, value in enumerate(values):
            if value in _COMPARISONS or value == "-v":
                expander.arithmetic(" ".join(values[max(index - 1, 0) : index] + values[index + 1 : index + 2]))
        return after_test(operands, expander.state, expander.text, splits=False)

    def _loop(self, body: s.Node, state: State) -> State:
        self._loops += 1
        state = self._round(body, state)
        self._loops -= 1
        return state

    def _round(self, body: s.Node, state: State) -> State:
        mark = len(self._jumps)
        state = self._after(body, state)
        for jump in self._jumps[mark:]:
            state = merge(state, jump)
        return state

    def _repeat(self, body: s.Node, state: State, name: str = "", value: str = "") -> State:
        """Walk a loop's body until more rounds would show nothing new."""
        while True:
            self.trace.spend()
            start = state.assign(name, value) if name else state
            after = merge(start, self._loop(body, start))
            if is_settled(self.trace, start, after.assign(name, value) if name else after):
                return after
            state = after

    def _for(self, node: s.For, expander: Expander) -> State:
        given = expander.arguments(node.values)
        values = list(dict.fromkeys(given))
        before = state = expander.state
        environment.assigned(Run(self.trace, state.cwds), node.name, UNKNOWN, exported=False)
        if len(values) > _MAX_UNROLLED or self.trace.work > MAX_COMMANDS // 4:
            values = [UNKNOWN]
        for value in values or [UNKNOWN]:
            if len(values) == len(given) and value.isascii() and not has_wildcard(value):  # It makes one round.
                self.trace.spend()
                start = state.assign(node.name, value)
                state = merge(start, self._loop(node.body, start))
            else:
                state = self._repeat(node.body, state, node.name, value.replace(MAYBE, ""))
        return merge(state, before)

    def _simple(self, node: s.Simple, state: State) -> Outcome:
        trace = self.trace
        trace.spend()
        expander = Expander(trace, state, self._capture)
        if node.words and isinstance(node.words[0], str) and node.words[0] in _DECLARES:
            given = [expander.text(word) for word in node.words]
        else:
            given = expander.arguments(node.words)
        run = Run(trace, state.cwds, given or ("",), self.stdin)
        outputs = None
        if node.redirects:
            run.stdin, outputs = open_redirects(run, node.redirects, expander, self.stdin)
        if node.assignments or state.exported:
            run.env = self._assign(node, run, expander, bool(given))
        state = expander.state
        while given[:1] in (["builtin"], ["command"]) and given[1:2] and given[1] in _OWN:
            given = given[1:]
            run.program, run.args = given[0], tuple(given[1:])
        outcome: Outcome = state, state
        printed = ""
        if run.program in self._functions:
            outcome, printed = self._call(run, state), UNKNOWN
        elif run.program in _OWN:
            run.argv = tuple(map(shown, given))
            trace.commands.append(run.argv)
            run.effect("run", run.program)
            outcome = self._own(run, state)
            if node.redirects or node.assignments:
                outcome = outcome[0], merge(state, outcome[1])
        elif given:
            printed = trace.launch(run)
            outcome = self._learned(node, run, expander)
        self._print(outputs(printed) if outputs else printed)
        return outcome

    def _learned(self, node: s.Simple, run: Run, expander: Expander) -> Outcome:
        """What a program's success or failure tells us."""
        state = expander.state
        if run.program in ("[", "test") and not (node.redirects or node.assignments):
            return after_test(node.words[1 : -1 if run.program == "[" else None], state, expander.text, splits=True)
        if run.program == "mkdir" and set(flags := [arg for arg in run.args if arg[:1] == "-"]) <= {"-p", "-pv"}:
            state = with_folders(self.trace, state, [arg for arg in run.args if arg[:1] != "-"], parents=bool(flags))
        return state, state

    def _assign(self, node: s.Simple, run: Run, expander: Expander, for_one_command: bool) -> dict[str, str]:
        """Carry out a command's assignments, and give the environment that it runs in."""
        state = expander.state
        env = {name: state.variables[name] for name in state.exported if name in state.variables}
        for assignment in node.assignments:
            name, values = assignment.name, [expander.text(value) for value in assignment.values]
            env[name] = value = values[0] if assignment.plain else UNKNOWN
            if not (name == "IFS" and run.program == "read"):
                environment.assigned(run, name, value, exported=for_one_command or name in state.exported)
            expander.state = expander.state.assign(name, value)
        if for_one_command:
            expander.state = merge(state, expander.state) if run.program in (*_OWN, *self._functions) else state
        return env

    def _call(self, run: Run, state: State) -> Outcome:
        if run.program in self._calling:
            self.trace.flag("not-understood", f"{run.program}()")
            return state, state
        if run.program in ("rm", "find", "rg", "grep", "cd"):  # Its definition may sit in a branch that is not taken.
            self.trace.launch(run)
        self._calling.append(run.program)
        self.trace.branching += 1
        with self.trace.nested():
            arguments = ((state.arguments or ("sh",))[0], *run.args)
            after = self._round(self._functions[run.program], replace(state, arguments=arguments))
        self._calling.pop()
        self.trace.branching -= 1
        # We do not track which variables were local to it.
        after = replace(merge(after, replace(state, cwds=after.cwds)), arguments=state.arguments)
        return after, after

    def _own(self, run: Run, state: State) -> Outcome:
        match run.program:
            case "exit" if len(run.args) < 2:
                return None, None
            case "exit" | "return" | "break" | "continue":
                self._jumps.append(state)
                # Outside a function or a loop it is only an error, and the next command runs.
                in_loop = self._loops and not self._calling and run.program in ("break", "continue")
                if not run.args[1:] and (in_loop or (self._calling and run.program == "return")):
                    return None, None
            case "eval":
                with self.trace.nested():
                    state = self.text(" ".join(run.args), state)
            case "trap":
                if len(run.args) > 1 and run.args[0] != "-":
                    # It runs later, and by then the folder and the variables may be others.
                    if run.args[1:] != ("EXIT",) or not self.trace.source.path:
                        run.flag("not-understood")
                    with self.trace.nested():
                        self.text(run.args[run.args[0] == "--"], state)
            case "source" | ".":
                states = [state]
                scripts.source(run, lambda text: states.append(self.text(text, state)))
                state = states[-1]
            case name:
                return BUILTINS[name](run, state)
        return state, state
