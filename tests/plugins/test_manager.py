"""DSH's own plugin manager under Reins, on a machine with no pnpm and no Node."""

import hashlib
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from dsh_reins.app import App
from dsh_reins.demo.stage import Stage, until
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.scripted import Reply, ScriptedModel, call
from dsh_reins.errors import Refused
from dsh_reins.plugins.source import pack, pnpm
from dsh_reins.plugins.trial.browser import find_browser
from tests.plugins.support import NOTHING, contents, installed, plugin, tool, without_node
from tests.support.approvals import answering
from tests.support.browser import composer, screenshot

TRIALS_MS = 240_000
FORGETS_NEXT = "export const apply = (ctx) => void ctx.on('agent/pre-step', () => {})"
REJECTS_LATE = "export const apply = (ctx) => void ctx.get('appReady').onReady(() => { setTimeout(() => Promise.reject(new Error('too late')), 200) })"  # noqa: E501
THROWS = "export function apply() { throw new Error('boom') }"


def with_tool(name):
    return f"export const inject = ['tools']\nexport function apply(ctx) {{ {tool(name)} }}"


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    root = tmp_path_factory.mktemp("manager")
    with ScriptedModel() as model:
        stage = Stage(root, model)
        stage.install()
        env = {"PATH": without_node(root / "bin"), "CHROME_PATH": find_browser() or ""}
        with stage.web(env=env) as started:
            started.api.timeout = TRIALS_MS / 1000
            yield started


@pytest.fixture
def screens(screens, monkeypatch):
    """A wait here can hold a baseline and a trial."""
    expect.set_options(timeout=TRIALS_MS)
    monkeypatch.setattr("tests.support.browser.PATIENCE_MS", TRIALS_MS)
    return screens


def still_page(screens, web, **options):
    """With no graphics card, a spinner takes the processor from the trial."""
    page = screens.open(web, **options)
    page.add_style_tag(content="*, ::before, ::after { animation: none !important; transition: none !important }")
    return page


def folder_of(web):
    return web.stage.home.profile("web")


def tools_of_a_new_session(web):
    web.play(web.session(), "Hello.")
    request = next(each for each in reversed(web.stage.model.requests) if each.from_agent)
    return {each["name"] for each in request.body["tools"]}


def health(web):
    return {each["name"]: each["health"] for each in web.api.reins("plugin_page.overview")["plugins"]}


def cards(web):
    return [job for job in web.api.reins("plugin_page.jobs") if not job["background"]]


def begin_install(page, source):
    page.get_by_role("button", name="Add plugin", exact=True).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(str(source))
    dialog.get_by_role("button", name="Install", exact=True).click()
    return dialog


@pytest.mark.skipif(not find_browser(), reason="needs Chrome, Edge or Chromium")
def test_the_page_adds_a_good_plugin_and_refuses_bad_ones_while_a_turn_runs(web, screens, tmp_path):
    hold, session = threading.Event(), web.session()
    steps = Reply("Working.", (("glob", {"pattern": "*"}),), hold=hold), "Finished."
    web.api.prompt(session, web.stage.model.on("Work for a long time.", *steps))
    page = still_page(screens, web)
    page.get_by_role("button", name="Plugins", exact=True).click()

    dialog = begin_install(page, plugin(tmp_path, "good", with_tool("good_tool")))
    expect(dialog.get_by_role("group")).to_contain_text("…")
    screenshot(page, "plugins-trying")
    dialog.get_by_role("button", name="Enable now").click()
    until(lambda: "good" in read_package(folder_of(web)).bundles)
    assert health(web) == {"good": "ok"}

    before = contents(folder_of(web) / "node_modules"), read_package(folder_of(web)).text
    bad = {
        plugin(tmp_path, "forgets-next", FORGETS_NEXT): "agent/pre-step",
        plugin(tmp_path, "rejects-late", REJECTS_LATE): "too late",
        plugin(tmp_path, "lacks-module", client="require('no-such-module')"): "no-such-module",
    }
    for source, cause in bad.items():
        dialog = begin_install(page, source)
        expect(dialog).to_contain_text("did not pass Reins' trial")
        expect(dialog).to_contain_text(cause)
        expect(dialog.get_by_role("button", name="Install anyway…")).to_be_visible()
        screenshot(page, f"plugins-refused-{source.name}")
        dialog.get_by_role("button", name="Close").click()
        until(lambda: not web.api.reins("plugin_page.jobs"))
    assert (contents(folder_of(web) / "node_modules"), read_package(folder_of(web)).text) == before

    hold.set()
    [end] = until(lambda: web.stage.events(session, "turn/end"))
    assert end.data["reason"]["kind"] == "completed"
    assert "good_tool" in tools_of_a_new_session(web)


