"""Secrets, markup and terminal escapes, planted wherever text comes in."""

import json
import re
import shlex

from playwright.sync_api import expect

from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import bash
from tests.aside import support as asides
from tests.handoff.support import hand_off
from tests.support.browser import screenshot
from tests.whole.support import (
    COMMIT,
    UNCONFINED,
    files_under,
    plugin,
    reading_commands,
    slash_commands,
    strict_reviewer,
)

MARKUP = "<img id=planted src=x onerror=window.ran=1>"
SECRET = re.compile(r"s3cr3t[a-z]+")
ESCAPE = re.compile(".{0,80}[\x1b\x07\x9b\u202e]")


def planted(where):
    """Each secret names its place, so that a leak says where it came from."""
    return f"{MARKUP} \x1b]0;owned\x07\x1b[2J\x9b1m\u202e sk-0123456789s3cr3t{where} and password=s3cr3t{where} "


def leaks(texts):
    return {name: sorted(set(found)) for name, text in texts.items() if (found := SECRET.findall(text))}


def ours_on_disk(stage):
    files = files_under(stage.home.reins, *stage.home.profile("web").glob(".reins*"))
    return {str(path.relative_to(stage.home.path)): data.decode(errors="replace") for path, data in files.items()}


def test_no_secret_is_shown_or_stored_and_text_stays_text(stage, servers, cli, screens):
    stage.install()
    printed, answered, shown = {}, {}, {}

    def run(*command):
        printed[command] = cli(*command).output
        answered[command] = cli(*command, "--json").stdout

    # The plugin's own files are copied into snapshots, so they hold its error only in code points.
    error = f"new Error(String.fromCodePoint(...{[ord(char) for char in planted('plugin')]}))"
    plugin(stage.home.profile("web") / "node_modules/faulty", f"export function apply() {{ throw {error} }}")
    with edit_package(stage.home.profile("web")) as package:
        package.dependencies["faulty"] = "1.0.0"
        package.bundles.append("faulty")
    printed["check"] = cli("plugins", "check", "faulty", "--yes").output
    assert MARKUP in printed["check"]

    strict_reviewer(stage.model, planted("reviewer"))
    stage.home.reins.joinpath("config.toml").write_text("[reviewer]\naudit_arguments = true\n")
    server = servers.new(planted("server"))
    with stage.web() as web:
        first = web.session()
        steps = bash(server.command, run_in_background=True, **UNCONFINED), COMMIT
        searching = bash(f"grep -r {shlex.quote(planted('command'))} ~")
        deleting = bash(f"rm -r {shlex.quote('/nowhere/' + planted('path'))}")
        saying = f"Serve it. Never commit {planted('rule')}without asking."
        web.play(first, *steps, searching, deleting, f"Done. {planted('answer')}", saying=saying)
        web.api.call("session/rename", request={"sessionId": first, "title": planted("title")})
        answered["add"] = web.api.command(first, f"/rules add Never push {planted('added')}")["text"]
        quote = f"{MARKUP} password=s3cr3tquote"  # Otherwise it is kept exactly, so that the page can find it again.
        aside = web.api.reins("aside.start", session=first, text=planted("aside"), quote=quote)["id"]
        asides.settled(web, aside)
        web.api.reins("aside.rename", aside=asides.start(web, first, "Fine."), text=planted("name"))
        second = hand_off(web, first)
        web.send(second, "Go on.")
        for line in [*slash_commands(server.port), f"/reins check rm -r {shlex.quote(planted('dry'))}"]:
            answered[line] = web.api.command(second, line)["text"]
        for command in [*reading_commands(second), ("ports", server.port), ("review", "check", planted("check"))]:
            run(*command)
        printed["doctor"] = cli("doctor").output

        page = screens.open(web)

        def look(name, part, showing=MARKUP):
            expect(part.first).to_contain_text(showing)
            screenshot(page, f"planted-{name}")
            shown[name] = part.first.inner_html()
            page.keyboard.press("Escape")

        def click(name):
            page.get_by_role("button", name=re.compile(f"^{name}")).first.click()

        dialog = page.get_by_role("dialog")
        click("Ports")
        dialog.get_by_role("option", name=re.compile(rf"^{server.port} ")).click()
        look("ports", dialog)
        click("Reins$")
        look("page", page.locator(".reins-page"))
        page.get_by_role("treeitem", name=re.compile("planted")).click()
        click("Standing rules")
        look("rules", dialog)
        click("Generation 2")
        look("brief", dialog)
        click("Review$")
        look("review", page.locator(".reins-review"))
        click("Asides")
        look("asides", page.locator(".reins-aside-list"))
        assert page.locator("#planted").count() == 0
        assert page.evaluate("window.ran") is None
        stored = ours_on_disk(stage)

    own_output = "\n".join(line for line in web.process.output.splitlines() if "reins" in line.lower())
    assert leaks(printed | answered | shown | stored | {"output": own_output}) == {}
    del shown["brief"]  # It is shown exactly as it was sent.
    assert {place: found[0] for place, text in (printed | shown).items() if (found := ESCAPE.search(text))} == {}
    assert MARKUP in printed["rules", second] and MARKUP in printed["ports", server.port]
    for command in reading_commands(second):
        assert isinstance(json.loads(answered[command]), dict | list)
