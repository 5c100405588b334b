"""Random sequences of real damage, taken back in random ways, give back the tree byte for byte."""

import os
import random
import shlex
import stat

import pytest

from dsh_reins.checkpoints import folder, watch
from tests.checkpoints.support import shell, tree

SEEDS = int(os.environ.get("REINS_SEEDS", "8"))
NAMES = ("a", "b.txt", "d", "d/e", "d/e/f.py", "d/g", "out", "out/only.csv", "报告 1.md", "-x", "new\nline", "\udcff")
START = r"""
mkdir -p d/e out empty nested; echo one > a; echo two > b.txt; echo 'print(1)' > d/e/f.py; chmod 755 d/e/f.py
printf 'x,y\r\n' > out/only.csv; echo 报告 > '报告 1.md'; ln -s a link; ln -s /nowhere dangling; ln b.txt twin
head -c 2500000 /dev/urandom > big; echo out > .gitignore; echo SECRET > .env; chmod 600 .env
git init -q .; git add a b.txt d; git commit -qm first; git branch unpushed; echo more >> a; git stash -q
cd nested; git init -q .; echo n > n; git add n; git commit -qm nested
"""
DAMAGE = (
    "rm -rf {0}",
    "echo {n} > {0}",
    "echo {n} >> {0}",
    ": > {0}",
    "mv -f {0} {1}",
    "cp -a {0} {1}",
    "rm -rf {0}; mkdir -p {0}/sub; echo {n} > {0}/sub/file",
    "rm -rf {0}; echo {n} > {0}",
    "rm -rf {0}; ln -s {1} {0}",
    "rm -rf {0}; ln -s ../outside {0}",
    "rm -rf {0}; mkfifo {0}; rm {0}",
    "ln {0} {1}; echo {n} >> {1}",
    "mkdir -p {0}",
    "chmod 700 {0}",
    "chmod -R a-w {0}",
    "chmod -R u+w .",
    "sed -n -i s/x/y/ {0}",
    "touch -r {0} ../stamp; printf {n} | dd of={0} conv=notrunc; touch -r ../stamp {0}",
    "printf {n} | dd of=big bs=1 seek=1500000 conv=notrunc",
    'for f in *.txt *.md; do mv -f -- "$f" {0}; done',
    "mv {0} ../away; mv ../away {1}; rm -rf ../away",
    "git add -A; git commit -qm {n}",
    "git reset -q --hard; git clean -qfdx",
    "git stash drop; git branch -D unpushed; git reflog expire --expire=now --all; git gc -q --prune=now",
    "rm -rf .git",
    "rm -rf nested/.git/objects",
    "find . -mindepth 1 -delete",
    'here=$PWD; cd ..; rm -rf "$here"; mkdir "$here"',
)


def damage(seeded):
    one, other = (shlex.quote(f"./{seeded.choice(NAMES)}") for _ in range(2))
    return "set +e; " + seeded.choice(DAMAGE).format(one, other, n=seeded.randrange(10)) + "; true"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_damage_is_taken_back_byte_for_byte(agents, root, seed, monkeypatch):
    seeded = random.Random(seed)
    if seed % 4 == 3:  # As on macOS and Windows.
        monkeypatch.setattr(folder, "watch", lambda root: watch.Blind())
    shell(root, START + "\ncd ../..; mkdir outside; git init -q .")  # Git must find no repository further up.
    agent, turns, calls = agents(), [tree(root)], []
    for _ in range(3):
        with agent.turn():
            for _ in range(seeded.randint(1, 4)):
                before = tree(root)
                agent.call(damage(seeded))
                calls.append((agent.last.call_id, before))
        turns.append(tree(root))
        if seeded.random() < 0.3:  # A restart.
            number, agent = agent.number, agents()
            agent.number = number
    outside = tree(root.parent / "outside")

    if turns[0] != turns[-1]:
        agent.undo("all")
        assert tree(root) == turns[0]
        agent.undo("undo")
        assert tree(root) == turns[-1]
    if seed % 2:
        for number in (3, 2, 1):
            agent.undo("turn", turn=number)
            assert tree(root) == turns[number - 1]
    else:
        for call, before in reversed(calls):
            agent.undo("call", call=call)
            assert tree(root) == before
    assert tree(root.parent / "outside") == outside
    assert "unpushed" in shell(root, "git fsck --full; git branch; git stash show")
    assert stat.S_IMODE((root / ".env").stat().st_mode) == 0o600
