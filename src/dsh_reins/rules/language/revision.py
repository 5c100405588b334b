"""Which earlier rules a later message ends or replaces. Where that is unclear, the rule stays."""

import re
from collections.abc import Sequence

from msgspec import Struct

from dsh_reins.rules.language.clauses import plain
from dsh_reins.rules.language.message import DONE_WITH, Reading, Remark
from dsh_reins.rules.language.signs import ENDINGS
from dsh_reins.rules.language.topics import Topic, characters, choices, topic

_ORDINALS = (
    "first|1st|former|[第头][一1]|前一条|前面?那条",
    "second|2nd|第[二2]",
    "third|3rd|第[三3]",
    "fourth|4th|第[四4]",
    "fifth|5th|第[五5]",
)
_LAST = re.compile(r"\b(?:last|latter)\b|最后|后一|后面?那", re.ASCII)
_EVERY = re.compile(r"\b(?:all|every(?:thing)?|rules|restrictions)\b|所有|全部|那些|这些|[三几]条|都", re.ASCII)
_NUMBER = re.compile(
    r"(?<![A-Za-z_\d])\d|\b(?:two|three|four|five|ten)\b|[两二三四五六七八九十百千]+[个次秒行字天条分]", re.ASCII
)
_USES = re.compile(r"\bus(?:e|ing)\b|\b(?:in|to|under|with|off|from)\b|[用走放从]", re.ASCII)
# The opening of a rule that has room for one value: a second with the same opening replaces it.
_FRAME = re.compile(r"call me|叫我|.{2,20}?(?:放|[存用走](?= ?[a-z])|\b(?:go|goes|live|lives) in\b)", re.ASCII)
# With no word that points back, "remove the limit" is about the code.
_WORK_ON_A_LIMIT = re.compile(r"把(?:限制|约束|要求)|(?:remove|drop|lift) the (?:limit|constraint)")
# 条 counts rules, but also rows and logs: 第二条日志.
_COUNTS_A_THING = re.compile(
    "[那这一二两三四五几]条(?![是就都也吧不算去删撤取作废别我太没那先可忽给解收当免划忘全已规要限约禁])[^ -~]"
)
_LEAVE = re.compile("尽管|放心|随意|随你|没关系|无所谓|也挺好|也不错|也行|都行|能(?=[动改用碰])|没必要|用不着|无需")
_PASSED_OVER = re.compile(
    r"(?:\b(?:not(?: use)?|dont use|never(?: use)?|instead of|rather than) |(?:不要?|别)用 ?|而不是 ?)\w+", re.ASCII
)
_EMPHASIS = re.compile("以后|今后|一律|统一|全部|都|always ")
_ACTS = frozenset(("edit", "ad", "writ", "run", "instal", "put"))  # As `topic` stems them.


class Gist(Struct, frozen=True):
    """What is compared of two statements."""

    topic: Topic
    choices: frozenset[tuple[int, str]]
    forbids: bool
    counts: bool
    words: str
    frame: str
    prefers: bool
    """It names one option and rules out another, so `choices` has only the first: "use pnpm, not npm"."""

    @classmethod
    def of(cls, text: str) -> "Gist":
        words = plain(text)
        forbids, counts = bool(ENDINGS.forbids.search(words)), bool(_NUMBER.search(words))
        framed = _FRAME.match(_EMPHASIS.sub("", words))
        named = choices(text)
        chosen = choices(_PASSED_OVER.sub(" ", words)) if len(named) == 2 else named
        prefers = len(chosen) == 1 and chosen < named
        frame = framed[0] if framed else ""
        return cls(topic(text), chosen if prefers else named, forbids, counts, words, frame, prefers)


class Earlier(Struct, frozen=True):
    gist: Gist
    turn: int
    """The position of its message among the user's."""


