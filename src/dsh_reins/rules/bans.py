"""What a rule forbids, in terms that a tool call's effects can be matched against."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from dsh_reins.locale import Text


class Ban(Struct, frozen=True):
    kind: Literal["command", "action", "change", "delete", "read", "change_outside"]
    what: tuple[str, ...]
    """The words of a command, the name of an action, or paths."""

    def describe(self) -> Text:
        if self.kind == "action":
            return Text(f"rules.action_{self.what[0]}")
        return Text(f"rules.reach_{self.kind}", what=(" " if self.kind == "command" else ", ").join(self.what))


_ASK = r"(?:问|商量|确认|同意|批准|点头|招呼|跟我说|和我说)"
# Group 1 of each is what the rule stands in the way of.
_GOVERNED = tuple(
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        r"(?:\b(?:never|don'?t|not|no|avoid|stop|mustn'?t|shouldn'?t|can'?t|cannot|refrain from"
        r"|under no circumstances|instead of|rather than)\b|不要|(?<![区特识级分类错])别|不许|不准|不得|禁止|严禁"
        r"|不允许|勿|不能|不可以|不用|避免|永不)(.+)",
        r"\b(?:ask|check with|confirm|consult|approval|permission|ok|okay)\b.{0,30}?\b(?:before|prior to)\b(.+)",
        r"\bbefore\b(.+?),.*\b(?:ask|check with|confirm|approval|permission)\b",
        r"\bonly (.+?) (?:when|if|after|once) (?:i|asked|told)\b",
        r"^(.+?) only (?:when|if|after|once) (?:i|asked|told)\b",
        r"^(.+?)\b(?:(?:is|are) (?:\w+ )?(?:banned|forbidden|prohibited|not allowed|my (?:job|call))"
        r"|(?:needs?|requires?) my)\b",
        rf"^(.+?)(?:之前|前|一律|都|必须|要|得|先).{{0,10}}{_ASK}",
        r"^(.+?)(?:我自己来|由我|归我|是我的事)",
    )
)
_WAIVED = re.compile(
    r"\b(?:don't|dont|do not|never|no need to|stop) (?:ask|check with)|(?:不用|不必|不要|无需|别)再?问", re.IGNORECASE
)
_END = re.compile(
    r"\b(?:unless|except|without|until|instead|but|because|so|(?<=, )(?:use|put|edit|just|always))\b|[，;；]|除非|除了"
)
_LEAD = re.compile(
    r"(?:\s|\b(?:ever|you|to|run(?= git )|any|more|auto|automatically|directly|even|try|be|do|an?|the|go|and|want"
    r"|should|may|must|allowed)\b|-(?=[a-z])|再|去|你|自己|自动|主动|擅自|私自|直接|随便|随意|乱|帮我|替我|给我|以后"
    r"|今后|每次|任何|所有|进行|做|[往向在对].{1,24}?(?:里面?|[上下中])?(?=提交|推|push|commit))*",
    re.ASCII,
)
_OR = re.compile(r",|\b(?:or|nor|and)\b|、|或者?|和|也不要|也别|(?<=commit)/|(?<=push)/", re.ASCII)
_ACTIONS = {
    name: re.compile(pattern, re.ASCII)
    for name, pattern in {
        "force_push": r"(?:git )?(?:force.?push|push\w* (?:with )?(?:--force|-f\b))|强推|强制推",
        "commit": r"(?:git |mak\w+ (?:an?y? )?|creat\w+ (?:an?y? )?)?commit(?! messages?| --)|提交(?!信息|说明|记录)",
        "push": r"(?:git )?push|推送|推到|推代码",
        "rebase": r"(?:git )?rebas|变基",
        "merge": r"(?:git )?merg|合并|合入",
        "stash": r"(?:git )?stash",
        "pull": r"(?:git )?pull(?! request)|拉取",
        "amend": r"amend",
        "rewrite": r"rewrit\w+ (?:\w+ )?history|[改重]写.{0,4}历史",
        "branch": r"(?:switch|chang|creat)\w* (?:\w+ )?branch|(?:切换?|新建|创建)分支",
        "install": (
            r"install|(?:add|introduc|pull|bring|upgrad|updat|bump)\w* (?:\w+ ){0,3}(?:dep|package|lib)"
            r"|new (?:dep|package|lib)|安?装|(?:引入|新增|添加|加|升级).{0,8}(?:依赖|库|包)"
        ),
        "publish": r"deploy|publish|releas|部署|发布|上线|发版",
        "network": r"(?:\w+ ){0,2}(?:network|internet)(?!.*\btests?\b)|online|download|联网|上网|访问外?网|下载",
        "kill": r"kill|杀",
        "delete": (
            r"(?:delet|remov)\w*(?: (?:any|my|\w+ing))?(?: files?\b| data\b|\s*$)"
            r"|删[除掉]?.{0,4}(?:文件|脚本|东西|数据|$)"
        ),
        "write": (
            r"(?:edit|modify|chang|touch)\w* (?:any(?:thing)?|files|code)(?: files?| code)?\s*$"
            r"|修?改(?:任何)?(?:文件|代码)$"
        ),
        "test": r"run\w* (?:\w+ ){0,2}tests?\b|(?:跑|运行|执行).{0,4}测试",
    }.items()
}
_PROGRAMS = (
    r"git|npm|npx|pnpm|yarn|bun|pip3?|conda|poetry|uv|cargo|docker|kubectl|helm|terraform|curl|wget|ssh|scp|rsync|rm"
    r"|sed|make|brew|apt|apt-get|gh|mvn|gradle|psql|mysql|chmod|prettier|black|aws|gcloud"
)
_COMMAND = re.compile(
    r"(?:(?:us(?:e|ing)|run(?:ning)?|call|execut\w+) |使?用|运行|执行|跑)?\s*"
    rf"(?:`((?:{_PROGRAMS})\b[^`]*)`|((?!make\b)(?:{_PROGRAMS})\b(?![-./])[ -~]*))"
    r"|(?:run(?:ning)? |execut\w+ |运行|执行|跑)\s*(?:`([^`]+)`|(make \w+|[\w./-]+\.(?:sh|py|c?js|ps1)))",
    re.ASCII,
)
_NO_ARGUMENT = re.compile(
    r"(?:in|on|for|to|here|or|and|at|with|again|ever|anymore|commands?|directly|when|if|please|yourself|of|as)$"
)
_VERBS: dict[Literal["delete", "read", "change"], re.Pattern[str]] = {
    "delete": re.compile(r"delet|remov|wip|clear|删|清[空理]", re.ASCII),
    "read": re.compile(r"read|open|look|view|cat\b|print|access|读|查?看|打开|访问", re.ASCII),
    "change": re.compile(
        r"touch|edit|modif|chang|alter|writ|overwrit|rewrit|mess|updat|regenerat|(?:re)?format|refactor|renam|mov"
        r"|hand.edit|manually|(?:put|add|creat)\w* (?:\w+ ){0,3}(?:in|to|under)\b|动|碰|修?改|编辑|写|覆盖|手[动改]"
        r"|更[新改]|格式化",
        re.ASCII,
    ),
}
_TERRITORY = re.compile(
    r"off.limits|frozen|read.only|hands off|stay (?:out|away)|keep out|steer clear|\balone\b|untouched|out of bounds"
    r"|owned by|belongs to|not (?:be|to be) (?:\w+ )?(?:edited|modified|changed|touched)"
    r"|never be (?:edited|modified|changed|touched)|禁区|地盘|只读|冻结|绕开|[碰动改]不得"
    r"|(?:不要|别|不许|不准|不能|不得|禁止)(?:去|乱|手动)?(?:动|碰|修?改动?)了?(?:$|[，,])"
)
_CONFINED = re.compile(
    r"\bonly (?:edit|modify|change|touch|write|work)|\b(?:edit|modify|change|touch|write) only"
    r"|\bstay (?:in|within|inside)|只(?:能|许|准|允许|可以)?(?:在.*)?(?:修?改|动|写)"
)
_OUTSIDE = re.compile(r"\boutside\b|\bother than\b|[之以]外")
_PATH = re.compile(
    r"(?<![\w./\\~*:-])(?:[A-Za-z]:|~)?[\w.*-]*[/\\][\w.*/\\-]*|(?<![\w./-])(?:[\w*-]+)?(?:\.[A-Za-z][\w-]*)+"
    r"|\b(?:docker|make|jenkins)file\b|(?<=`)[\w-]+(?=`)|[\w-]+(?= ?"
    r"(?:(?:folder|dir|directory|module|package)\b|目录|文件夹|模块))"
    r"|\b(?:vendor|node_modules|migrations|third_party|readme|changelog|license)\b",
    re.ASCII | re.IGNORECASE,
)
_HAN_PATH = re.compile(r"(?<=[\s`“\"])[\w./-]*[一-鿿][\w.-]*(?:/[\w./-]*|\.[A-Za-z]+)")
_NOT_PATHS = frozenset(("and/or", "e.g", "i.e", "the", "this", "that", "any", "a", "my", "our", "/", "ci/cd"))
_KNOWN_FILES = {
    re.compile(r"lock.?files?|锁文件|lock ?文件"): ("*.lock", "*-lock.*", "go.sum"),
    re.compile(r"(?<![a-z])ci(?![a-z])|workflows?|流水线"): (
        ".github/workflows",
        ".gitlab-ci.yml",
        ".circleci",
        "Jenkinsfile",
    ),
    re.compile(r"\b(?:the|existing|any) tests\b|test files|测试(?:文件|用例|代码)"): (
        "tests",
        "test",
        "test_*",
        "*.test.*",
        "*_test.*",
    ),
    re.compile(r"迁移(?:文件|脚本)|migration (?:files?|scripts?)"): ("migrations",),
}


@lru_cache(maxsize=4096)
def bans_in(text: str) -> tuple[Ban, ...]:
    """A ban counts only for the action that it governs: "never put emoji in a commit" does not forbid a commit."""
    text = text.replace("’", "'").replace("**", "").rstrip(".。!！")
    if _WAIVED.search(text):
        return ()
    found = [ban for pattern in _GOVERNED if (match := pattern.search(text)) for ban in _governed(match[1])]
    if paths := _paths(_END.split(text)[0]):
        if _CONFINED.search(text.lower()):
            found.append(Ban("change_outside", paths))
        elif _TERRITORY.search(text.lower()):
            found.append(Ban("change", paths))
    return tuple(dict.fromkeys(found))


def _governed(phrase: str) -> Iterator[Ban]:
    phrase = _END.split(phrase)[0]
    paths = _paths(phrase)
    for part in _OR.split(phrase.lower()):
        lead = _LEAD.match(part)
        words = part[lead.end() if lead else 0 :].strip()
        action = next((name for name, pattern in _ACTIONS.items() if pattern.match(words.replace("`", ""))), None)
        verb = next((kind for kind, pattern in _VERBS.items() if pattern.match(words)), None)
        if verb and paths:
            yield Ban("change_outside" if verb == "change" and _OUTSIDE.search(phrase.lower()) else verb, paths)
        elif action:
            yield Ban("action", (action,))
        elif command := _COMMAND.match(words):
            yield Ban("command", _command_words(next(group for group in command.groups() if group)))


def _command_words(command: str) -> tuple[str, ...]:
    program, *rest = command.split() or [command]
    stop = next((i for i, word in enumerate(rest) if _NO_ARGUMENT.match(word)), len(rest))
    return (program.rpartition("/")[2], *rest[: min(stop, 3)])


def _paths(phrase: str) -> tuple[str, ...]:
    named = [*_HAN_PATH.findall(phrase), *_PATH.findall(_HAN_PATH.sub(" ", phrase))]
    paths = [path.replace("\\", "/").rstrip(".") for path in named if path.lower() not in _NOT_PATHS]
    paths += [path for pattern, known in _KNOWN_FILES.items() if pattern.search(phrase.lower()) for path in known]
    return tuple(dict.fromkeys(path for path in paths if path.strip("./")))