def test_the_user_can_overrule_a_refusal_in_the_dialog(web, screens, tmp_path):
    page = still_page(screens, web, locale="zh-CN", theme="dark")
    page.get_by_role("button", name="插件", exact=True).click()
    page.get_by_role("button", name="添加插件", exact=True).click()
    dialog = page.get_by_role("dialog")
    patch = "- insert: [{id: twice, name: twice}, {id: twice, name: twice, config: {}}]\n"
    dialog.get_by_role("textbox").fill(str(plugin(tmp_path, "twice", patch=patch)))
    dialog.get_by_role("textbox").press("Enter")
    dialog.get_by_role("button", name="仍然安装…").click()
    expect(dialog).to_contain_text("会先保存快照")
    screenshot(page, "plugins-overrule-zh-dark")
    dialog.get_by_role("button", name="仍然安装", exact=True).click()
    dialog.get_by_role("button", name="立即启用").click()
    until(lambda: "twice" in read_package(folder_of(web)).bundles)
    assert health(web)["twice"] == "failed"

    assert web.api.call("pluginManager/removeBundle", name="twice")["application"] == "applied"
    assert not (folder_of(web) / "node_modules/twice").exists()
    assert newest_snapshots(web, 3) == ["before removing twice", "before switching on twice", "before adding twice"]


def test_after_a_reload_the_page_still_says_how_an_install_ended(web, screens, tmp_path):
    page = still_page(screens, web)
    page.get_by_role("button", name="Plugins", exact=True).click()
    begin_install(page, plugin(tmp_path, "patient"))
    until(lambda: any(job["target"].endswith("patient") for job in cards(web)))
    page.reload()
    card = page.get_by_role("group", name="before it is installed")
    expect(card).to_contain_text("Installed patient.")
    screenshot(page, "plugins-after-reload")
    card.get_by_role("button", name="Close").click()
    until(lambda: not cards(web))


def test_cancel_ends_the_trial_and_changes_nothing(web, tmp_path):
    source = plugin(tmp_path, "endless", "export const apply = () => new Promise(() => {})")
    with ThreadPoolExecutor() as pool:
        asked = {"spec": str(source), "options": {"requestId": "r1"}}
        install = pool.submit(lambda: web.api.call("pluginManager/installBundle", **asked))
        until(lambda: any("Starting DSH" in str(job["step"]) for job in web.api.reins("plugin_page.jobs")))
        assert web.api.call("pluginManager/cancelInstall", requestId="r1") == {"status": "cancelled"}
        assert install.result()["application"] == "cancelled"
    assert "endless" not in read_package(folder_of(web)).dependencies and not web.api.reins("plugin_page.jobs")


class Registry:
    """An npm registry, and a market's index of it."""

    def __init__(self, folder, url):
        self.folder, self.url, self.packages = folder, url, {}

    def publish(self, name, version, code, **more):
        folder = plugin(self.folder / version, name, code, version=version, patch=row_of(name), **more)
        pack.to_tarball(folder, tarball := folder.with_name(f"{folder.name}.tgz"))
        shasum = hashlib.sha1(tarball.read_bytes()).hexdigest()
        dist = {"tarball": self.url + tarball.relative_to(self.folder).as_posix(), "shasum": shasum}
        versions = self.packages.setdefault(name, {})
        versions[version] = json.loads((folder / "package.json").read_text()) | {"dist": dist}
        about = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(json.dumps(about | {"time": dict.fromkeys(versions, "2020-01-01T00:00:00Z")}))

    def index(self):
        listed = {"publishTimestamp": 1, "source": {"type": "npm", "registry": self.url}}
        plugins = [
            {"name": name, "versions": [listed | {"version": version} for version in versions]}
            for name, versions in self.packages.items()
        ]
        (self.folder / "index.json").write_text(json.dumps({"format": 1, "title": "Ours", "plugins": plugins}))
        return f"{self.url}index.json"


def row_of(name):
    return json.dumps([{"insert": [{"id": name.rpartition("/")[2], "name": name}]}])


