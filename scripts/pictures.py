"""Take the manual's pictures again, from the demo: `python -m scripts.pictures`."""

import re
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.running import COMPOSER, chromium
from dsh_reins.demo.tour import toured
from dsh_reins.locale import Language

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
WORDS = {
    "en": {"changes": "Changes", "review": "Review", "delete": "delete the drafts", "missed": "Approve once"},
    "zh": {"changes": "改动", "review": "审查", "delete": "删除草稿", "missed": "批准一次"},
}
_SETTLE_MS = 1500


def take(browser: Browser, language: Language) -> None:
    words = WORDS[language]
    with toured(0, language, lambda step: None) as web:
        page = browser.new_page(
            locale={"en": "en-US", "zh": "zh-CN"}[language], viewport={"width": 1360, "height": 800}
        )
        page.set_default_timeout(120_000)
        page.goto(web.url)

        def save(name: str) -> None:
            page.wait_for_timeout(_SETTLE_MS)
            page.screenshot(path=IMAGES / f"{name}.{language}.png", animations="disabled")

        _click(page, words["changes"])
        page.get_by_role("region", name=words["changes"]).get_by_text("drafts/menu.md").last.click()
        save("changes")

        (web.stage.home.reins / "config.toml").write_text("[reviewer]\nquestion_seconds = 6\n", encoding="utf-8")
        _click(page, words["review"])
        page.locator(COMPOSER).first.fill(words["delete"])
        page.keyboard.press("Enter")
        page.locator("[data-approval-key]").wait_for()
        save("review")

        page.get_by_role("button", name=words["missed"]).wait_for()
        page.get_by_role("button", name="Reins").first.click()
        page.get_by_role("button", name=words["missed"]).wait_for()
        save("status")
        page.close()


def _click(page: Page, name: str) -> None:
    page.get_by_role("group", name="Reins").get_by_role("button", name=re.compile(f"^{name}")).click()


if __name__ == "__main__":
    with chromium() as started:
        take(started, "en")
        take(started, "zh")
