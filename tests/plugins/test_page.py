"""The plugins' part of the Reins page, in Chromium."""

from playwright.sync_api import expect

from dsh_reins.app import App
from dsh_reins.plugins.bisection import Finding
from dsh_reins.plugins.findings import fault
from dsh_reins.plugins.isolation import rows
from dsh_reins.plugins.trial.lab import Part
from tests.plugins.support import installed, settings, tool
from tests.support.browser import screenshot

HOSTILE = "Error: <img src=x onerror=alert(1)> API_TOKEN=hunter2hunter2 " + "and so on " * 30


def opened(screens, web, **options):
    page = screens.open(web, **options)
    page.get_by_role("button", name="Reins", exact=True).click()
    return page


def test_it_shows_health_snapshots_and_what_was_set_aside(web, screens):
    settings(web.stage.home, background="false")
    page = opened(screens, web)
    plugins, snapshots = (page.get_by_role("region", name=name, exact=True) for name in ("Plugins", "Snapshots"))
    expect(plugins).to_contain_text("No plugins yet")
    expect(snapshots).to_contain_text("None yet")
    web.play(web.session(), "Hello.")
    expect(snapshots).to_contain_text("last good")

    app = App(web.stage.home)
    profile = app.plugins.profile("web")
    installed(
        profile.folder, "writer", f"export const inject = ['tools']; export const apply = (ctx) => {{ {tool('w')} }}"
    )
    rows.write(profile.folder, "writer", {"writer": False}, rows.Limits(60, 15))
    installed(profile.folder, "unbuilt", exports="./dist/index.js")
    installed(profile.folder, "crasher")
    profile.set_aside(
        [Finding((Part("crasher"),), fault("start", "crash", error=HOSTILE, status=1), Part("crasher"), 2)]
    )
    for reason in ("good", "add", "remove", "rollback"):
        profile.snapshots.take(reason, "one")
    app.store.close()
    plugins.get_by_role("button", name="Refresh").click()

    aside, isolated, failed = (plugins.get_by_role("listitem").nth(at) for at in range(3))
    expect(aside).to_contain_text("<img src=x onerror=alert(1)> API_TOKEN=[redacted]")
    expect(isolated).to_contain_text("writer1.0.0UncheckedIsolated")
    expect(failed).to_contain_text("dist/index.js")
    assert "hunter2" not in page.content()
    expect(snapshots.get_by_role("listitem")).to_have_count(4)  # The newest three, and the last good one.
    snapshots.scroll_into_view_if_needed()
    screenshot(page, "plugins")
    snapshots.get_by_role("button", name="Show all 6").click()
    expect(snapshots.get_by_role("listitem")).to_have_count(6)
    expect(snapshots.get_by_text("last good")).to_have_count(1)

    narrow = opened(screens, web, locale="zh-CN", theme="dark", size=(600, 900))
    expect(narrow.get_by_role("region", name="插件", exact=True)).to_contain_text("已搁置")
    narrow.get_by_role("region", name="快照").scroll_into_view_if_needed()
    screenshot(narrow, "plugins-zh-dark-narrow")
