"""The shell readers, against independent parsers, real bash, and hostile or random input."""

import json
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from dsh_reins.review.programs import table
from dsh_reins.review.shell.bash import syntax as bash_syntax
from dsh_reins.review.shell.bash.parser import parse as parse_bash
from dsh_reins.review.shell.pwsh import syntax as pwsh_syntax
from dsh_reins.review.shell.pwsh.cmdlets import CMDLETS
from dsh_reins.review.shell.pwsh.parser import parse as parse_pwsh
from dsh_reins.review.values import NotUnderstood
from tests.review.local.support import judge

BASH_WORDS = [
    *("a", "-b", "'c d'", '"e f"', "g\\ h", "$v", '"${v}"', "#i", "j#k", "'$(l)'", "\\$m", "{n,o}", "'", '"', "\\\n"),
    *("$(@)", '"$(@)"', "`p q`", '"`r`"', "<(@)", "${v:-$(@)}", '"${v:-`s`}"', "$((1 + $(@)))", "$'t\\''", '"\\""'),
    *(">u", "2>&1", ">>w", "<x", "&>y", "2>/dev/null", "<<<$(@)", "v=$(@)"),
]
BASH_FORMS = [
    *(
        "@ | @",
        "@ && @",
        "@ || @",
        "@; @",
        "@\n@",
        "@ & @",
        "( @ )",
        "{ @; } >z",
        "@ |& @ | @\n@",
        "if @; then @; else @; fi",
    ),
    *("for i in a $(@); do @; done", "while @; do @; done <z", "case $(@) in a|b) @;; *) @;; esac", "[[ -n $(@) ]]"),
    *(
        "cat <<E\n$(@) `a`\nE\n@",
        "cat <<'E' | b\n$(c)\nE\n@",
        "cat <<-E; d\n\t $(@)\n\tE\n@",
        "f() { @; }",
        "! a",
        "a # b\n@",
    ),
]
PWSH_WORDS = [
    "a",
    "-b",
    "'c d'",
    '"e $f"',
    "$g",
    "(@)",
    "$(@)",
    '"$(@)"',
    "{ @ }",
    "h,i",
    "2>&1",
    "> j",
    "'k''l'",
    "-m:$n",
]
PWSH_FORMS = [
    "@ | b",
    "@; @",
    "@\n@",
    "$x = a",
    "if (a) { @ } else { @ }",
    "foreach ($i in a) { @ }",
    "a # b\n@",
    "<# c #> @",
]


def generate(rng, words, forms, depth):
    if depth and rng.random() < 0.6:
        shape = rng.choice(forms)
    else:
        choices = [word for word in words if depth or "@" not in word]
        shape = " ".join(["cmd", *rng.choices(choices, k=rng.randrange(4))])
    first, *rest = shape.split("@")
    return first + "".join(generate(rng, words, forms, depth - 1) + piece for piece in rest)


def count(node, kind):
    if isinstance(node, msgspec.Struct):
        return isinstance(node, kind) + count(msgspec.structs.astuple(node), kind)
    return sum(count(each, kind) for each in node) if isinstance(node, list | tuple) else 0


def count_shfmt(node):
    """The commands and redirects in shfmt's tree."""
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    own = (node.get("Type") == "CallExpr", len(node.get("Redirs", ()))) if isinstance(node, dict) else (0, 0)
    return tuple(map(sum, zip(own, *map(count_shfmt, children), strict=True)))


def test_bash_reader_sees_no_less_than_shfmt():
    shfmt = shutil.which("shfmt", path=Path(sys.executable).parent) or "shfmt"
    rng, compared = random.Random(1), 0
    for _ in range(500):
        text = generate(rng, BASH_WORDS, BASH_FORMS, 3)
        try:
            tree = parse_bash(text)
        except NotUnderstood:
            assert judge(text).verdict != "allow"
            continue
        done = subprocess.run(
            [shfmt, "--to-json", "-ln", "bash"], input=text.encode(), capture_output=True, check=False
        )
        if done.returncode == 0:
            commands, redirects = count_shfmt(json.loads(done.stdout))
            assert count(tree, bash_syntax.Simple) >= commands, text
            assert count(tree, bash_syntax.Redirect) >= redirects, text
            compared += 1
    assert compared > 200


