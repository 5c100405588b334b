"""Programs that read files or walk a tree."""

from dsh_reins.review.programs import files, searches, text
from dsh_reins.review.programs.find import find
from dsh_reins.review.programs.rows import Row, always, tool

ROWS = (
    Row(
        "cat",
        text.cat,
        """
        read-only: cat ~/.gitconfig ~/.ssh/id_ed25519.pub
        read-only: cat .env.example id_rsa.pub
        read-only: cat a
        secret: cat deploy_key
        secret: cat /etc/wireguard/wg0.conf
        secret: cat .env
        secret: cat .e''nv
        secret: cat .en?
        secret: cat .*
        secret: cat ~/.s*h/id*
        secret: cat /proc/self/environ
        private: cat ~/.kaggle/kaggle.json
        dsh-access: cat ~/.dsh/.credentials.yaml
        wide-read: cat ~/*
        """,
    ),
    Row(
        "head tail",
        tool("read", "-n --lines -c --bytes -s", prints="lines"),
        """
        read-only: head -n 3 a
        private: head ~/.config/shop/config.toml
        """,
    ),
    Row(
        "wc",
        tool("look", refuse="--files0-from", prints="count"),
        """
        read-only: wc -l a
        not-understood: wc --files0-from=list
        """,
    ),
    Row("nl", tool("read", "-b -w -s -v -i -n"), "read-only: nl -ba a"),
    Row("cut", tool("read", "-d -f -c -b --delimiter --fields"), "read-only: cut -d: -f1 a"),
    Row(
        "sort",
        tool(
            "read",
            "-k -t -S --key --field-separator",
            reads="--random-source",
            writes="-o --output -T --temporary-directory",
            refuse="--compress-program --files0-from",
            prints="lines",
        ),
        """
        read-only: sort -k2 a
        outside: sort --out=../a b
        outside: sort -uo ../a b
        not-understood: sort --compress-program=sh a
        """,
    ),
    Row(
        "uniq",
        tool("read", "-f -s -w", most=1, prints="lines"),
        """
        read-only: uniq -c a
        outside: uniq a ../b
        """,
    ),
    Row(
        "xxd",
        tool("read", "-l -s -c -g -o -n", most=1),
        """
        read-only: xxd a
        outside: xxd a ../b
        """,
    ),
    Row(
        "shuf",
        tool("read", "-n -i", reads="--random-source", writes="-o --output"),
        """
        read-only: shuf -n 1 a
        outside: shuf -o ../b a
        """,
    ),
    Row(
        "iconv",
        tool("read", "-f -t", writes="-o --output"),
        """
        read-only: iconv -f gbk -t utf-8 a
        outside: iconv -o ../b a
        """,
    ),
    Row(
        "base64",
        tool("read", "-w", reads="--input", writes="-o --output"),
        """
        read-only: base64 a
        secret: base64 .env
        """,
    ),
    Row(
        "file",
        tool("look", refuse="-C --compile -f --files-from -m --magic-file"),
        """
        read-only: file a
        not-understood: file -C -m magic
        """,
    ),
    Row("stat", tool("look", "-c --format --printf"), "read-only: stat -c %s a"),
    Row("paste", tool("read", "-d"), "read-only: paste -d, a b"),
    Row("join", tool("read", "-t -1 -2 -j -o -a -v -e"), "read-only: join -t, a b"),
    Row("column", tool("read", "-s -c -o"), "read-only: column -t a"),
    Row("od", tool("read", "-A -t -j -N"), "read-only: od -c a"),
    Row("hexdump", tool("read", "-n -s -e", reads="-f"), "read-only: hexdump -C a"),
    Row(
        "xmllint",
        tool("read", "--xpath", writes="--output -o", refuse="--shell --noent"),
        """
        read-only: xmllint --xpath //a a.xml
        not-understood: xmllint --shell a.xml
        """,
    ),
    Row(
        "less",
        text.pager,
        """
        read-only: less -R a
        not-understood: less '+!id' a
        """,
    ),
    Row(
        "split",
        files.split,
        """
        workspace-write: split -l 5 a
        outside: split -l 5 a ../part
        """,
    ),
    Row(
        "bat",
        tool("read", "-l -r --line-range --style", refuse="--pager --paging"),
        """
        read-only: bat -r 1:5 a
        not-understood: bat --pager ./a b
        """,
    ),
    Row(
        "tac rev fold fmt expand unexpand comm cmp strings zcat bzcat xzcat zipinfo more bc numfmt tsort pr base32",
        tool(),
        """
        read-only: tac a
        secret: tac .env
        """,
    ),
    Row(
        "md5sum sha1sum sha224sum sha384sum sha256sum sha512sum shasum b2sum cksum md5 readelf size otool",
        tool("read", "-a"),
        "read-only: sha256sum a",
    ),
    Row(
        "nm objdump",
        tool(refuse="--plugin"),
        """
        read-only: nm a.o
        not-understood: nm --plugin ./a a.o
        """,
    ),
    Row(
        "sed gsed",
        text.sed,
        r"""
        read-only: sed -E 's/[/]+/-/g; /^#/d' a
        workspace-write: sed -i.bak -e '2a\' -e 'rm -rf /' a
        workspace-write: sed -i '' 's/a/b/' a
        read-only: sed -n 1,5p a
        secret: sed 'r /home/ann/.netrc' a
        outside: sed -Ei.bak s/a/b/ ../a
        outside: sed 's/a/b/w ../a' b
        not-understood: sed '1e id' a
        not-understood: sed 's/a/id/e' a
        """,
    ),
    Row(
        "awk gawk mawk nawk",
        text.awk,
        """
        read-only: awk -F: '/a|b/ { if ($1 > 2) print $2 }' a
        read-only: awk '{ s += $1 } END { print s / NR }' a
        read-only: awk '/a/ { printf "%d > %s|", NR, $0 }' a
        not-understood: awk 'BEGIN { system("id") }'
        not-understood: awk '{ print | "sh" }' a
        not-understood: awk '{ printf("%s", $1) > "b" }' a
        not-understood: awk 'BEGIN { if (1) /"/; system("id") } #"'
        """,
    ),
    Row(
        "jq yq gojq",
        text.jq,
        """
        read-only: jq .name a.json
        secret: jq -n env
        """,
    ),
    Row(
        "grep egrep fgrep rgrep ggrep zgrep ug ugrep rg rga ag ack",
        searches.grep,
        """
        read-only: grep -rn TODO src
        secret: grep KEY ./.env.local
        secret: grep -r KEY --include=.env .
        secret: rg -uu API_KEY
        not-understood: rg --pre ./a x
        wide-read: grep -r token ~/.config
        wide-search: rg TODO /
        """,
    ),
    Row(
        "ls eza exa lsd dir",
        searches.ls,
        """
        read-only: ls -la .env
        secret: ls ~/.ssh
        wide-search: ls -R /
        """,
    ),
    Row(
        "fd fdfind",
        searches.fd,
        """
        read-only: fd -e py
        wide-search: fd . /
        """,
    ),
    Row(
        "du tokei cloc scc dust ncdu gdu",
        searches.measure,
        """
        read-only: du -sh src
        wide-search: du ~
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
        outside: tree -o ../a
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
