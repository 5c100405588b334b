"""The Review tab and the approval card, in Chromium."""

import json
import subprocess

from playwright.sync_api import expect

from dsh_reins.dsh.scripted import bash
from tests.review.support import reviewing, says
from tests.support.browser import screenshot, send


def open_tab(page):
    page.get_by_role("button", name="Review", exact=True).click()
    return page.get_by_role("region", name="Review")


def test_the_tab_lists_decisions_and_each_permission_can_be_withdrawn(web, screens, reins):
    seen = reviewing(web, says("deny", "Nobody asked for <b>this</b>."))
    hostile = bash("echo '<img src=x onerror=alert(1)>' password=hunter22 > note.txt")
    web.session()  # The page opens in the newest workspace.
    page = screens.open(web)
    send(page, web.stage.model.on("Look around.", hostile, bash("grep -r x ~"), bash("git push nowhere")))
    page.get_by_role("button", name="Good response").wait_for()
    tab = open_tab(page)
    decisions, permits = tab.locator(".reins-decisions > li"), tab.get_by_role("group", name="Your saved rules")
    expect(decisions).to_have_count(3)
    expect(tab).to_contain_text("Nobody asked for <b>this</b>.")
    expect(tab).to_contain_text("<img src=x onerror=alert(1)>' password=[redacted]")
    expect(tab.locator("[data-total=saved] dd")).to_have_text("2")
    expect(tab.locator("[data-total=tokens] dd")).to_have_text("17")
    screenshot(page, "review-tab")

    tab.get_by_role("button", name="For this session").click()
    expect(permits.get_by_role("listitem")).to_have_count(1)
    send(page, web.stage.model.on("Once more.", bash("git push nowhere")))
    expect(decisions).to_have_count(4)
    assert len(seen) == 1
    permits.get_by_role("button", name="Withdraw").click()
    expect(permits).to_have_count(0)

    tab.get_by_role("button", name="Always in this project").click()
    expect(tab).to_contain_text("Saved for this project")
    page.reload()
    expect(tab).to_contain_text("Saved for this project")
    screenshot(page, "review-allowed")
    elsewhere = web.stage.user_home / "elsewhere"
    elsewhere.mkdir()
    results = [web.play(web.session(folder), bash("git push nowhere"))[0] for folder in (None, elsewhere)]
    assert ["reviewer refused" in result for result in results] == [False, True]

    chinese = screens.open(web, locale="zh-CN", theme="dark", size=(900, 800))
    chinese.get_by_role("button", name="Reins", exact=True).click()
    expect(chinese.get_by_role("region", name="审查")).to_contain_text("审查模型已拒绝")
    screenshot(chinese, "review-summary-zh")
    send(page, "/reins history 1")
    expect(page.get_by_text("allowed: bash git push")).to_be_attached()

    [saved] = json.loads(reins("review", "rules", "--json", on=web.stage).stdout)["rules"]
    reins("review", "rules", "remove", saved["id"], on=web.stage)
    assert "no saved rules" in reins("review", "rules", on=web.stage).stdout


def test_the_card_lists_every_concern_and_a_missed_one_is_approved_from_the_tab(web, screens):
    workspace, settings = web.stage.user_home / "shop", web.stage.home.reins / "config.toml"
    workspace.mkdir()
    web.session(workspace)
    subprocess.run(["git", "init", "-q"], cwd=workspace, check=True)
    (workspace / "draft.txt").write_text("The only copy.")
    (workspace / "Makefile").write_text("ship:\n\t-git push nowhere main\n\tgit clean -fd draft.txt\n")
    reviewing(web, says("ask", "You did not ask for a release."))
    page = screens.open(web)
    long = "make ship \\\n  && echo " + " ".join(f"step-{number}-is-done" for number in range(12))
    send(page, web.stage.model.on("Ship it.", bash(long)))
    card = page.locator("[data-approval-key]")
    expect(card).to_contain_text("git push nowhere main")
    expect(card).to_contain_text("draft.txt")
    tab = open_tab(page)
    expect(tab).to_contain_text("waiting for you")
    screenshot(page, "review-card")
    card.get_by_role("button", name="Reject").click()

    settings.write_text("[reviewer]\nquestion_seconds = 0.2\n")
    web.stage.model.on("The user has now approved", bash("make ship"))
    send(page, web.stage.model.on("Try once more.", bash("make ship")))
    tab.get_by_role("button", name="Dismiss").click()
    expect(tab).to_contain_text("dismissed")
    screenshot(page, "review-missed")
    tab.get_by_role("button", name="Approve once").click()
    expect(tab).to_contain_text("The user approved this very call afterwards.")
    settings.unlink()


def test_the_reins_mode_has_an_icon(web, screens):
    page = screens.open(web)
    drawn = "(element) => getComputedStyle(element, '::before').maskImage"
    trigger = page.locator("button[title^='Reviews each tool call']")
    trigger.click()
    item = page.get_by_role("menuitem", name="Reins")
    screenshot(page, "permission-menu")
    assert "url(" in trigger.evaluate(drawn)
    assert "url(" in item.evaluate(drawn)
