"""What a test such as `[ -n "$DIR" ]` proves: that a variable is not empty, on one of its two ways out."""

from collections.abc import Callable, Sequence

from dsh_reins.review.shell.bash.syntax import Literal, Variable, Word
from dsh_reins.review.shell.state import Outcome, State, not_empty
from dsh_reins.review.values import words

_FAIL_ON_EMPTY = words("-n -d -e -f -s -r -w -x -L -h")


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
