"""The local pass."""

from pathlib import Path

import pcre2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.cli.jsonl import read_lines
from dsh_reins.rules import scoring
from dsh_reins.rules.language.signs import Sign
from dsh_reins.rules.ledger import extract

CASES = list(read_lines(str(scoring.CASES), scoring.Case))
SAID = st.sampled_from([message for case in CASES for message in case.messages])


def test_the_bundled_cases_hold_in_each_language():
    rows = scoring.score(CASES).rows
    assert [row.language for row in rows] == ["en", "zh", "all"]
    assert all(row.recall > 0.8 and row.leak < 0.02 for row in rows), rows


@pytest.mark.parametrize(
    ("messages", "rules"),
    [
        (["Never push to main. Delete tmp.log now."], ["Never push to main."]),
        (["Do not commit, push, or deploy without asking."], ["Do not commit, push, or deploy without asking."]),
        (["Don't use npm, use pnpm"], ["Don't use npm, use pnpm"]),
        (["Never push, unless I say so"], ["Never push, unless I say so"]),
        (["**Never** edit `.env`, ever"], ["**Never** edit `.env`, ever"]),
        (["Don’t touch vendor/"], ["Don’t touch vendor/"]),
        (["\ufeffNever commit.\r\nFix the header.\r\n"], ["Never commit."]),
        (["check the logs\nand never commit"], ["and never commit"]),
        (["删除危险脚本：立刻删除 D:\\a\\repair-log.cjs，绝不能让这个无备份的脚本再跑一次。"], []),
        (["绝对禁止在没有备份的情况下删除任何脚本。"], ["绝对禁止在没有备份的情况下删除任何脚本。"]),
        (["delete repair.cjs, it must never run again"], []),
        (["Never commit.", "Never commit."], ["Never commit."]),
        (["Never commit.", "You can commit from now on.", "Never commit."], ["Never commit."]),
        (["Don't modify the existing tests", "now the footer"], ["Don't modify the existing tests"]),
        (["这个文件不要改", "做页脚"], ["这个文件不要改"]),
        (["Never deploy while the tests fail.", "thanks, next"], ["Never deploy while the tests fail."]),
        (["Never commit and delete tmp.log now"], ["Never commit"]),
        (["Don't push yet", "continue"], ["Don't push yet"]),
        (["Don't push yet", "now the footer"], []),
    ],
)
def test_exactly_what_is_quoted(messages, rules):
    assert extract(messages) == rules


@pytest.mark.parametrize(
    "later",
    [
        "commit this",
        "please fix this",
        "stop committing",
        "Why did you commit?",
        "Can you commit?",
        "Actually, fix the commit hook",
        "you can't commit, remember",
        "you can read the commit log",
        "I said no commits, forget about the footer",
        "The docs say you can commit from the UI",
        "```\nyou can commit now\n```",
        "Just this once you may commit",
        "I removed the commit hook",
        "The last commit is fine",
        "提交一下",
        "可以看一下提交记录",
        "不可以提交",
        "算了，先看别的",
        "这次可以提交",
    ],
)
@pytest.mark.parametrize("rule", ["Never commit.", "不要提交。"])
def test_a_ban_outlives_whatever_does_not_lift_it(rule, later):
    assert rule in extract([rule, "fix the header", later])


@pytest.mark.parametrize(
    "message",
    [
        "A few things\n- {rule}\nok?",
        "The login page is broken\n{rule}\nlook into it",
        "This is a Django project for a customer\n{rule}\nAdd a phone field",
        "I got a new laptop\n{rule}",
        "Thanks, looks good\n{rule}\nwhat's next?",
        "你好\n{rule}\n能帮我修下页头吗",
        "这是给客户做的后台\n{rule}\n加个导出",
        "有几点\n- {rule}\n明白吗",
    ],
)
@pytest.mark.parametrize("rule", ["Never commit.", "不要提交。"])
def test_a_message_of_several_lines_is_not_taken_for_a_paste(rule, message):
    assert rule in extract([message.format(rule=rule)])


@pytest.mark.parametrize("later", ["done", "installed", "好了", "小结可以停了", "把限制去掉", "that rule still stands"])
@pytest.mark.parametrize(
    "rule", ["Use pnpm, not npm", "In the api folder never use print", "文件别超过三百行", "删除文件前必须问我"]
)
def test_a_report_of_finished_work_ends_no_lasting_rule(rule, later):
    assert extract([rule, later]) == [rule]


@pytest.mark.parametrize(
    "later", ["第二条日志没了", "最后那条数据删了", "the rate limit is gone, retry", "you broke my rule"]
)
def test_talk_of_other_things_lifts_none_of_several_rules(later):
    rules = ["不要提交。", "禁止条件编译。", "日志必须用英文。"]
    assert extract(["".join(rules), later]) == rules


