"""The programs that print text, and the readers whose own little languages can write and run things."""

import re

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.escapes import unescape
from dsh_reins.review.programs import rows
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, OPAQUE, SOME, UNKNOWN, words

_BAT = rows.tool("read", "-AnpP -lrH= --plain --number --language= --line-range= --style= --color= --paging=")
_XXD = rows.tool("read", "-abeiEpru -lscgon=", most=1)
_CAT = Syntax(
    "-AbeEnstTuv --show-all --number --number-nonblank --show-ends --squeeze-blank --show-tabs --show-nonprinting"
)
_DATE = Syntax("-uRj -I? -drv= --utc --universal --iso-8601 --rfc-email --rfc-3339 --date= --reference=", patterns="-v")
_JQ = Syntax(
    "-nrjacsCMSReiNP -opI= --null-input --raw-input --raw-output --raw-output0 --join-output --ascii-output --slurp"
    " --compact-output --color-output --monochrome-output --sort-keys --exit-status --tab --indent= --args --jsonargs"
    " --seq --stream --unbuffered --inplace --in-place --output-format= --input-format= --prettyPrint --no-doc"
    " --unwrapScalar --no-colors"
)
_PRINTENV = Syntax("-0 --null")
_REAL_PATH = Syntax(
    "-femnqsvzLP --canonicalize --canonicalize-existing --canonicalize-missing --relative-to= --relative-base="
    " --no-symlinks --quiet --zero"
)
_SED = Syntax(
    "-nrEsuz -e= --expression= --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix"
)
_SED_SIMPLE = re.compile(rf"(?:[\d${SOME}]+(?:,[+\d${SOME}]+)?[pdq];?\s*)+")
_SED_DROPS_ALL = re.compile(r"\s*(?:(?:[12],\$|/[.^]\*?/)?d|\d*[qQ])\s*;?")
_SED_ADDRESS = re.compile(rf"[\s;,!{{}}$~+\d{SOME}]*")
_SED_LINE = re.compile(r"(?>(?:[^\\\n]++|\\.?)*)", re.DOTALL)
_SED_FLAGS = re.compile(r"[gpiImM\d]*")
_SED_LABEL = re.compile(r"[ \t]*[\w.-]*")
_BRACKET = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]")
_AWK_TOKEN = re.compile(
    r'"(?>(?:[^"\\\n]|\\.)*)"'  # A string.
    r"|(?:^|(?<=[(,~!{};&|\n]))[ \t]*/(?>(?:[^/\\\n\[]|\\.|\[[^\]/\n]*\])+)/"  # A pattern, where no division can be.
    r"|#.*|\|\||[A-Za-z_]\w*|\S|\n"
)
_AWK = words("-F -v --field-separator --assign")
_MAX_AWK = 8192
_AWK_SUSPECT = re.compile(r"system|getline|ENVIRON|ARG[VC]|@|(?<!\|)\|(?!\|)|print(?s:.*)>")
_AWK_REACHES = words('system getline ENVIRON ARGV ARGC SYMTAB extension | @ " \\')


def echo(run: Run) -> str:
    run.understood()
    args, escapes, end = list(run.args), False, "\n"
    while args and re.fullmatch(r"-[neE]+", args[0]):
        escapes |= "e" in args[0]
        end = "" if "n" in args.pop(0) else end
    text = " ".join(args)
    if "\\" in text and not escapes:  # Some shells' `echo` reads escapes unasked.
        return f"{text}\n{UNKNOWN}"
    return unescape(text) + end


def printf(run: Run) -> str | None:
    run.understood()
    layout, *values = run.args[run.args[:1] == ("--",) :] or ("",)
    if layout.startswith(("-", UNKNOWN)) or re.search(r"%[^a-zA-Z%]*n", layout):
        run.flag("not-understood")  # It assigns a variable.
    pieces = unescape(layout).split("%s")
    if "%" in "".join(pieces) or len(values) > 256:
        return None
    slots = len(pieces) - 1
    printed = []
    for start in range(0, max(len(values), 1), slots) if slots else (0,):
        given = [*values[start : start + slots], *[""] * (slots + 1)]
        printed += [piece + (given[index] if index < slots else "") for index, piece in enumerate(pieces)]
    return "".join(printed)


