"""Telling the user's own words from what they pasted."""

import re
from collections.abc import Iterator

from dsh_reins.rules.language.clauses import BULLET, plain, sentences
from dsh_reins.rules.language.roles import RULES, Role, role_of
from dsh_reins.rules.language.signs import ENDINGS, SIGNS, Sign

MAX_PROSE = 64_000

_BLOCK = re.compile(
    r"^[ \t]*(`{3,}+|~{3,}+|\"{3})(?s:.*?)(?:\1|\Z)|```(?s:.*?)(?:```|\Z)|<!--(?s:.*?)(?:-->|\Z)"
    r"|^[ \t]*/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,300})?>(?s:.*?)(?:</\2>|\Z)"
    r"|^[ \t]*[\"“「][^\"“”「」]{0,4000}+[\"”」][ \t\r]*$",
    re.MULTILINE,
)
_MACHINE = re.compile(
    r"\s*(?:>|= |[A-Z]{1,3}\d{3,5}\b|//|/\*|--\s|\$ |@@|[{}<|]|\+\+\+|\+\S|PS [A-Z]:|E {2,}|at [\w$<>.]+ ?\(|at \S+:\d"
    r"|File \"|Traceback"
    r"|npm (?:ERR|WARN|error|warn)|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[[\w :.-]{1,30}\]|[A-Z][a-z]{2} +\d+ \d\d:"
    r"|\d+:\d+\s|\S+\.\w+[:(]\d+|(?:ERROR|WARN|INFO|DEBUG|FATAL|FAIL|FAILED|FAILURE|PASS|TRACE)\b"
    r"|[\w.]*(?:Error|Exception|Warning)\b[^:\s]*:|(?i:error|warning|fatal|remote|hint|panic|usage|caused by|from"
    r"|subject|assistant|system)(?:\[\w+\]| \w*\d+)?:|[^\s，。：:]{0,8}(?:错误|异常|警告|失败)码? ?\w{0,8}[：:]"
    r"|(?:发件人|主题|提示)[：:]|#(?!#) ?(?:[A-Z]{2,}\b|.*(?:(?i:never|always|must|do not|don't)|[勿禁]|必须|务必"
    r"|不[要得许])))"
    r"|(?:\t| {4})\s*[^\s\d*+•-]|.*(?:[{}]|\);)\s*$"
)
_LINE = re.compile(r"[^\r\n]+")
_SUBJECT = re.compile("Subject:|主题[：:]")
_LABELLED = re.compile(r"\s*(?:(?i:help|detail|reason|expected|actual)|注意|原因|详情|建议|说明)[：:]")
_MODAL = re.compile(r"\b(?:must|may not|cannot)\b|必须|不得|不能|不允许|禁止", re.ASCII)
_PERSON = re.compile(r"\b(?:you|we|i|our|my|all|every)\b|[你我咱都]|所有", re.ASCII)
_RULER = re.compile(r"\s*[-=_*]{3,}\s*$")
_COLON = re.compile(r"[：:](?=\s|[^\x00-\x7f])|：")

Span = tuple[int, int]


def own_lines(text: str) -> list[Span]:
    """The lines that the user wrote."""
    lines = list(_unintroduced(text, _ends(list(_lines(text)))))
    if len(lines) > 1 and _says(SIGNS.pasted_above, text, lines[-1]) and not _announces_rules(text, lines[-1]):
        return lines[-1:]
    return lines


def _ends(lines: list[Span | None]) -> list[Span | None]:
    """Of more than MAX_PROSE characters, the first and the last half of that."""
    spans = [line for line in lines if line]
    if sum(end - start for start, end in spans) <= MAX_PROSE:
        return lines
    head, tail = spans[0][0] + MAX_PROSE // 2, spans[-1][1] - MAX_PROSE // 2
    return [*((a, min(b, head)) for a, b in spans if a < head), *((max(a, tail), b) for a, b in spans if b > tail)]


def _lines(text: str) -> Iterator[Span | None]:
    """Each line that is not blank; None for a block or a line whose form shows that it was pasted."""
    position, last = int(text.startswith("\ufeff")), len(text.rstrip())
    for start, end in (*(block.span() for block in _BLOCK.finditer(text)), (len(text), len(text))):
        printed = mailed = False
        for line in _LINE.finditer(text, position, start):
            if line[0].strip():
                # A mail runs from its headers to the last line, where the user says what to do with it.
                mailed = (mailed or bool(_SUBJECT.match(line[0]))) and line.end() < last
                goes_on = mailed or (printed and _LABELLED.match(line[0]))
                printed = bool(goes_on or _MACHINE.match(line[0][:2000]))
                yield None if printed else line.span()
        if end > start:
            yield None
        position = max(position, end)


