"""Windows programs whose options start with a slash."""

import re

from dsh_reins.review.programs import files
from dsh_reins.review.run import Run

_SWITCHES = re.compile(r"(?:/{1,2}[a-zA-Z?][\w:+.=-]*)+")


def split_switches(run: Run) -> tuple[set[str], list[str]]:
    """A run's switches, in lower case and without values, and its operands."""
    switches, operands = set(), []
    for arg in run.args:
        if _SWITCHES.fullmatch(arg) and (arg.count("/") < 2 or all(len(each) < 4 for each in arg.split("/"))):
            switches |= {each.partition(":")[0] for each in arg.lower().split("/") if each}
        else:
            operands.append(arg)
    return switches, operands


def where(run: Run) -> None:
    switches, operands = split_switches(run)
    if switches <= {"r", "q", "f", "t"} and not any(each[:1] == "-" and each.lower() != "-r" for each in operands):
        run.understood()
    if "r" in switches or "-r" in map(str.lower, operands):
        run.search(next((each for each in operands if each.lower() != "-r"), "."), content=False)


def findstr(run: Run) -> None:
    literal = any(arg.lower().startswith("/c:") for arg in run.args)
    run.args = tuple(arg for arg in run.args if not arg.lower().startswith("/c:"))
    switches, operands = split_switches(run)
    if not switches.isdisjoint(("f", "g", "d")) or any(each.startswith("-") for each in operands):
        run.flag("not-understood")
    run.understood()
    for operand in operands if literal else operands[1:]:
        run.read(operand)
        if any("s" in each for each in switches):
            run.search(folder_of(operand), content=True)


def folder_of(pattern: str) -> str:
    """With `/s`, the last name is looked for at every depth below the folder before it."""
    folder, slash, name = pattern.replace("\\", "/").rpartition("/")
    return pattern if "." not in name.strip(".") and "*" not in name else folder + slash or "."


def robocopy(run: Run) -> None:
    switches, operands = split_switches(run)
    run.flag("not-understood")
    if len(operands) > 1:
        files.place(run, operands[:1], operands[1], "copy", tree=True)
        if not switches.isdisjoint(("mir", "purge")):
            run.delete(operands[1], tree=True)
        if not switches.isdisjoint(("mov", "move")):
            run.delete(operands[0], tree=True)


def permissions(run: Run) -> None:
    switches, operands = split_switches(run)
    run.flag("system")
    changes = run.name != "icacls" or switches - {"t", "c", "q"}
    for operand in [each for each in operands if each[:1] not in "+-"][: 1 if changes else 0]:
        run.access("write", operand, not switches.isdisjoint(("t", "r", "s")), "permissions")


def local_report(run: Run) -> None:
    switches = {arg.lstrip("/-").lower() for arg in run.args if arg.startswith(("/", "-"))}
    if "s" in switches:  # It logs in to another computer.
        run.flag("remote")
    elif switches <= {"fi", "fo", "nh", "v", "m", "svc", "apps"}:
        run.understood()
