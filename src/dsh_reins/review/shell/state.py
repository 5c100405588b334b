"""What a shell remembers from one command to the next. A `cd` may fail, so there can be several current folders."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.review import paths
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import MAYBE, OPAQUE, SOME, UNKNOWN
from dsh_reins.review.wildcards import has_wildcard

MAX_FOLDERS = 6
MAX_VALUE = 256 << 10


class State(Struct, frozen=True):
    cwds: tuple[str, ...]
    variables: Mapping[str, str] = {}
    exported: frozenset[str] = frozenset()
    arguments: tuple[str, ...] | None = None
    """`$0`, `$1` and so on, where they are known."""
    stack: tuple[tuple[str, ...], ...] = ()
    """The folders that `pushd` left."""
    made: frozenset[str] = frozenset()
    """The folders that this call has surely made."""

    def assign(self, name: str, value: str) -> "State":
        return replace(self, variables={**self.variables, name: value if len(value) <= MAX_VALUE else OPAQUE})

    @property
    def cwd(self) -> str:
        return self.cwds[0] if len(self.cwds) == 1 else OPAQUE


Outcome = tuple[State | None, State | None]
"""The state after a command succeeds, and after it fails. None where that cannot happen."""


def is_number(value: str) -> bool:
    return value.strip().removeprefix("-").replace(SOME, "0").isdigit()


def either(one: State | None, other: State | None) -> State | None:
    return merge(one, other) if one else other


def merge(one: State, other: State | None) -> State:
    """What holds whichever of two ways the shell took."""
    if other is None or one is other:
        return one
    variables = one.variables
    if variables is not other.variables:
        variables = {
            name: _either_value(variables.get(name, UNKNOWN), other.variables.get(name, UNKNOWN))
            for name in (*variables, *other.variables)
        }
    return State(
        _bounded((*one.cwds, *other.cwds)),
        variables,
        one.exported & other.exported,
        one.arguments if one.arguments == other.arguments else None,
        one.stack if one.stack == other.stack else (),
        one.made & other.made,
    )


def not_empty(state: State, name: str, value: str) -> State:
    """The state once a variable with this value has been shown not to be empty."""
    if not value.strip(UNKNOWN + MAYBE):
        return state.assign(name, OPAQUE)
    return state.assign(name, value.replace(MAYBE, "")) if MAYBE in value else state


def with_folders(trace: Trace, state: State, names: Iterable[str], *, parents: bool) -> State:
    """The state after making folders. Only where nothing can stand in the way is a later `cd` sure to work."""
    place, facts, made = trace.place, trace.facts, set(state.made)
    for name in names if len(state.cwds) == 1 else ():
        folder = trace.follow(paths.join(state.cwd, name, place.windows))
        chain = [folder]
        while place.zone(above := paths.parent(chain[-1])) != "outside" and above != chain[-1]:
            chain.append(above)
        is_plain = UNKNOWN not in folder and MAYBE not in name and not has_wildcard(name)
        has_parent = parents or paths.parent(folder) in (state.cwd, *made) or facts.is_folder(paths.parent(folder))
        is_blocked = any(each in trace.new_contents or facts.exists(each) != facts.is_folder(each) for each in chain)
        if is_plain and has_parent and not is_blocked and place.zone(folder) != "outside":
            made.update(chain)
    return replace(state, made=frozenset(made))


def is_settled(trace: Trace, before: State, after: State) -> bool:
    """Whether another round of a loop would go as the last one did. A new variable matters only if it was missed."""
    if after == before:
        return True
    new = after.variables.keys() - before.variables.keys()
    kept = {name: after.variables.get(name, UNKNOWN) for name in before.variables}
    return new.isdisjoint(trace.used_before_set) and replace(after, variables=kept) == before


def _either_value(one: str, other: str) -> str:
    if one == other:
        return one
    if is_number(one) and is_number(other):
        return SOME
    return OPAQUE if one.strip(UNKNOWN + MAYBE) and other.strip(UNKNOWN + MAYBE) else UNKNOWN


def _bounded(cwds: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(cwds))
    return distinct if len(distinct) <= MAX_FOLDERS else (*distinct[: MAX_FOLDERS - 1], UNKNOWN)


def _is_removed(trace: Trace, folder: str) -> bool:
    return any(
        each.kind == "delete" and (UNKNOWN in each.path or paths.may_hold(each.path.partition("/**")[0], folder))
        for each in trace.accesses
    )


def change_folder(trace: Trace, state: State, target: str) -> Outcome:
    place, reached, sure = trace.place, [], True
    for cwd in state.cwds:
        joined = paths.join(cwd, target, place.windows)
        if UNKNOWN in target or MAYBE in target:
            reached.append(UNKNOWN)
            rest = target.replace(UNKNOWN, "")
            if rest == MAYBE:  # With no argument left, `cd` goes home.
                reached.append(place.home)
            elif SOME not in rest:
                reached.append(paths.collapse(paths.join(cwd, rest, place.windows)))
            sure = False
            continue
        # The shell drops `..` before it follows links, unless it is told otherwise.
        folder = trace.follow(paths.collapse(joined))
        reached += (folder, trace.follow(joined)) if ".." in target else (folder,)
        known = paths.inside(cwd, folder) or folder in (place.workspace, place.home, *place.temps[:1])
        sure &= known or ((folder in state.made or trace.facts.is_folder(folder)) and not _is_removed(trace, folder))
    return replace(state, cwds=_bounded(tuple(reached))), None if sure else state
