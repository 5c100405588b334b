"""What a test such as `[ -n "$DIR" ]` proves: that a variable is not empty, on one of its two ways out."""

import re
from collections.abc import Callable, Sequence

from dsh_reins.review.shell.bash.expand import Expander
from dsh_reins.review.shell.bash.syntax import Case, Literal, Node, Variable, Word
from dsh_reins.review.shell.state import Outcome, State, not_empty
from dsh_reins.review.values import words

_FAIL_ON_EMPTY = words("-n -d -e -f -s -r -w -x -L -h")

_PLAIN_WORD = re.compile(r"[\w:.-]+", re.ASCII)


def after_test(given: Sequence[Word], state: State, value_of: Callable[[Word], str], *, splits: bool) -> Outcome:
    """`splits`: as in `[ … ]`, an empty variable with no quotes is no word at all, and then proves nothing."""
    clauses: list[list[Word]] = [[]]
    joiners = set()
    for word in given:
        if word in ("&&", "||", "-a", "-o"):
            joiners.add(word in ("&&", "-a"))
            clauses.append([])
        else:
            clauses[-1].append(word)
    passed = failed = state
    for clause in clauses if "(" not in given else ():
        is_negated = clause[:1] == ["!"]
        tested, when_true = _tested(clause[is_negated:])
        if tested and (variable := _variable(tested)) and (variable.quoted or not splits):
            if when_true != is_negated and False not in joiners:
                passed = not_empty(passed, variable.name, value_of(tested))
            elif when_true == is_negated and True not in joiners:
                failed = not_empty(failed, variable.name, value_of(tested))
    return passed, failed


def _tested(clause: list[Word]) -> tuple[Word | None, bool]:
    """The word that is tested, and the result that proves it not empty."""
    match clause:
        case [word]:
            return word, True
        case [str(operator), word] if operator == "-z" or operator in _FAIL_ON_EMPTY:
            return word, operator != "-z"
        case [word, "=" | "==" | "!=" as operator, other] if not _parts(other):
            return word, operator == "!="
    return None, False


def _parts(word: Word) -> list[object]:
    return [part for part in word if not (isinstance(part, Literal) and not part.text)]


def _variable(word: Word) -> Variable | None:
    match _parts(word):
        case [Variable(name, _, "" | ":-" | "-", operand) as variable] if name.isidentifier() and not _parts(operand):
            return variable
    return None


def possible_arms(case: Case, expander: Expander) -> list[Node]:
    """Those that may run. `./dev.sh test` does not reach the arm for `deploy`."""
    subject = expander.text(case.subject)
    patterns = [[expander.text(pattern) for pattern in arm.patterns] for arm in case.arms]
    if not _PLAIN_WORD.fullmatch(subject) or any(arm.falls_through for arm in case.arms):
        return [arm.body for arm in case.arms]
    possible = []
    for arm, texts in zip(case.arms, patterns, strict=True):
        # Letter case does not count under `nocasematch`.
        if any(not _PLAIN_WORD.fullmatch(text) or text.lower() == subject.lower() for text in texts):
            possible.append(arm.body)
        if subject in texts:
            break
    return possible