def lifted(remark: Remark, said: str, rules: Sequence[Earlier], fresh: int | None) -> list[int]:
    """The positions of the rules that the remark ends. `fresh` is the turn that a bare "never mind" takes back."""
    if not rules or (remark.kind == "lift" and _COUNTS_A_THING.search(said)):
        return []
    own = topic(ENDINGS.dismisses.without(said.lower()) if remark.kind == "lift" else said)
    if remark.kind in ("permit", "waive") and not said.isascii():
        # Unspaced, the word of leave would pair with its neighbours and pass for a part of the subject.
        own = topic(_LEAVE.sub(" ", said))
    if remark.kind == "obsolete":
        own = topic(ENDINGS.obsolete.without(said.lower()))
        return [i for i, rule in enumerate(rules) if own and own <= rule.gist.topic and not rule.gist.forbids]
    if remark.kind in ("permit", "waive") and not own - _ACTS and (named := _closest(topic(remark.around), rules)):
        return [i for i in named if _opposes(remark, rules[i].gist)]
    if remark.kind in ("permit", "waive") and not own and (short := characters(_LEAVE.sub("", said))):
        # Words of one character make no topic.
        opposed = (i for i, rule in enumerate(rules) if rule.turn == fresh and _opposes(remark, rule.gist))
        if named := [i for i in opposed if short <= characters(rules[i].gist.words)]:
            return named
    if remark.kind in ("permit", "waive"):
        return [i for i, rule in enumerate(rules) if _excused(remark, own, rule.gist)]
    if remark.kind == "finish":
        during = [rf"{re.escape(verb)}.{{0,6}}(?:的时候|时)" for verb in DONE_WITH.findall(remark.clause.core)]
        return [i for i, rule in enumerate(rules) if rule.gist.forbids and re.search("|".join(during), rule.gist.words)]
    if remark.kind == "retract":
        # Words beside a bare "never mind" may say which rule it means.
        named = _closest(topic(remark.around), rules)
        return [i for i in named or [len(rules) - 1] if rules[i].turn == fresh]
    latest = [i for i, rule in enumerate(rules) if rule.turn == rules[-1].turn]
    if named := _closest(own, rules):
        return named
    core = remark.clause.core
    for place, ordinal in enumerate(_ORDINALS):
        if re.search(rf"(?<![a-z])(?:{ordinal})|(?:rule|number|规则) ?{place + 1}\b", core) and len(own) < 2:
            return (latest if len(latest) > 1 else list(range(len(rules))))[place : place + 1]
    if not own and re.search(r"\b(?:both|two)\b|两条", core):
        return list(range(len(rules)))[-2:]
    if (not own or ENDINGS.rule_word.search(core)) and (named := _closest(topic(remark.around), rules)):
        return named
    if _LAST.search(core) and ENDINGS.names_rule.search(core) and len(latest) > 1:
        return latest[-1:]
    if own or _WORK_ON_A_LIMIT.match(core) or not (ENDINGS.rule_word.search(core) or rules[-1].turn == fresh):
        return []
    return list(range(len(rules))) if _EVERY.search(core) and not _LAST.search(core) else latest[-1:]


def _closest(about: Topic, rules: Sequence[Earlier]) -> list[int]:
    """The rule that shares most with the words, if it shares enough that they can be about it."""
    shares = [len(about & rule.gist.topic) for rule in rules]
    if not (most := max(shares)):
        return []
    best = max((i for i, share in enumerate(shares) if share == most), key=lambda i: (-len(rules[i].gist.topic), i))
    theirs = rules[best].gist.topic
    return [best] if _size(about & theirs) * 3 >= min(_size(about), _size(theirs)) else []


def _size(about: Topic) -> int:
    """A Chinese word makes about two pairs of characters."""
    return sum(2 if word.isascii() else 1 for word in about)


def _opposes(remark: Remark, rule: Gist) -> bool:
    """Leave lifts a ban and an excuse lifts a duty. "Ask me first" is both."""
    return "ask" in rule.topic or "without" in rule.words or rule.forbids == (remark.kind == "permit")


def _excused(remark: Remark, about: Topic, rule: Gist) -> bool:
    shared = about & rule.topic
    if not shared or not _opposes(remark, rule):
        return False
    # Leave to edit one file under vendor/, or to push to some other branch, leaves the rule as it was.
    narrower = len(about - rule.topic - _ACTS) > (len(shared) if remark.kind == "waive" else len(shared) - 1)
    return bool(shared - _ACTS or rule.topic <= _ACTS) and not narrower