def _unintroduced(text: str, lines: list[Span | None]) -> Iterator[Span]:
    """Prose that follows "here is the email:" is pasted too, up to a closing ruler or the user's last word."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if line is None:
            continue
        colon = _COLON.search(text, line[0], min(line[1], line[0] + 200))
        if colon and text[colon.end() : line[1]].strip() and _labels(text, (line[0], colon.end())):
            yield line[0], colon.start()
            yield from _afterword(text, colon.end(), line[1])
            continue
        yield line
        if (
            index < len(lines)
            and (first := lines[index])
            and not _carries_on(text, line, first)
            and (_introduces(text, line) or _captions(text, line) or _frames(text, line, first, lines[-1]))
        ):
            index = _end_of_paste(text, lines, index, ruled=bool(_RULER.match(text, *first)))


def _end_of_paste(text: str, lines: list[Span | None], first: int, *, ruled: bool) -> int:
    if ruled:
        rulers = (i for i in range(first + 1, len(lines)) if (line := lines[i]) and _RULER.match(text, *line))
        return next(rulers, len(lines))
    last = lines[-1]
    own = last and len(lines) - first > 1 and not BULLET.match(text, *last) and any(_afterword(text, *last, skip=0))
    return len(lines) - 1 if own else len(lines)


def _afterword(text: str, start: int, end: int, skip: int = 1) -> Iterator[Span]:
    """The rest of a line, from where the user speaks again: with a question, a new subject, or an order about "it"."""
    for sentence in list(sentences(text, start, min(end, start + 4000)))[skip:]:
        for clause in sentence:
            role = role_of(clause)
            if (
                role in (Role.QUESTION, Role.ORDER)
                or SIGNS.shift.search(clause.whole)
                or SIGNS.dissent.search(clause.core)
            ):
                yield sentence[0].start, end
                return


def _introduces(text: str, line: Span) -> bool:
    return _says(SIGNS.paste, text, line) and not _announces_rules(text, line)


def _labels(text: str, label: Span) -> bool:
    return _introduces(text, label) or (_says(SIGNS.others, text, label) and _roles(text, label) == {Role.OTHER})


def _roles(text: str, line: Span) -> set[Role]:
    return {role_of(clause) for sentence in sentences(text, *line) for clause in sentence}


def _carries_on(text: str, line: Span, following: Span) -> bool:
    """Whether the next line is plainly more of the user's own list or speech."""
    if BULLET.match(text, *line) and BULLET.match(text, *following):
        return True
    opening = plain(text[following[0] : min(following[1], following[0] + 40)])
    return bool(SIGNS.shift.match(opening)) or opening.startswith("and ")


def _captions(text: str, line: Span) -> bool:
    """A short line that only names a kind of text: "pre-commit output"."""
    if line[1] - line[0] > 60 or BULLET.match(text, *line) or not _says(SIGNS.source, text, line):
        return False
    clauses = [clause for sentence in sentences(text, *line) for clause in sentence]
    core = clauses[-1].core if clauses else ""
    ends = any(match.end() == len(core) for match in SIGNS.source.pattern_for(core).finditer(core))
    return (
        ends and role_of(clauses[-1]) not in (Role.LASTING, Role.BAN, Role.MANNER, Role.HEADING) and not _orders(core)
    )


def _frames(text: str, line: Span, first: Span, last: Span | None) -> bool:
    """A remark that directs nothing, then lines that stand apart from it: the shape of a paste, whatever the words."""
    if line[1] - line[0] > 80 or BULLET.match(text, *line) or not (said := list(sentences(text, *line))):
        return False
    roles = [role_of(clause) for clause in said[-1]]
    if {*RULES, Role.HEADING} & set(roles) or ENDINGS.assents.search(said[0][0].core):
        return False
    closed = last is not None and last != first and _says(SIGNS.about_text, text, last)
    if text[line[0] : line[1]].rstrip().endswith((".", "。", "!", "！")):
        return closed and _says(SIGNS.arrives, text, line)
    work = [role is Role.ORDER and _orders(clause.core) for clause, role in zip(said[-1], roles, strict=True)]
    cores = [clause.core for clause in said[-1]]
    # In an order, only the verb counts: "translate", but not "fix the error".
    if not BULLET.match(text, *first) and any(
        SIGNS.arrives.match(core) if orders else SIGNS.arrives.search(core)
        for core, orders in zip(cores, work, strict=True)
    ):
        return True
    if last and last != first and not BULLET.match(text, *first):
        labelled = text[line[0] : line[1]].rstrip().endswith((":", "：")) or SIGNS.others.search(cores[-1])
        closed = closed or _is_impersonal(text, first) or bool(labelled and Role.QUESTION in _roles(text, last))
    return not work[-1] and (closed or roles[-1] is Role.HEARSAY or any(map(SIGNS.others.search, cores)))


def _is_impersonal(text: str, line: Span) -> bool:
    """Says what some thing must be, as a program or a notice does, with nothing that points at the agent's work."""
    core = plain(text[line[0] : min(line[1], line[0] + 200)])
    signs = SIGNS.ban.match, SIGNS.manner.match, SIGNS.lasting.search, SIGNS.repeated.search, SIGNS.craft.search
    return bool(_MODAL.search(core)) and not _PERSON.search(core) and not any(sign(core) for sign in signs)


def _orders(core: str) -> bool:
    return bool(SIGNS.errand.search(core) or (SIGNS.order.match(core) and (core.isascii() or "的" not in core[:5])))


def _says(sign: Sign, text: str, line: Span) -> bool:
    return bool(sign.search(plain(text[max(line[0], line[1] - 120) : line[1]])))


def _announces_rules(text: str, line: Span) -> bool:
    last = list(sentences(text, max(line[0], line[1] - 120), line[1]))[-1:]
    return any(role_of(clause) in (Role.HEADING, Role.LASTING) for sentence in last for clause in sentence)