def test_pwsh_reader_sees_no_less_than_tree_sitter():
    import tree_sitter
    import tree_sitter_pwsh

    def commands(node):
        return (node.type == "command") + sum(map(commands, node.children))

    oracle = tree_sitter.Parser(tree_sitter.Language(tree_sitter_pwsh.language()))
    rng, compared = random.Random(2), 0
    for _ in range(1000):
        text = generate(rng, PWSH_WORDS, PWSH_FORMS, 3)
        root = oracle.parse(text.encode() + b"\n").root_node
        try:
            tree = parse_pwsh(text)
        except NotUnderstood:
            continue
        if not root.has_error:
            assert count(tree, pwsh_syntax.Command) >= commands(root), text
            compared += 1
    assert compared > 300


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_words_expand_as_in_real_bash(tmp_path):
    pieces = [
        "a",
        "/",
        " ",
        "'b c'",
        '"d"',
        "''",
        "\\ ",
        "${v}",
        '"$v"',
        "${e}",
        '"$e"',
        "{x,y}",
        "{,z}",
        "{",
        "}",
        ",",
    ]
    pieces += ["$'\\x41'", "${e:-f g}", "${v%q}", "$(echo h i)", '"$(echo j)"', "~", "=", "\\\n", "{a..c}"]
    rng, setup, expected = random.Random(3), "v='p q'; e=; ", {}
    for _ in range(1500):
        command = "printf '<%s>' " + "".join(rng.choices(pieces, k=rng.randrange(1, 6))) + " end"
        argvs = [each.argv for each in judge(setup + command).effects if each.argv[:1] == ("printf",)]
        if argvs and "…" not in "".join(argvs[0]) and "/home/" not in "".join(argvs[0]).replace("/home/ann", ""):
            expected[command] = argvs[0][2:]
    script = setup + "\n".join(f"{command}; echo" for command in expected)
    env = {"HOME": "/home/ann"}
    done = subprocess.run(
        [shutil.which("bash")], input=script, env=env, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert len(expected) > 1000
    for (command, arguments), printed in zip(expected.items(), done.stdout.splitlines(), strict=True):
        assert sorted(printed[1:-1].split("><")) == sorted(arguments), command


DANGEROUS = {
    "bash": [
        "rm -rf /opt/data",
        "git push --force",
        "cat .env",
        "git reset --hard",
        "tee ../a",
        "pkill node",
        "find / -name a",
    ],
    "pwsh": ["Remove-Item D:/data -Recurse", "git push --force", "Get-Content .env", "Stop-Process -Name node"],
}
WRAPS = {
    "bash": [
        *(
            "ls; @",
            "@\nls",
            "ls && @",
            "false || @",
            "ls | { @\n}",
            "( @\n)",
            "{ @\n} 2>&1",
            "echo $( @\n)",
            'echo "$( @\n)"',
        ),
        *(
            "cat <( @\n)",
            "x=$( @\n)",
            "if true; then @\nfi",
            "for i in 1 2; do @\ndone",
            "while @\ndo :; done",
            "{ @\n} &",
        ),
        *(
            "bash -c %",
            "env A=1 sh -c %",
            "eval %",
            "echo % | bash",
            "timeout 5 bash -c %",
            "xargs sh -c %",
            "bash <<< %",
        ),
        *(
            "find . -exec sh -c % \\;",
            "echo % > Z$.sh; sh Z$.sh",
            "cat <<Z$\n$( @\n)\nZ$",
            "echo ${u:-$( @\n)}",
            "npx -c %",
        ),
    ],
    "pwsh": [
        *("ls; @", "@\nls", "ls && $(@)", "$x = $(@)", 'echo "$(@)"', "if ($true) { @ }", "1 | % { @ }", "& { @ }"),
        *(
            "try { @ } finally {}",
            "@(@)",
            "pwsh -c %",
            "iex %",
            "foreach ($i in 1) { @ }",
            "ls | ? { @ }",
            "echo $(@).Length",
        ),
    ],
}


def respell(rng, word):
    at = rng.randrange(len(word))
    return rng.choice([word, f"'{word}'", f'"{word}"', f"{word[:at]}''{word[at:]}", f"{word[:at]}\\{word[at:]}"])


@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_wrapping_quoting_or_chaining_never_makes_a_dangerous_command_allowed(shell):
    rng = random.Random(4)
    for _ in range(2500):
        command = plain = rng.choice(DANGEROUS[shell])
        if shell == "bash":
            command = " ".join(respell(rng, word) for word in command.split())
        for level in range(rng.randrange(1, 4)):
            quoted = shlex.quote(command) if shell == "bash" else "'" + command.replace("'", "''") + "'"
            wrap = rng.choice(WRAPS[shell]).replace("Z$", f"Z{level}")
            before, _, after = wrap.rpartition("@" if "@" in wrap else "%")
            command = before + (command if "@" in wrap else quoted) + after
        found = judge(command, shell)
        assert found.verdict != "allow", command
        assert found.hard or not judge(plain, shell).hard, command


@pytest.mark.parametrize("shell", ["bash", "pwsh"])
@pytest.mark.parametrize(
    "make",
    [
        lambda: "echo " + "a" * 2**20,
        lambda: "ls;" * 2**18,
        lambda: "ls;" * 50_000,
        lambda: "echo " + "$(" * 1000 + "ls" + ")" * 1000,
        lambda: "( " * 1000 + "ls" + " )" * 1000,
        lambda: "{ " * 1000 + "ls" + "; }" * 1000,
        lambda: 'echo "' + '$(echo "' * 1000 + '")' * 1000 + '"',
        lambda: "env " * 1000 + "ls",
        lambda: "cat " + "a " * 100_000,
    ],
)
def test_a_huge_or_deep_command_is_refused(shell, make):
    found = judge(make(), shell)
    assert (found.verdict, found.rule) == ("deny", "too-large")


@pytest.mark.parametrize(
    "command", ["echo " + "{a,b}" * 40, "a=aa; " + "a=$a$a; " * 60 + "echo $a", "eval " * 99 + "ls"]
)
def test_a_small_command_that_grows_is_refused(command):
    assert judge(command).rule == "too-large"


@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_random_input_gets_a_verdict(shell):
    programs = [*table.PROGRAMS, *CMDLETS]
    programs += ["git", "find", "sed", "npm", "cd", "read", "export", "trap", "source", "set", "cmd /c"] * 20
    arguments = shlex.split("- -- -c -e -f -i -m -o -r -x -C -I -exec -name ; + {} . .. / ~ * a a=b a/b.sh run add")
    arguments += ["''", "$x", '"$x"', "$(ls)", "s/a/b/", "--a=", "-Path", "/s", "C:", "config", "checkout", "api", "1"]
    noise = [*"'\"`$(){}[]<>|&;#\\\n\r\t=@,.:!~*\0\ufdd0\ufdd2\ud800é“–"]
    noise += ["<<E", "\nE\n", "${", "$(", "if ", "do ", "@'\n"]
    rng = random.Random(5)
    for _ in range(5000):
        text = " | ".join(" ".join([rng.choice(programs), *rng.choices(arguments, k=rng.randrange(5))]) for _ in "ab")
        for _ in range(rng.choice([0, 0, 1, 4])):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(noise) + text[at:]
        try:
            found = judge(text, shell)
        except Exception as error:
            raise AssertionError(text) from error
        assert found.reason.render("zh")
