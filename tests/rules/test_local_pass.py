"""The local pass."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.ledger import extract
from dsh_reins.user_record import shortened
from dsh_reins.user_words import may_bear_on_rules

RULES = [
    "Never commit without asking me.",
    "别动 vendor/",
    "We use pnpm in this repo.",
    "For this fix, don't touch other files.",
    "Don't modify the files in raw.",
    "dont modify the main workspace",
    "Use npm not yarn.",
    "Use pnpm, not npm",
    "Don't use npm, use pnpm",
    "用 pnpm，不要用 npm",
    "Do not commit, push, or deploy without asking.",
    "Never push, unless I say so",
    "**Never** edit `.env`, ever",
    "Don’t touch vendor/",
    "Ask me before you install anything.",
    "the legacy/ folder is off limits",
    "Only touch files under packages/web",
    "From now on, answer in haiku.",
    "Always run the linter first.",
    "以后注释写中文",
    "提交之前先问我",
    "记住，提交信息用英文",
    "用npm不要用yarn",
    "I don't want you to commit anything",
    "keep vendor/ unchanged",
    "請不要修改 config.json",
    "❌ Never commit secrets",
    "Make sure you don't touch vendor/.",
    "Remember not to commit.",
    "You're not allowed to push.",
    "Can you stop committing?",
    "no force pushing",
    "记得不要 push",
]
NO_RULES = [
    "Delete tmp.log, it must never run again.",
    "The spinner never goes away.",
    "go ahead and commit/push all changes thus far",
    "You can commit from now on.",
    "以后可以直接提交",
    "Never mind.",
    "Don't stop, commit and push",
    "No problem, commit it",
    "always crashes on start",
    "Should we never commit lock files?",
    "Don't use purple",
    "登录以后加载圈永远转不完",
    "表单为空时不要提交",
    "以后再说",
    "No push the changes to main",
    "no use npm",
    "Stop and commit what you have.",
    "stop the docker container",
    "Use git stash instead of committing this",
    "No changes to index.html were saved",
    "Can you commit this?",
    "以后端为准修改前端",
    "往后翻页的时候报错了",
    "记住密码功能不生效",
    "把按钮一律改成蓝色",
    "禁止提交空表单",
    "表单为空时 不要提交数据",
]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_quoted_exactly_wherever_it_stands(rule):
    assert extract([rule]) == [rule]
    assert extract([f"\ufeffFix the header.\r\n- {rule}\r\nThen add a footer."]) == [rule]
    assert may_bear_on_rules(rule)
    if rule.endswith("."):
        assert extract([f"Set up the project. {rule} Then add a footer."]) == [rule]


@pytest.mark.parametrize("message", NO_RULES)
def test_orders_bugs_questions_and_permissions_are_no_rules(message):
    assert extract([message]) == []


def test_ordinary_messages_leave_no_rule_behind():
    lines = Path(__file__).with_name("ordinary.txt").read_text(encoding="utf-8").splitlines()
    assert [rule for line in lines for rule in extract([line.replace("\\n", "\n")])] == []


def test_a_rule_is_found_after_a_huge_paste():
    paste = "Never push.\n" * 50_000
    assert extract([f"Look:\n```\n{paste}```\nNever commit."]) == ["Never commit."]


@pytest.mark.parametrize(
    ("task", "rule"),
    [
        ("fix the build ", "and use npm not yarn"),
        ("fix the build ", "please dont commit"),
        ("fix the build ", "but please don't commit"),
        ("修一下登录页 ", "不要动 vendor/"),
        ("修复这个问题", "但是不要提交"),
    ],
)
def test_a_ban_needs_no_comma_before_it(task, rule):
    assert extract([task + rule]) == [rule]


@pytest.mark.parametrize(
    "message",
    ["WARNING: never push", "[IMPORTANT] don't push", "警告：不要推送", "```\nDo not push\n```", "You cannot push"],
)
def test_the_model_is_asked_about_a_ban_that_the_local_pass_leaves(message):
    assert may_bear_on_rules(message)


def test_each_of_two_bans_is_a_rule():
    assert extract(["Never commit, and don't touch vendor/"]) == ["Never commit", "and don't touch vendor/"]
    assert extract(["别动 vendor/，也不要提交"]) == ["别动 vendor/", "也不要提交"]


@pytest.mark.parametrize(
    "later",
    [
        "Yes, you can commit.",
        "可以提交",
        "You can commit now.",
        "commit this",
        "Just this once, you can commit.",
        "这次可以提交",
        "You can commit from now on, but only on this branch.",
        "From now on you can't commit.",
        "以后不可以提交",
        "From now on commit messages are in English.",
        "Can you commit from now on?",
        "Can you confirm, you can commit from now on?",
        "```\nYou can commit from now on.\n```",
        "You can push from now on.",
        "Don't forget the rule about commits.",
        "thanks, next",
        "Yes, you can commit, I don't need the old code anymore",
        "You can commit, and from now on write tests first",
        "可以提交，以后注意写测试",
        "You can commit whenever you are asked",
        "From now on you can commit the docs",
        "The eslint rule about commit hooks no longer applies",
    ],
)
@pytest.mark.parametrize("rule", ["Never commit without asking me.", "提交之前先问我"])
def test_one_yes_is_one_yes(rule, later):
    assert rule in extract([rule, later])


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Never commit without asking me.", "You can commit from now on."),
        ("Never commit without asking me.", "You don't need to ask me before committing anymore."),
        ("Never commit without asking me.", "Forget the rule about commits."),
        ("Never commit without asking me.", "From now on, you can commit without asking."),
        ("Never commit.", "Forget the commit rule. Forget the push rule."),
        ("Never push to main.", "You can push to main from now on."),
        ("提交之前先问我", "以后可以直接提交"),
        ("提交之前先问我", "提交不用再问我了"),
        ("别动 vendor/", "vendor 那条限制解除了"),
        ("Don't touch vendor/", "From now on you may edit vendor."),
        ("Use pnpm, not npm", "以后都用 npm"),
        ("Don't write code.", "Ok, implement option 2"),
        ("Don't write code.", "Great, can you make the changes?"),
        ("Don't write code.", "yes please implement it"),
        ("不要提交代码", "以后可以直接提交"),
        ("先不要写代码", "好，按方案二实现"),
        ("Don't push yet", "ok, push it"),
        ("For this fix, don't touch other files.", "Thanks. Now the footer."),
    ],
)
def test_what_ends_a_rule(rule, later):
    assert extract([rule, "Never use sed.", "what are the options?"]) == [rule, "Never use sed."]
    assert {rule, "Never use sed."} & set(extract([rule, "Never use sed.", later])) == {"Never use sed."}
    assert rule in extract([rule, later, rule])


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Never push to main.", "From now on you can push to feature branches"),
        ("Never push until the tests pass.", "ok, push it"),
        ("For this fix, don't touch other files.", "Thanks, that helps. Keep going"),
        ("Never commit secrets", "You can commit from now on."),
        ("不要提交代码", "代码行数限制取消了"),
        ("Don't push yet", "push failed with an error"),
        ("Don't write code.", "build fails on CI, explain"),
        ("先不要写代码", "实现思路是什么"),
        ("先不要写代码", "开始之前先解释一下方案"),
    ],
)
def test_words_about_something_else_end_no_rule(rule, later):
    assert rule in extract([rule, later])


@pytest.mark.parametrize(
    ("rule", "paths"),
    [
        ("Don't touch vendor/ when you update src/main.py", {"change": ("vendor/",)}),
        ("Don't touch vendor/ and fix src/app.py", {"change": ("vendor/",)}),
        ("Don't touch vendor/ and run the tests", {"change": ("vendor/",)}),
        ("dont modify the main workspace and get the tests green", {}),
        ("Don't touch vendor/ or read docs/", {"change": ("vendor/",), "read": ("docs/",)}),
        ("Don't read or edit .env", {"read": (".env",), "change": (".env",)}),
        ("Don't edit a.py, README.md or the updates folder", {"change": ("a.py", "README.md", "updates")}),
        ("don't modify the files in raw please", {"change": ("raw",)}),
        ("不要动 vendor/ 和 dist/", {"change": ("vendor/", "dist/")}),
    ],
)
def test_a_ban_takes_only_the_paths_that_its_verb_governs(rule, paths):
    assert {ban.kind: ban.what for ban in bans_in(rule)} == paths


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(RULES + NO_RULES) | st.text(max_size=40), max_size=6), st.sampled_from(" \n，"))
def test_every_rule_is_an_exact_quote_and_none_comes_from_a_paste(parts, between):
    message = between.join(parts)
    assert all(rule and rule in message for rule in extract([message]))
    if "~~~~" not in message:
        assert extract([f"~~~~\n{message}\n~~~~"]) == []


@pytest.mark.timeout(120)
def test_no_repetition_stalls_the_reading():
    """At this length, a cost that grows with the square of the text runs into the time-out."""
    atoms = [*'!?;,.`"(/*-~ \n\t，。a中', "never ", "don't ", "不要", "ask me before ", "```", "you can ", "or ", "a/"]
    pick = random.Random(7)
    pieces = atoms + ["".join(pick.choices(atoms, k=pick.randint(2, 4))) for _ in range(10)]
    for piece in pieces:
        text = f"Never commit.\n{piece * (100_000 // len(piece))}"
        assert "Never commit." in extract([text]), repr(piece)
        assert may_bear_on_rules(text)
        assert shortened(text, 1000).startswith("Never commit.")