def test(run: Run) -> str:
    run.understood()
    if "-v" in run.args or any("[" in arg and ("$(" in arg or "`" in arg) for arg in run.args):
        run.flag("not-understood")  # `-v` evaluates an array index, which can run commands.
    return ""


def cat(run: Run) -> str | None:
    options = Options(run, _CAT)
    for operand in options.operands:
        run.read(operand)
    if options.given or len(options.operands) > 1:
        return None
    return run.content(options.operands[0]) if options.operands not in ([], ["-"]) else run.stdin


def pager(run: Run) -> None:
    """With no terminal it only copies. Its other options and its `+` commands can write files and run programs."""
    options = Options(run)
    if not options.only(words("-N -R -S -F -X -i")) or any(each.startswith("+") for each in options.operands):
        rows.concern(run, "not-understood")
    run.understood()
    for operand in options.operands:
        run.read(operand)


def path_part(run: Run) -> str | None:
    run.understood()
    if len(run.args) != 1 or UNKNOWN in run.args[0] or run.args[0].startswith("-") or MAYBE in run.args[0]:
        return OPAQUE if run.name == "dirname" else None
    path = run.args[0]
    if run.name == "basename":
        return paths.name(path) or "/"
    return paths.parent(path.rstrip("/")) if "/" in path.rstrip("/") else "/" if path.startswith("/") else "."


def real_path(run: Run) -> str | None:
    options = Options(run, _REAL_PATH)
    found = run.locate(options.operands[0]) if len(options.operands) == 1 else []
    resolves = options.only(words("-f -m -e")) and (run.name == "realpath" or bool(options.given))
    return found[0] if resolves and len(found) == 1 else None


def date(run: Run) -> str | None:
    options = Options(run, _DATE)
    if options.has("-s", "--set") or any(not each.startswith("+") for each in options.operands):
        run.flag("system")
    return SOME if options.operands and re.fullmatch(r"\+(?:%[YmdHMSsNF3]|[\w-])+", options.operands[0]) else None


def jq(run: Run) -> None:
    args, at = list(run.args), 0
    while at < len(args):
        if args[at] in ("--arg", "--argjson", "--slurpfile", "--rawfile"):
            if args[at].endswith("file") and at + 2 < len(args):
                run.read(args[at + 2])
            del args[at : at + 3]
        else:
            at += 1
    options = Options(run, _JQ, args)
    operands = options.operands[options.operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) :]
    if run.name == "yq" and options.has("-s"):  # It splits the output into files.
        run.flag("not-understood")
    program = operands[0] if operands else ""
    if UNKNOWN in program or re.search(
        r"\$ENV|(?<![.\w\"])(?:(?:str)?env\w*|load\w*|import|include|eval|system)\b", program
    ):
        run.flag("secret", program)
    # yq takes a lone file with no expression.
    for operand in operands if run.name == "yq" and len(operands) == 1 and run.stdin is None else operands[1:]:
        run.read(operand)
        if options.has("-i", "--inplace", "--in-place"):  # An expression that only selects keeps only that.
            run.write(operand, mode="" if re.search(r"=|del|sort|^\.$", program) else "replace")


def sed(run: Run) -> str | None:
    args: list[str] = []
    in_place = keeps_backup = quiet = False
    for index, arg in enumerate(run.args):
        # What follows `-i` in the same argument is a suffix for the backup. BSD's is the next argument.
        if flag := re.fullmatch(r"(-[nrEsuz]*)[iI](.*)|--i[n-]?[-place]*(?:=(.*))?", arg, re.DOTALL):
            in_place, keeps_backup = True, bool(flag[2] or flag[3])
            quiet |= "n" in (flag[1] or "")
            if re.search(rf"[/*{UNKNOWN}]", flag[2] or flag[3] or ""):
                run.flag("not-understood")
        elif not (arg == "" and index and run.args[index - 1] == "-i"):
            args.append(arg)
    options = Options(run, _SED, args)
    scripts = options.values("-e", "--expression")
    files = options.operands if scripts or options.has("-f", "--file") else options.operands[1:]
    script = "\n".join(scripts or options.operands[:1])
    if options.has("-f", "--file") or not (_SED_SIMPLE.fullmatch(script) or _sed_script(run, script)):
        rows.concern(run, "not-understood")
    # Then only what the script prints is kept, which may be nothing.
    quiet |= options.has("-n", "--quiet", "--silent") or bool(_SED_DROPS_ALL.fullmatch(script))
    for file in files:
        run.read(file)
        if in_place:
            run.write(file, mode="replace" if quiet and not keeps_backup else "")
    return rows.some_lines(run) if not files and _SED_SIMPLE.fullmatch(script) else None


