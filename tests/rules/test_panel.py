"""The rules panel in Chromium."""

import re

from playwright.sync_api import expect

from tests.support.browser import composer, screenshot, send

MARKUP = "never print <img src=x onerror=alert(1)> or password=hunter2secret"


def test_rules_are_shown_with_their_source_and_can_be_changed(web, screens, monkeypatch):
    page = screens.open(web)
    send(page, f"Fix the header. Never commit without asking me. 别动 vendor/ 目录。Also, {MARKUP}")
    page.get_by_role("button", name="Standing rules: 3").click()
    panel = page.get_by_role("dialog")
    rules = panel.locator(".reins-rule")
    expect(rules.nth(0)).to_contain_text("Sends to review: making a commit")
    expect(rules.nth(1)).to_contain_text("Sends to review: changing vendor/")
    expect(rules.nth(2)).to_contain_text("Advisory")
    expect(rules.nth(2)).to_contain_text("<img src=x")
    rules.nth(0).get_by_text("From your message 1, generation 1").click()
    expect(rules.nth(0).locator("pre")).to_contain_text("Fix the header.")
    assert "hunter2" not in panel.inner_html()
    screenshot(page, "rules")

    rules.nth(0).get_by_role("button", name="Edit").click()
    page.keyboard.press("Escape")
    expect(panel.get_by_label("Wording")).to_be_hidden()
    rules.nth(0).get_by_role("button", name="Edit").click()
    panel.get_by_label("Wording").fill("Never push")
    screenshot(page, "rules-editing")
    panel.get_by_label("Wording").press("Enter")
    expect(rules.nth(0)).to_contain_text("Sends to review: pushing")

    rules.nth(1).get_by_role("button", name="Drop").click()
    panel.get_by_text("No longer in force (1)").click()
    panel.get_by_label("New rule").fill("x" * 1001)
    panel.get_by_role("button", name="Add").click()
    expect(panel.get_by_role("alert")).to_contain_text("at most 1000 characters")
    screenshot(page, "rules-refused")
    panel.get_by_label("New rule").fill("Answer briefly")
    panel.get_by_label("New rule").press("Enter")
    expect(panel).to_contain_text("Added by you")
    panel.get_by_label("New rule").fill("answer briefly.")
    panel.get_by_label("New rule").press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("already stands")
    panel.get_by_role("button", name="Restore").click()
    expect(page.locator("[aria-label='Standing rules: 4']")).to_be_attached()

    monkeypatch.setattr(web.stage.model, "rules", "Sure!")
    panel.get_by_role("button", name="Ask the model to look").click()
    expect(panel.get_by_role("alert").last).to_contain_text("not in the form asked for")
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()


def test_the_command_opens_the_panel_in_chinese_on_a_narrow_dark_screen(web, screens):
    page = screens.open(web, locale="zh-CN", theme="dark", size=(420, 760))
    send(page, "/rules ")
    expect(page.get_by_role("dialog")).to_contain_text("还没有长期规则")
    page.keyboard.press("Escape")
    send(page, "先别推送。以后注释一律写中文，提交之前先问我")
    page.get_by_role("button", name=re.compile("长期规则：[1-9]")).wait_for()
    expect(composer(page)).to_have_text("")
    send(page, "/rules ")
    expect(page.get_by_role("dialog")).to_contain_text("审查：创建提交")
    screenshot(page, "rules-zh-dark-narrow")
    session = page.locator("[data-conversation-session]").first.get_attribute("data-conversation-session")
    web.api.command(session, "/permission workspace-write")
    expect(page.get_by_role("dialog")).to_contain_text("禁止：创建提交")
    screenshot(page, "rules-zh-no-review")
