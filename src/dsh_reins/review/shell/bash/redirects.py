"""What a command's redirects read and write."""

from collections.abc import Callable

from dsh_reins.review.run import Run
from dsh_reins.review.shell.bash.expand import Expander
from dsh_reins.review.shell.bash.syntax import Redirect
from dsh_reins.review.values import UNKNOWN


def open_redirects(
    run: Run, redirects: list[Redirect], expander: Expander, stdin: str | None
) -> tuple[str | None, Callable[[str], str]]:
    """Gives the command's input, and a function that takes what it prints and gives what still reaches its caller."""
    files: list[tuple[str, bool, bool]] = []
    diverted = False
    for redirect in redirects:
        operator, descriptor = redirect.operator, redirect.descriptor
        if operator.startswith("<<"):
            text = expander.text(redirect.target)
            stdin = text if descriptor in ("", "0") else stdin
            continue
        for target in expander.arguments([redirect.target]):
            is_output = operator[0] != "<" and descriptor in ("", "1")
            diverted |= is_output
            if operator in (">&", "<&") and (target.isdigit() or target == "-"):
                stdin = UNKNOWN if operator == "<&" else stdin
            elif operator in ("<", "<&"):
                run.read(target)
                if descriptor in ("", "0"):
                    stdin = None if target == "/dev/null" else run.content(target)
            else:
                files.append((target, is_output, operator.endswith(">>")))
                stdin = UNKNOWN if operator == "<>" else stdin

    def close(printed: str) -> str:
        # After `exec > file`, or with two streams in play, we cannot say what lands in a file.
        plain = run.program != "exec" and len(files) == 1
        for target, is_output, append in files:
            run.output(target, printed if is_output and plain else UNKNOWN, append=append)
        return UNKNOWN if diverted and not files else "" if diverted else printed

    return stdin, close