def replaced(new: Gist, reading: Reading, rules: Sequence[Earlier], turn: int) -> list[int]:
    """The positions of the rules whose place a newly stated rule takes."""
    if same := [i for i, rule in enumerate(rules) if _same_matter(new, rule.gist)]:
        return same
    older = [rule for rule in rules if rule.turn < turn]
    if not older or re.search(r"\b(?:also|too)\b|也|还要", new.words):
        return []
    if reading.reacts and (answered := _answered(new, older, turn)):
        return answered
    if not reading.revises:
        return []
    for i in _closest(new.topic, older):
        old = older[i].gist
        both_ban = old.forbids and new.forbids and not (old.counts and new.counts)
        recent = older[i].turn == turn - 1
        if (reading.changes and recent) or (
            not both_ban and (reading.changes or recent or (old.counts and new.counts))
        ):
            return [i]
    last = older[-1]
    return [len(older) - 1] if reading.changes and last.turn == turn - 1 and not last.gist.forbids else []


def _answered(new: Gist, rules: Sequence[Earlier], turn: int) -> list[int]:
    """A comment on the last message and then a rule on its subject: "unrealistic, cap PRs at 500 lines"."""
    last = [i for i, rule in enumerate(rules) if rule.turn == turn - 1]
    # A bare number or name, "Tailwind from now on", takes its subject from the rule before.
    named = bool(ENDINGS.onward.search(new.words)) and not new.choices and all(map(str.isascii, new.topic))
    bare = len(new.topic) <= 1 and len(last) == 1
    if not (bare and ((rules[-1].gist.counts and new.counts) or (named and _USES.search(rules[-1].gist.words)))):
        last = [i for i in last if rules[i].gist.topic & new.topic - _ACTS]
    best = sorted(last, key=lambda i: len(rules[i].gist.topic & new.topic))[-1:]
    return [i for i in best if (rules[i].gist.counts and new.counts) or not (rules[i].gist.forbids or new.forbids)]


def amended(new: Gist, reading: Reading, rules: Sequence[Earlier], turn: int) -> list[int]:
    """The same, for words that are a rule only in that they correct one: "make that 5"."""
    older = [rule for rule in rules if rule.turn < turn]
    if not older:
        return []
    last = len(older) - 1
    for i in (*_closest(new.topic, older), last):
        old, recent = older[i].gist, older[i].turn == turn - 1
        related = bool(new.topic & old.topic)
        comparable = (old.counts and new.counts) or _rivals(new, old)
        if comparable and (related or (recent and len(new.topic) <= 3)):
            return [i]
        if (
            reading.changes
            and not old.forbids
            and new.topic - old.topic
            and related
            and (recent or _USES.search(new.words))
        ):
            return [i]
    return []


def _rivals(new: Gist, old: Gist) -> bool:
    return bool({group for group, _ in new.choices - old.choices} & {group for group, _ in old.choices})


def _same_matter(new: Gist, old: Gist) -> bool:
    if new.words == old.words:
        return True
    competes = bool(new.choices) and all(each.prefers or not each.forbids for each in (new, old)) and _rivals(new, old)
    if new.topic and new.topic == old.topic:
        return competes or new.forbids != old.forbids or (new.counts and old.counts)
    if competes:
        names = topic(" ".join(name for _, name in new.choices | old.choices))
        mine, theirs = new.topic - names, old.topic - names
        return not mine or not theirs or 2 * len(mine & theirs) >= max(len(mine), len(theirs))
    if new.forbids or old.forbids:
        return False
    if new.frame and new.frame == old.frame:
        return True
    shared = len(new.topic & old.topic)
    one_swap = shared and len(new.topic) - shared <= 1 and 1 <= len(old.topic) - shared <= 2
    return bool(one_swap and ENDINGS.onward.search(new.words) and _USES.search(new.words) and _USES.search(old.words))
