"""Programs that print or filter the files that they are given."""

from dsh_reins.review.programs import files, text
from dsh_reins.review.programs.rows import Row, tool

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
        tool(
            "read",
            "-#qvzfFr -ncs= --lines= --bytes= --quiet --silent --verbose --follow --retry --pid=",
            prints="lines",
        ),
        """
        read-only: head -n 3 a
        private: head ~/.config/shop/config.toml
        """,
    ),
    Row(
        "wc",
        tool("look", "-clmwL --bytes --chars --lines --words --max-line-length", prints="count"),
        """
        read-only: wc -l a
        unknown-argument: wc --files0-from=list
        """,
    ),
    Row("nl", tool("read", "-p -bwsvinhf="), "read-only: nl -ba a"),
    Row(
        "cut",
        tool(
            "read",
            "-nsz -dfcb= --delimiter= --fields= --characters= --bytes="
            " --complement --only-delimited --output-delimiter=",
        ),
        "read-only: cut -d: -f1 a",
    ),
    Row(
        "sort",
        tool(
            "read",
            "-bcCdfghiMmnRrsuVz -ktS= --key= --field-separator= --numeric-sort --human-numeric-sort --version-sort"
            " --general-numeric-sort --reverse --unique --stable --ignore-case --check --zero-terminated --parallel=",
            reads="--random-source",
            writes="-o --output -T --temporary-directory",
            prints="lines",
        ),
        """
        read-only: sort -k2 a
        outside: sort --out=../a b
        outside: sort -uo ../a b
        unknown-argument: sort --compress-program=sh a
        """,
    ),
    Row(
        "uniq",
        tool("read", "-cdDiuz -fsw= --count --repeated --unique --ignore-case", most=1, prints="lines"),
        """
        read-only: uniq -c a
        outside: uniq a ../b
        """,
    ),
    Row(
        "xxd",
        text.xxd,
        """
        read-only: xxd a
        outside: xxd a ../b
        outside: xxd -ps a ../b
        """,
    ),
    Row(
        "shuf",
        tool("read", "-erz -ni=", reads="--random-source", writes="-o --output"),
        """
        read-only: shuf -n 1 a
        outside: shuf -o ../b a
        """,
    ),
    Row(
        "iconv",
        tool("read", "-cls -ft= --from-code= --to-code= --list", writes="-o --output"),
        """
        read-only: iconv -f gbk -t utf-8 a
        outside: iconv -o ../b a
        """,
    ),
    Row(
        "base64",
        tool("read", "-dDi -w= --decode --wrap=", reads="--input", writes="-o --output"),
        """
        read-only: base64 a
        secret: base64 .env
        """,
    ),
    Row(
        "file",
        tool("look", "-bhiIkLNsz --brief --mime --mime-type --mime-encoding --dereference"),
        """
        read-only: file a
        unknown-argument: file -C -m magic
        """,
    ),
    Row("stat", tool("look", "-Lftx -c= --format= --printf= --dereference --terse"), "read-only: stat -c %s a"),
    Row("paste", tool("read", "-sz -d= --serial --delimiters="), "read-only: paste -d, a b"),
    Row("join", tool("read", "-i -t12joave= --header --nocheck-order"), "read-only: join -t, a b"),
    Row("column", tool("read", "-tnx -scoN= --table --separator="), "read-only: column -t a"),
    Row("od", tool("read", "-abcdfilosvx -w? -AtjN="), "read-only: od -c a"),
    Row("hexdump", tool("read", "-bcCdovx -nse=", reads="-f"), "read-only: hexdump -C a"),
    Row(
        "xmllint",
        tool(
            "read",
            "--xpath= --noout --format --html --nonet --recover --nowarning --noblanks",
            reads="--schema",
            writes="--output -o",
        ),
        """
        read-only: xmllint --xpath //a a.xml
        unknown-argument: xmllint --shell a.xml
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
        text.bat,
        """
        read-only: bat -r 1:5 a
        unknown-argument: bat --pager ./a b
        system: bat cache --clear
        """,
    ),
    Row(
        "tac rev more tsort zcat bzcat xzcat",
        tool("read", "-f"),
        """
        read-only: tac a
        secret: tac .env
        """,
    ),
    Row("fold fmt expand unexpand pr", tool("read", "-#abcstu -w= --width= --tabs="), "read-only: fold -sw 80 a"),
    Row("comm", tool("read", "-123iz --nocheck-order --total"), "read-only: comm -12 a b"),
    Row("cmp", tool("read", "-bls -in= --silent --quiet"), "read-only: cmp -s a b"),
    Row("strings", tool("read", "-#adf -net="), "read-only: strings -n 8 a"),
    Row("zipinfo", tool("read", "-12hlmstv"), "read-only: zipinfo -1 a.zip"),
    Row("bc", tool("read", "-lqs"), "read-only: bc -l"),
    Row(
        "numfmt",
        tool("text", "-d= --to= --from= --field= --suffix= --format= --padding= --header --grouping"),
        "read-only: numfmt --to=iec 2048",
    ),
    Row("base32", tool("read", "-d -w= --decode"), "read-only: base32 a"),
    Row(
        "md5sum sha1sum sha224sum sha384sum sha256sum sha512sum shasum b2sum cksum md5",
        tool("read", "-bcqrtz -a= --check --quiet --status --tag --ignore-missing"),
        "read-only: sha256sum a",
    ),
    Row("readelf size otool", tool("read", "-aABdehlLnrsStvVW --wide --dyn-syms"), "read-only: readelf -d a"),
    Row(
        "nm objdump",
        tool("read", "-aCdDfghnprRsStTuUx -jM= --demangle --defined-only --dynamic --size-sort --disassemble"),
        """
        read-only: nm a.o
        unknown-argument: nm --plugin ./a a.o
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
)
