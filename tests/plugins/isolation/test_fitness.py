"""Which plugins are isolated, and which are refused and why."""

import pytest

from dsh_reins.dsh.runtime import embedded_runtime
from dsh_reins.errors import Problem
from dsh_reins.plugins.isolation import service
from tests.plugins.isolation.support import LIMITS
from tests.plugins.support import contents, installed, profile, tool, unasked


def isolate(app, name="p"):
    lab = app.plugins.lab("web", embedded_runtime(), lambda step: None)
    return service.isolate(app.plugins.profile("web"), lab, name, LIMITS, unasked)


def refusal(app, name="p"):
    before = contents(app.home.profile("web"))
    with pytest.raises(Problem) as raised:
        isolate(app, name)
    assert contents(app.home.profile("web")) == before
    return str(raised.value)


def inserting(*rows):
    return "- insert:\n" + "".join(f"    - {{{row}}}\n" for row in rows)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"client": "return {apply() {}}"}, "has a browser half"),
        ({"patch": inserting("id: p, name: p") + "- {id: tools, config: {}}\n"}, "changes the row tools"),
        ({"patch": inserting("name: p")}, "has no id"),
        ({"patch": inserting("id: g, name: 'cordis:group', group: true, config: []")}, "is a group"),
        ({"patch": inserting("id: p, name: p, disabled: true")}, "no row that runs"),
        ({"exports": "./dist/index.js"}, "dist/index.js"),
    ],
)
def test_its_files_can_show_that_it_does_not_fit(app, options, reason):
    installed(profile(app.home), "p", **options)
    assert reason in refusal(app)


def test_only_an_installed_plugin_is_isolated(app):
    profile(app.home)
    assert "no plugin named p" in refusal(app)
    assert "dsh-base" in refusal(app, "@deepseek-ai/dsh-base")


def test_each_need_beyond_tools_is_named(app):
    code = f"""export const inject = ['tools', 'systemPrompt']
    export function apply(ctx) {{
      {tool("t")}
      ctx.on('agent/request', (_, next) => next())
      ctx.systemPrompt.section({{name: 'p', order: 1, text: 'Hello.'}})
      ctx.tools.guard(() => undefined)
      ctx.inject(['commands'], () => {{}})
      ctx.get('sessions')
      ctx.provide('pShared', {{}})
    }}"""
    folder = profile(app.home)
    files = [("route.js", "export const inject = ['webServer']; export function apply() {}")]
    installed(folder, "p", code, patch=inserting("id: p, name: p", "id: r, name: p/route"), files=files)
    installed(folder, "q", "export function apply(ctx) { ctx.inject(['pShared'], () => {}) }")
    (folder / "cordis.patch.yml").write_text(inserting("id: second-copy, name: p/route"))
    said = refusal(app)
    assert "runs its row second-copy in DSH's own process" in said
    needs = ("agent/request", "systemPrompt.section", "tools.guard", "commands", "sessions", "webServer", "pShared")
    assert [need for need in needs if need not in said] == []


def test_a_plugin_that_does_not_load_is_refused_with_its_error(app):
    installed(profile(app.home), "p", "export function apply() {\n  throw new Error('no licence file')\n}")
    assert "no licence file, at p/index.js:2" in refusal(app)


def test_its_own_services_events_and_timers_and_an_absent_companion_are_no_obstacle(app):
    code = f"""export const inject = ['tools', 'pOwn', 'timer']
    export function apply(ctx) {{
      {tool("t")}
      ctx.on('p-changed', () => {{}})
      ctx.setInterval(() => {{}}, 60000)
      ctx.inject(['pCompanion'], () => {{}})
      ctx.get('pOther')
    }}"""
    files = [
        (
            "own.js",
            "export async function apply(ctx) { await new Promise(r => setTimeout(r, 200)); ctx.provide('pOwn', {}) }",
        ),
        ("never.js", "throw new Error('not for this system')"),
    ]
    rows = "id: p, name: p", "id: own, name: p/own", "id: aix, name: p/never, disabled: !!js process.platform !== 'aix'"
    folder = profile(app.home, "- {id: mine, disabled: true}\n")
    installed(folder, "p", code, patch=inserting(*rows, "id: mine, name: p/never"), files=files)
    assert isolate(app).tools == ["t"]
