"""Cutting a line into sentences and clauses, each of which keeps its place in the message."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from dsh_reins.rules.language.signs import SIGNS, Sign

MAX_CLAUSE = 600

_QUOTED = re.compile(
    r"`[^`\n]{1,400}`|\"[^\"\n]{1,400}\"|“[^“”\n]{1,400}”|「[^「」\n]{1,400}」|『[^『』\n]{1,400}』"
    r"|《[^《》\n]{1,100}》|(?<![A-Za-z0-9])['‘][^'‘’\n]{1,200}['’](?![A-Za-z0-9])|https?://[!-~]*[\w/]",
    re.ASCII,
)
_BRACKETED = re.compile(r"\([^()\n]{1,200}\)|（[^（）\n]{1,200}）")
_SENTENCE_END = re.compile(
    r"[。！？；…]+|[!?;]+(?=\s|$|[^\x00-\x7f])|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs|\b[DM]r|\bMs)(?<![\s.])\.+(?=\s|$|[^\x00-\x7f])",
    re.ASCII,
)
_CLAUSE_END = re.compile(
    r"[，：]|,(?!\d| ever \w)|:(?=\s|$|[^\x00-\x7f])|\s[-–]{1,2}\s|—+|(?<=[一-鿿])(?:\s+(?=[一-鿿])|(?=另外|顺便))"
    r"|\s(?ai:(?=(?:but|so|because|btw|and (?:also|then|now|please|pls|never|always|don'?t|do not|from (?:now|here) on"
    r"|going forward|in (?:general|future|the future)|for this|remember|can you))\s"
    r"|and \w+ [^,]{1,60}(?<!from)(?<!for) now$))"
)
BULLET = re.compile(
    r"\s*(?:[-*+]\s+(?:\[[ x]\]\s+)?|[•·]\s*|\(?\d{1,2}[.)]\s+|[（(]?[\d一二三四五六七八九十]{1,2}[、）.](?!\d)\s*)"
)
_ORNAMENT = re.compile(r"['’*#~]|[\U0001f000-\U0001faff☀-➿\ufeff\ufe0f]")
_JOINER = re.compile(r"(?<=\w)[-/.\\]+(?=\w)|/", re.ASCII)
# After an event, 以后 is "after", and not "from now on".
_AFTER = re.compile(
    r"(?:(?<=升级|登录|保存|重启|更新|注销|刷新|点击|打开|改名|发版|发布|部署|安装|启动|上线)|(?<=[完了好点])"
    r"|(?<=周[一二三四五六日末]))以后"
)
_SHORTHAND = {
    **dict.fromkeys(("allways", "alway", "alwys", "alwasy", "alwyas"), "always"),
    **dict.fromkeys(("nevr", "nver", "neva", "nevre"), "never"),
    **dict.fromkeys(("dnt", "donot"), "dont"),
    **dict.fromkeys(("genral", "generel"), "general"),
    "b4": "before",
    "ur": "your",
}


class Clause(Struct, frozen=True):
    start: int
    end: int
    whole: str
    """As the signs see it."""
    core: str
    """The same, less its opening fillers."""


def plain(text: str) -> str:
    """Text as the signs see it."""
    text = _JOINER.sub("_", _ORNAMENT.sub("", text.lower())).replace(", ever ", " ever ")
    if "以后" in text:
        text = _AFTER.sub("之后", text)
    if "__" in text:
        text = re.sub(r"_+", "_", text)
    return " ".join([_SHORTHAND.get(word, word) for word in text.split()])


def sentences(text: str, start: int, end: int) -> Iterator[list[Clause]]:
    """The clauses of each sentence of one line. What is quoted is mentioned, not said, so no sign is sought in it."""
    line = _QUOTED.sub(_blank, text[start:end])
    unbroken = _BRACKETED.sub(_blank, line)
    bullet = BULLET.match(line)
    for first, last in _between(_SENTENCE_END, unbroken, bullet.end() if bullet else 0, len(line)):
        spans = list(_between(_CLAUSE_END, unbroken, first, last))
        asked = line[last : last + 1] in ("?", "？")
        clauses = [
            _clause(start + a, start + b, line[a:b] + ("?" if asked and (a, b) == spans[-1] else "")) for a, b in spans
        ]
        if clauses:
            yield clauses


def shows(sign: Sign, clauses: Iterable[Clause]) -> bool:
    for clause in clauses:  # noqa: SIM110 - a generator would double the cost of the hottest loop here.
        if sign.search(clause.core):
            return True
    return False


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _clause(start: int, end: int, masked: str) -> Clause:
    whole = core = plain(masked.replace("(", " ").replace(")", " ")) if len(masked) <= MAX_CLAUSE else ""
    while filler := SIGNS.filler.search(core):
        core = core[filler.end() :]
    return Clause(start, end, whole, core)


def _between(separator: re.Pattern[str], line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop, resume in (*(match.span() for match in separator.finditer(line, start, end)), (end, end)):
        piece = line[start:stop]
        if piece.strip():
            yield stop - len(piece.lstrip()), start + len(piece.rstrip())
        start = resume
