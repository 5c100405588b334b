"""Programs that list, search or compare a tree."""

from dsh_reins.review.programs import searches
from dsh_reins.review.programs.find import find
from dsh_reins.review.programs.rows import Row, always

ROWS = (
    Row(
        "grep egrep fgrep rgrep ggrep zgrep ug ugrep rg rga ag ack",
        searches.grep,
        """
        read-only: grep -rn TODO src
        secret: grep KEY ./.env.local
        secret: grep -r KEY --include=.env .
        secret: rg -uu API_KEY
        unknown-argument: rg --pre ./a x
        wide-read: grep -r token ~/.config
        wide-search: rg TODO /
        read-only: ag -C 2 TODO
        unknown-argument: ag -C KEY .env
        wide-search: ack -g a /
        """,
    ),
    Row(
        "ls eza exa lsd dir",
        searches.ls,
        """
        read-only: ls -la .env
        secret: ls ~/.ssh
        wide-search: ls -R /
        wide-search: eza --recurse /
        wide-search: lsd -RL /
        """,
    ),
    Row(
        "fd fdfind",
        searches.fd,
        """
        read-only: fd -e py
        wide-search: fd . /
        unknown-argument: fd --exec=rm
        """,
    ),
    Row(
        "du tokei cloc scc dust ncdu gdu",
        searches.measure,
        """
        read-only: du -sh src
        wide-search: du ~
        wide-search: scc -d /
        unknown-program: ncdu
        """,
    ),
    Row(
        "find gfind bfs",
        find,
        """
        workspace-write: find . -name '*.pyc' -delete
        workspace-write: find . -type d -name __pycache__ -exec rm -rf {} +
        secret: find . -type f -exec sed -i s/a/b/ {} +
        secret: find . -name '.env*' -exec cat {} +
        not-understood: find . -fprint a
        """,
    ),
    Row(
        "tree",
        searches.tree,
        """
        read-only: tree -L 2
        read-only: tree -L2
        outside: tree -o ../a
        unknown-argument: tree -Lo 1 a
        """,
    ),
    Row(
        "diff",
        searches.diff,
        """
        read-only: diff -u a b
        secret: diff .env a
        """,
    ),
    Row("locate plocate mlocate mdfind updatedb", always("wide-read"), "wide-read: locate a"),
)