@pytest.fixture
def registry(web, tmp_path):
    try:
        pnpm.pinned(web.stage.home)
    except Refused:
        pytest.skip("pnpm cannot be downloaded")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield Registry(tmp_path, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()


def newest_snapshots(web, count):
    abouts = [each["about"]["en"] for each in web.api.reins("plugin_page.overview")["snapshots"]]
    return [about for about in abouts if about.startswith("before")][:count]


def test_a_name_is_fetched_and_its_install_script_runs_only_after_dshs_question(web, registry):
    build = {"postinstall": "cp source.js built.js"}
    registry.publish("built", "1.0.0", "export * from './built.js'", files=[("source.js", NOTHING)], scripts=build)
    options = {"registry": registry.url, "enabled": False}
    assert (
        web.api.call("pluginManager/inspect", spec="built@>=1", options={"registry": registry.url})["status"]
        == "accepted"
    )
    asked = web.api.call("pluginManager/installBundle", spec="built@>=1", options=options)
    assert asked.get("pendingBuilds") == ["built@1.0.0"], str(asked)
    done = web.api.call(
        "pluginManager/installBundle", spec="built@>=1", options=options | {"approvedBuilds": ["built@1.0.0"]}
    )
    assert (done["application"], done.get("bundle")) == ("applied", "built"), str(done)
    assert (folder_of(web) / "node_modules/built/built.js").exists()
    assert read_package(folder_of(web)).dependencies["built"] == "1.0.0"


def test_the_agent_cannot_switch_on_a_plugin_that_fails_and_is_told_why(web):
    installed(folder_of(web), "dormant", THROWS, on=False)
    web.stage.model.side = json.dumps({"verdict": "allow", "reason": "The user asked."})
    session = web.api.create(cwd=str(web.stage.workspace), agentPreset="cordis")
    with answering(web):
        [result] = web.play(session, call("plugin_manager", action="set_bundle", target="dormant", enabled=True))
    assert "Reins" in result and "boom" in result
    assert "dormant" not in read_package(folder_of(web)).bundles
    [job] = cards(web)
    web.api.reins("plugin_page.dismiss", id=job["id"])


def test_a_version_exemption_is_tried_first_and_its_refusal_can_be_overruled(web):
    installed(folder_of(web), "dated", THROWS, peerDependencies={"@deepseek-ai/dsh": "<0.0.1"})
    [bundle] = [each for each in web.api.call("pluginManager/listBundles") if each["name"] == "dated"]
    [needs] = bundle["error"]["incompatible"]
    exemption = {"packageVersion": "dated@1.0.0", "runtimeVersion": needs["runtimeVersion"], "acceptRisk": True}
    answer = web.api.call("pluginManager/setVersionExemption", enabled=True, **exemption)
    granted = folder_of(web) / "compatibility.json"
    assert "boom" in answer["error"]["diagnostic"] and not granted.exists()
    [job] = cards(web)
    web.api.reins("plugin_page.overrule", id=job["id"], repeat=True)
    until(granted.exists, TRIALS_MS / 1000)
    assert web.api.call("pluginManager/removeBundle", name="dated")["application"] == "applied"


def test_a_single_row_is_tried_before_it_is_switched_on(web):
    patch = folder_of(web) / "cordis.patch.yml"
    before = patch.read_bytes()
    (folder_of(web) / "mine.mjs").write_text("export function apply() { process.exit(5) }")
    patch.write_text("- insert: [{id: mine, name: ./mine.mjs, disabled: true}]\n")
    [row] = until(lambda: [row for row in web.api.call("pluginManager/listPlugins") if row.get("patchId") == "mine"])
    answer = web.api.call("pluginManager/setPluginEnabled", id=row["entryId"], enabled=True)
    assert "process.exit(5)" in answer["error"]["diagnostic"] and web.process.returncode is None
    [job] = cards(web)
    web.api.reins("plugin_page.dismiss", id=job["id"])
    patch.write_bytes(before)


def test_a_plugin_that_got_in_another_way_is_tried_and_the_page_deals_with_it(web, screens):
    stray = installed(folder_of(web), "stray", THROWS)
    assert health(web)["stray"] == "unchecked"
    app = App(web.stage.home)
    assert "Not checked yet: stray" in app.plugins.health()[0].detail.render("en")
    page = still_page(screens, web)
    page.get_by_role("button", name="Reins", exact=True).click()
    plugins, snapshots = (page.get_by_role("region", name=name, exact=True) for name in ("Plugins", "Snapshots"))
    entry = plugins.get_by_role("listitem").filter(has_text="stray")
    expect(entry).to_contain_text("boom")
    assert [item.actions[0].params["action"] for item in app.plugin_troubles.attention()] == ["set_aside"]

    entry.get_by_role("button", name="Set aside").click()
    entry.get_by_role("button", name="Try and restore").click()
    card = page.get_by_role("group", name="Trying stray before it comes back")
    expect(card).to_contain_text("nothing was changed")
    screenshot(page, "plugins-restore-refused")
    assert "stray" not in read_package(folder_of(web)).bundles
    assert "stray is set aside" in app.plugin_troubles.attention()[0].text.render("en")

    (stray / "index.js").write_text(with_tool("stray_tool"))
    entry.get_by_role("button", name="Try and restore").click()
    expect(card).to_contain_text("stray is back")
    expect(entry).to_contain_text("OK")
    assert app.plugin_troubles.attention() == []

    newest = snapshots.get_by_role("listitem").first
    expect(newest).to_contain_text("before restoring stray")
    newest.get_by_role("button", name="Roll back…").click()
    expect(page.get_by_role("dialog")).to_contain_text("Switches stray off")
    screenshot(page, "plugins-rollback")
    page.get_by_role("dialog").get_by_role("button", name="Roll back", exact=True).click()
    expect(entry).to_contain_text("Off")
    page.get_by_role("group", name="Rolling back").get_by_role("button", name="Undo…").click()
    page.get_by_role("dialog").get_by_role("button", name="Roll back", exact=True).click()
    expect(entry).to_contain_text("OK")
    app.store.close()


def test_a_rollback_that_would_end_the_running_dsh_is_refused(web, reins):
    profile = App(web.stage.home).plugins.profile("web")
    patch = folder_of(web) / "cordis.patch.yml"
    (folder_of(web) / "fatal.mjs").write_text("export function apply() { process.exit(6) }")
    target = profile.snapshots.take("aside", "fatal", {patch.name: b"- insert: [{id: fatal, name: ./fatal.mjs}]\n"})
    (folder_of(web) / "fatal.mjs").unlink()
    before = patch.read_bytes()
    refused = reins("plugins", "rollback", target.id, "--yes", on=web.stage, status=1).stdout
    assert "process.exit(6)" in refused and "--force" in refused
    assert patch.read_bytes() == before and web.process.returncode is None


@pytest.mark.skipif(not find_browser(), reason="needs Chrome, Edge or Chromium")
def test_an_optional_bundle_the_market_and_an_update_are_tried_after_a_snapshot(web, screens, registry):
    market = "@deepseek-ai/dsh-experimental-plugin-market-bundle"
    assert web.api.call("pluginManager/setBundleEnabled", name=market, enabled=True)["application"] == "applied"
    installed(folder_of(web), "listed", on=False)
    assert web.api.call("pluginManager/removeBundle", name="listed")["application"] == "applied"  # As an update begins.
    assert newest_snapshots(web, 2) == ["before removing listed", f"before switching on {market}"]
    registry.publish("listed", "2.0.0", THROWS)
    web.api.call("pluginMarket/setIndexes", urls=[registry.index()])

    page = still_page(screens, web)
    page.get_by_role("button", name="Plugins", exact=True).click()
    page.get_by_role("tab", name="Discover").click()
    page.get_by_role("button", name="Install listed", exact=True).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Install", exact=True).click()
    expect(dialog).to_contain_text("boom")
    screenshot(page, "plugins-update-refused")
    dialog.get_by_role("button", name="Undo…").click()
    question = page.get_by_role("dialog", name="Roll back to snapshot")
    expect(question).to_contain_text("listed 1.0.0")
    assert "listed" not in read_package(folder_of(web)).dependencies


def test_an_open_tab_comes_back_after_dsh_is_restarted_on_its_port(stage, screens):
    stage.install()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with stage.web(port=port) as first:
        first.session()
        page = screens.open(first)
        page.get_by_role("button", name="Reins", exact=True).wait_for()
        composer(page).fill("A draft")
    page.evaluate("window.isOld = true")
    with stage.web(port=port):
        page.wait_for_function("!window.isOld")
        expect(page.get_by_role("button", name="Reins", exact=True)).to_be_visible()
        expect(composer(page)).to_have_text("A draft")