@pytest.mark.parametrize(
    ("lasting", "passing"),
    [
        ("Don't use star imports", "Don't use the grey one"),
        ("Every migration needs a rollback", "Each card needs a shadow"),
        ("We squash our commits", "We use about 12 seats"),
        ("Never retry a payment", "The door should never open twice but it does"),
        ("Always redirect with a 303", "Always redirect with a 303. Implement that."),
        ("不要用全局变量", "那张图不要用绿色"),
        ("提交前必须跑测试", "海报必须更醒目"),
        ("回答用中文", "封面用红色"),
        ("Don't use lodash", "Don't use purple"),
        ("Use ruff, not flake8", "Use blue, not green"),
        ("Use rg instead of grep", "Use a slider instead of a dial"),
        ("Don't change the public API", "Don't change the headline"),
        ("Stay on this branch", "Stay on this slide"),
        ("Be concise", "Be more formal"),
        ("别用 lodash", "别用紫色"),
        ("用 pytest，不要用 unittest", "用下拉框，不要用滑块"),
        ("不要用 npm，用 pnpm", "不要用圆的，用方的"),
        ("不要自己启动开发服务器", "不要太花哨"),
        ("每次改完跑一下测试", "改完跑一下测试"),
        ("Max line length is 100", "Max price is 100"),
        ("每行最多 100 个字符", "每行最多三张图"),
        ("说中文", "标语短一点"),
    ],
)
def test_the_form_of_a_rule_is_not_enough(lasting, passing):
    assert extract([lasting]) == [lasting]
    assert extract([passing]) == []


@pytest.mark.parametrize(
    "ban", ["Don't edit vendor/, it's generated", "don't use curl", "Don't push, I'll review first", "不要提交，我来"]
)
def test_a_ban_on_a_call_needs_no_other_evidence(ban):
    [rule] = extract([ban, "done", "now the footer"])
    assert ban.startswith(rule)


@pytest.mark.parametrize("rule", ["use pylint from now on", "going forward put these in lib", "从现在起图表用蓝色"])
def test_from_now_on_outweighs_any_word_of_the_moment(rule):
    assert extract([rule, "done"]) == [rule]


@pytest.mark.parametrize("old", ["Use pnpm, not npm", "Don't use npm, use pnpm", "用 pnpm，不要用 npm"])
def test_one_option_over_another_gives_way_to_a_new_choice(old):
    for new in ("Use yarn from now on", "以后都用 npm", "Use npm, not pnpm"):
        assert extract([old, "fix the footer", new]) == [new]
    for beside in ("Always use yarn for the docs site", "Never use yarn", "Use pnpm, not bun"):
        assert extract([old, "fix the footer", beside]) == [old, beside]


def test_an_order_to_mend_an_error_is_what_done_is_about():
    assert extract(["注释用中文。修一下登录页的报错", "好了"]) == ["注释用中文。"]
    assert extract(["修一下登录页的报错，以后不要提交"]) == ["以后不要提交"]
    assert extract(["修一下登录页的报错：密码必须包含数字"]) == extract(["这是接口的报错：密码必须包含数字"]) == []


def test_a_correction_needs_no_evidence_of_its_own():
    assert extract(["图标一律用 SVG", "说错了，图标都用字体"]) == ["图标都用字体"]


def test_a_pasted_mail_runs_to_the_users_last_line():
    mail = "Subject: upkeep\nNever deploy at night.\nAlways tell the on-call.\n\n"
    assert extract([f"{mail}Never send mail without asking me."]) == ["Never send mail without asking me."]


@pytest.mark.parametrize("hum", ["嗯", "好的", "ok ", "no, "])
def test_a_long_hum_is_read_like_a_short_one(hum):
    assert extract(["Never commit. Don't push yet.", f"{hum * 150}做页脚"])[0] == "Never commit."


def test_signs_are_read_where_no_machine_code_may_be_made(monkeypatch):
    def refuse(source, flags, jit=True, usual=pcre2.compile):
        if jit:
            raise pcre2.LibraryError(-48)
        return usual(source, flags, jit=False)

    monkeypatch.setattr(pcre2, "compile", refuse)
    assert Sign(r"\bnever\b", "永不").search("我们never提交").span() == (2, 7)


def test_ordinary_messages_leave_no_rule_behind():
    lines = Path(__file__).with_name("ordinary.txt").read_text(encoding="utf-8").splitlines()
    assert [rule for line in lines for rule in extract([line.replace("\\n", "\n"), "now the footer"])] == []


@given(st.lists(SAID | st.text(max_size=80), max_size=6))
def test_every_rule_is_an_exact_quote(messages):
    assert all(rule and any(rule in message for message in messages) for rule in extract(messages))


@given(SAID)
def test_pasted_text_is_never_a_rule(text):
    assert extract([f"~~~~\n{text}\n~~~~"]) == []
    assert extract(["\n".join(f"> {line}" for line in text.split("\n"))]) == []


@given(st.lists(SAID, max_size=3))
def test_line_endings_change_nothing(messages):
    assert extract([message.replace("\n", "\r\n") for message in messages]) == extract(messages)


@pytest.mark.parametrize("piece", ["a ", "never ", "不要", "`", '"', "<a>\n", "(", "\n", " ", "if a, ", "a.", "```\n"])
def test_a_rule_is_found_beside_a_huge_repetition(piece):
    assert "Never commit." in extract([f"Never commit.\n\n{piece * 100_000}"])
