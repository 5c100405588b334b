"""Judging commands as text. Nothing here runs one."""

from dsh_reins.review.policy.service import assess_recorded

PLACES = {"bash": ("/home/ann/shop", "/home/ann"), "pwsh": ("C:\\Users\\ann\\shop", "C:\\Users\\ann")}


def judge(command, shell="bash", *, cwd=None, **options):
    workspace, home = PLACES[shell]
    return assess_recorded(shell, command, cwd or workspace, workspace, home, **options)


def lines(text):
    """One command for each line; `⏎` stands for a newline inside one."""
    return [line.replace("⏎", "\n") for line in text.strip().splitlines() if line]


def by_rule(text):
    """Lines under `[rule]` headings, as (rule, command) pairs."""
    pairs, rule = [], ""
    for line in lines(text):
        if line.startswith("[") and line.endswith("]") and " " not in line:
            rule = line[1:-1]
        else:
            pairs.append((rule, line))
    return pairs