def _sed_script(run: Run, script: str) -> bool:
    """Note the files that a sed script reads and writes. False when it runs commands, or we cannot read it."""
    at = 0
    while UNKNOWN not in script:
        at = _past(_SED_ADDRESS, script, at)
        if at >= len(script):
            return True
        command = script[at]
        at += 1
        if command in "/\\":
            at = _past_delimited(script, at + (command == "\\"), script[at : at + 1] if command == "\\" else "/", True)
            at += script[at : at + 1] in ("I", "M")
        elif command in "sy":
            delimiter = script[at : at + 1]
            at = _past_delimited(script, at + 1, delimiter, command == "s")
            at = at and _past_delimited(script, at, delimiter, False)
            at = at and _past(_SED_FLAGS, script, at)
        elif command in "aic":
            at = _past(_SED_LINE, script, at)
        elif command in "#rRwW":
            line = script[at:].partition("\n")[0]
            at += len(line)
            if command != "#":
                (run.read if command in "rR" else run.write)(line.strip())
        elif command in ":btT":
            at = _past(_SED_LABEL, script, at)
        elif command not in "pPdDnNgGhHxlqQz=F":
            return False
        if at <= 1 and command in "/\\sy":
            return False
    return False


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _past_delimited(script: str, at: int, delimiter: str, is_pattern: bool) -> int:
    """The place after the next delimiter; 0 when there is none."""
    while at < len(script) and delimiter not in "\\\n[]":
        if script[at] == delimiter:
            return at + 1
        if is_pattern and script[at] == "[":
            bracket = _BRACKET.match(script, at, at + 512)
            if not bracket or re.search(r"\[[.=]", bracket[0][1:]):
                break
            at = bracket.end()
        else:
            at += 2 if script[at] == "\\" else 1
    return 0


def awk(run: Run) -> None:
    options = Options(run, _AWK, stop=True)
    program, *files = options.operands or [""]
    if not options.only(_AWK) or UNKNOWN in program or not _awk_only_prints(program):
        rows.concern(run, "not-understood")
    if not any(file.startswith("-") and file != "-" for file in files):
        run.understood()
    for file in files:
        if not re.match(r"[A-Za-z_]\w*=", file):
            run.read(file)


def _awk_only_prints(program: str) -> bool:
    printing, depth, previous = False, 0, ""
    if len(program) > _MAX_AWK:
        return False
    suspect = bool(_AWK_SUSPECT.search(program))
    for token in _AWK_TOKEN.findall(program):
        # A slash that we take for division may start a pattern, in which a quote or a hash would mislead us.
        if token in _AWK_REACHES or (token == "/" and suspect):
            return False
        if token in ("print", "printf"):
            printing, depth = True, 0
        elif token in (";", "}") or (token == "\n" and previous not in (",", "||", "&", "?", ":") and depth <= 0):
            printing = False
        elif token == ">" and printing and depth <= 0:
            return False
        depth += (token == "(") - (token == ")")
        previous = token if token != "\n" else previous
    return True


def print_environment(run: Run) -> None:
    wanted = Options(run, _PRINTENV).operands
    for name in wanted or [run.name]:
        if name.startswith("DSH_WEB"):
            run.flag("dsh-access", name)
        elif not wanted or secret.is_secret_variable(name):
            run.flag("secret", name)


def seq(run: Run) -> str | None:
    run.understood()
    return SOME if all(arg.replace(SOME, "0").isdigit() for arg in run.args) else None


def pwd(run: Run) -> str:
    run.understood()
    return run.cwds[0] if len(run.cwds) == 1 else OPAQUE


def man(run: Run) -> None:
    run.understood()
    if any(arg[:1] == "-" or "/" in arg for arg in run.args):
        run.flag("not-understood")


def bat(run: Run) -> None:
    if run.args[:1] == ("cache",):
        run.flag("system")
    else:
        _BAT(run)


def xxd(run: Run) -> None:
    run.args = tuple("-p" if arg == "-ps" else arg for arg in run.args)  # One option, not `-p` and `-s`.
    _XXD(run)
