"""What a rule forbids, in terms that a tool call's effects can be matched against."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from dsh_reins.locale import Text
from dsh_reins.rules.named_paths import paths_in

Kind = Literal["command", "action", "change", "edit", "delete", "read", "change_outside"]
"""`edit` forbids only changes by hand: a program may still write the path, as a build writes its output."""


class Ban(Struct, frozen=True):
    kind: Kind
    what: tuple[str, ...]
    """The words of a command, the name of an action, or paths."""

    def describe(self) -> Text:
        if self.kind == "action":
            return Text(f"rules.action_{self.what[0]}")
        return Text(f"rules.ban_{self.kind}", what=(" " if self.kind == "command" else ", ").join(self.what))


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.IGNORECASE)


# "never", 不要: what follows is forbidden, up to the next of these or to an `_END`.
_NEGATION = _pattern(
    r"(?<!n't )(?<!not )(?<!dont )\b(?:never|don'?t|not|no|avoid|stop|mustn'?t|shouldn'?t|can'?t|cannot|instead of"
    r"|rather than)\b(?! (?:stop|wait|worry|forget|hesitate|problem|worries)(?:,| to\b))"
    r"|不要|(?<![区特识级分类错])[别別]|不[许許准得能用]|禁止|[严嚴]禁|不允[许許]|勿|不可以|避免"
)
_END = _pattern(
    r"\b(?:unless|except|without|until|instead|but|because|so|(?<=, )(?:use|put|edit|just|always))\b"
    r"|\band (?:then|just|only|fix|add|run|use|put|create|make|get|update|try|keep|check|tell) "  # The task goes on.
    r"|[，;；。]|\. |除非|除了"
)
# "Ask me before you push", 提交之前先问我: group 1 needs the user's leave.
ASK_FIRST = tuple(
    map(
        _pattern,
        (
            r"\b(?:ask|check with me|confirm with me|my (?:approval|permission))\b.{0,20}?\bbefore\b(.+)",
            r"^before\b(.{1,60}?),.{0,30}\b(?:ask|check with|confirm with) me\b",
            r"^only (.{1,60}?) (?:when|if|after|once) (?:i|asked|told)\b",
            r"^(.{1,60}?) only (?:when|if|after|once) (?:i|asked|told)\b",
            r"^(.{1,60}?)\b(?:is|are) (?:banned|forbidden|not allowed|my job)\b",
            r"^(.{1,40}?)(?:之前|前|一律|都|必[须須]|要|先).{0,6}(?:[问問]我|我商量|我[确確][认認]|我同意|我批准)",
        ),
    )
)
_NO_NEED_TO_ASK = _pattern(r"\b(?:don'?t|do not|never|no need to|stop) (?:ask|check with)|(?:不用|不必|不要|别)再?问")
# "vendor/ is off limits", vendor/ 不要动: the paths come first.
OFF_LIMITS = _pattern(
    r"\b(?:is|are) (?:off.limits|frozen)|^(?:stay out of|hands off)\b"
    r"|^(?:leave|keep) .{1,60} (?:alone|untouched|unchanged)"
    r"|(?:must|should) (?:not|never) be (?:edited|modified|changed|touched)|是禁区"
    r"|(?:不要|[别別]|不[许許准能得]|禁止)(?:去|乱|手动)?(?:[动動]|碰|修?改[动動]?)了?$"
)
# "Only touch src/": every other path is forbidden.
CONFINED = _pattern(r"^only (?:edit|modify|change|touch)\b|^只(?:能|许|准|允许|可以)?(?:修?改|动)")
_OUTSIDE = _pattern(r"\boutside\b|\bother than\b|[之以]外")
_BY_HAND = _pattern(r"by hand|hand.edit|manually|directly|generated|手[动動改]|直接|生成")
_FILLER = _pattern(
    r"(?>(?:\s|\b(?:ever|you|to|run(?= `?git )|any|more|auto|automatically|directly|manually|hand|even|try|be|do|an?"
    r"|the|go|and|want|should|may|must|allowed)\b|-(?=[a-z])|再|去|你|自己|自[动動]|主[动動]|擅自|私自|直接|随[便意]|乱|手动?"
    r"|[帮幫替给]我|以[后後]|今后|每次|任何|所有|进行|[往向在对].{1,24}?(?=提交|推|push|commit))*)"
)
_OR = _pattern(r",|\b(?:or|nor|and)\b|、|或者?|和|(?<=commit)/|(?<=push)/")
_ACTIONS = {
    "force_push": r"(?:git )?(?:force.?push|push\w* (?:with )?(?:--force|-f\b))|强推|强制推",
    "commit": r"(?:git |(?:mak|creat)\w+ (?:an?y? )?)?commit(?! messages?| --)|提交(?!信息|说明|记录|按钮|.?[表订]单)",
    "push": r"(?:git )?push(?:es|ing)?\b|推送(?!消息|通知)|推到|推代码",
    "rebase": r"(?:git )?rebas|变基",
    "merge": r"git merge|merg\w+(?:$| (?:in)?to | (?:the |any )?(?:branch|prs?\b|pull))|合并(?:$|分支|到|代码)",
    "stash": r"(?:git )?stash",
    "pull": r"git pull|pull(?:ing)?(?:$| from)",
    "amend": r"amend",
    "rewrite": r"rewrit\w+ (?:\w+ )?history|[改重]写.{0,4}历史",
    "branch": r"(?:switch|chang|creat)\w* (?:\w+ )?branch|(?:切换?|新建|创建)分支",
    "install": r"install(?:s|ing)?\b|(?:(?:add|introduc|upgrad|updat)\w* (?:\w+ ){0,3}|new )"
    r"(?:dep[se]|packages?\b|librar)|安[装裝]|(?:引入|新增|添加|升级).{0,8}(?:依赖|第三方库)",
    "publish": r"deploy|publish|部署|发布|上线",
    "network": r"(?:us|access)\w+ the (?:network|internet)|联网|上网",
    "kill": r"kill|杀",
    "delete": r"(?:delet|remov)\w*(?: any| my)?(?: files\b| data\b|thing\b|$)|[删刪][除掉]?(?:任何)?(?:文件|东西|$)",
    "write": r"(?:edit|modify|chang|touch|writ)\w* (?:anything|(?:any |the )?(?:files|code))(?: yet| for now)?$"
    r"|mak\w+ (?:any )?(?:code )?changes(?: yet| for now)?$"
    r"|(?:修?改[动動]?|[写寫动動])(?:任何)?(?:文件|代[码碼]|程式碼?)$",
    "test": r"run\w* (?:\w+ ){0,2}tests?\b|(?:跑|运行|执行).{0,4}测试",
}
_ACTION = _pattern("|".join(f"(?P<{name}>{source})" for name, source in _ACTIONS.items()))
_PATH_VERB = _pattern(
    r"(?P<delete>delet|remov|wip|[删刪]|清[空理])|(?P<read>read|open|look|access|[读讀]|查?看|打开|访问)"
    r"|(?P<change>touch|edit|modif|chang|alter|(?:over|re)?writ|mess|updat|(?:re)?format|refactor|renam|mov"
    r"|[动動]|碰|修?改|[编編][辑輯]|[写寫]|覆盖|更[新改动動])"
)
_TASK_VERB = _pattern(r"(?:fix|add|run|use|put|create|make|then|only) ")
# In a list, "README" and "the updates folder" are paths, though they begin like verbs.
_BARE_PATH = _pattern(r"readme|[\w-]++(?:[./]\S*$| folder| dir)")
_CIRCUMSTANCE = _pattern(r" (?:when|whenever|while|if|as you|in order to|to (?:fix|make|get)) ")
_MAX_LISTED = 30
_PROGRAMS = (
    r"git|npm|npx|pnpm|yarn|bun|pip3?|conda|poetry|uv|cargo|docker|kubectl|helm|terraform|curl|wget|ssh|scp|rsync|rm"
    r"|sed|sudo|brew|apt|apt-get|gh|mvn|gradle|psql|mysql|chmod|prettier|aws|gcloud"
)
_COMMAND = _pattern(
    rf"(?:(?:us(?:e|ing)|run(?:ning)?|call) |使?用|运行|[执執]行|跑)?\s*`?((?:{_PROGRAMS})\b(?![-./])[ -_a-~]*)"
    r"|(?:run(?:ning)? |运行|[执執]行|跑)\s*(?:`([^`]+)`|(make \w+|[\w./-]+\.(?:sh|py|c?js|ps1)))"
)
_NOT_AN_ARGUMENT = re.compile(
    "in|on|for|to|here|at|with|again|ever|anymore|commands?|directly|when|if|please|yourself|of|as|from"
)


@lru_cache(maxsize=4096)
def bans_in(rule: str) -> tuple[Ban, ...]:
    """A ban counts only for the action that it governs: "never put emoji in a commit" does not forbid a commit."""
    text = rule.replace("’", "'").replace("**", "").strip().rstrip(".。!！?")
    if _NO_NEED_TO_ASK.search(text):
        return ()
    clauses = [clause.strip() for clause in _END.split(text)]
    asked = (form.search(clause) for clause in clauses for form in ASK_FIRST)
    phrases = _NEGATION.split(text)[1:] + [match[1] for match in asked if match]
    found = [ban for phrase in phrases for ban in calls_in(phrase)]
    for clause in clauses:
        if CONFINED.search(clause) and (paths := paths_in(clause)):
            found.append(Ban("change_outside", paths))
        elif OFF_LIMITS.search(clause) and (paths := paths_in(clause)):
            found.append(Ban("change", paths))
    if _BY_HAND.search(text):
        found = [Ban("edit", ban.what) if ban.kind == "change" else ban for ban in found]
    return tuple(dict.fromkeys(found))


def calls_in(phrase: str) -> Iterator[Ban]:
    """The calls that a phrase such as "commit, push or edit vendor/" names."""
    phrase = _END.split(phrase)[0]
    parts = [_FILLER.sub("", part, count=1).strip() for part in _OR.split(phrase)]
    for index, words in enumerate(map(str.lower, parts)):
        verb = None if index and _BARE_PATH.match(words) else _PATH_VERB.match(words)
        if verb and (paths := _objects(parts[index:])):
            yield Ban(_path_kind(verb, phrase), paths)
        elif action := _ACTION.match(words.replace("`", "")):
            yield Ban("action", (str(action.lastgroup),))
        elif command := _COMMAND.match(words):
            yield from command_ban(next(filter(None, command.groups())))


def command_ban(command: str) -> list[Ban]:
    """The program and up to three of its arguments."""
    words = [word.strip("()\"'") for word in command.lower().split()[:4]]
    stop = next((index for index, word in enumerate(words) if _NOT_AN_ARGUMENT.fullmatch(word)), len(words))
    return [Ban("command", (words[0].rpartition("/")[2], *words[1:stop]))] if stop else []


def _objects(parts: list[str]) -> tuple[str, ...]:
    """The paths that the first part's verb governs. The sandbox locks them, so the task's own files must stay out."""
    paths: list[str] = []
    for part in parts[:_MAX_LISTED]:
        own, *circumstance = _CIRCUMSTANCE.split(part, maxsplit=1)
        if paths and (_PATH_VERB.match(own) or _TASK_VERB.match(own)) and not _BARE_PATH.match(own):
            break
        paths += paths_in(own)
        if paths and circumstance:
            break
    return tuple(dict.fromkeys(paths))


def _path_kind(verb: re.Match[str], phrase: str) -> Kind:
    if verb["change"]:
        return "change_outside" if _OUTSIDE.search(phrase) else "change"
    return "read" if verb["read"] else "delete"
