"""Faults that are found before any plugin code runs."""

import pytest

from dsh_reins.plugins import conflicts, manifest
from dsh_reins.plugins.trial import schemas
from tests.plugins.support import plugin

OWN = "- insert: [{id: p, name: p}]\n"
CASES = {
    "bom": ({"files": [("package.json", '\ufeff{"name": "p"}')]}, "package.json", 1),
    "json": ({"files": [("package.json", '{\n"name": "p"\n"x": 1}')]}, "package.json", 3),
    "name": ({"files": [("package.json", '{"name": "../../up"}')]}, "package.json", None),
    "not-bundle": ({"dsh": {}}, "package.json", None),
    "patch-missing": ({"dsh": {"bundle": {"patch": "gone.yml"}}}, "package.json", None),
    "patch-list": ({"patch": "# nothing\n"}, "cordis.patch.yml", None),
    "patch-syntax": ({"patch": "- insert:\n  - id: p\n name: [\n"}, "cordis.patch.yml", 3),
    "patch-after-empty": ({"patch": "[]\r\n" + OWN}, "cordis.patch.yml", 2),
    "insert-shape": ({"patch": "# one\n- insert: {id: p, name: p}\n"}, "cordis.patch.yml", 2),
    "row-nameless": ({"patch": "- insert: [{id: p}]\n"}, "cordis.patch.yml", 1),
    "entry-missing": ({"exports": {".": {"types": "./x.d.ts", "default": "./lib/x.js"}}}, "package.json", None),
    "client-missing": ({"client": "-", "exports": {".": "./index.js", "./client": "./no.js"}}, "package.json", None),
    "client-unexported": ({"client": "-", "exports": {".": "./index.js", "./*": "./*.js"}}, "package.json", None),
    "version-range": ({"engines": {"dsh": "<0.1.0"}}, "package.json", None),
    "id-taken": ({"patch": OWN + "- insert: [{id: storage, name: p}]\n"}, "cordis.patch.yml", 2),
    "id-twice": ({"patch": OWN + "- insert: [{id: p, name: p/index}]\n"}, "cordis.patch.yml", 1),
    "no-insert": ({"patch": "- {id: p, name: p}\n"}, "cordis.patch.yml", 1),
    "no-effect": ({"patch": "- {id: absent, config: {}}\n"}, "cordis.patch.yml", 1),
    "second-copy": ({"dependencies": {"@deepseek-ai/dsh-session": "*"}}, "package.json", None),
}


@pytest.mark.parametrize("code", CASES)
def test_a_static_fault_is_named_with_its_place(checker, tmp_path, code):
    options, file, line = CASES[code]
    report = checker(plugin(tmp_path, "p", "throw new Error('must not run')", **options))
    assert (report.fault.code, report.fault.file, report.fault.line) == (code, file, line)
    assert all(report.fault.cause.both().values()) and all(report.fault.remedy.both().values())
    assert {result.state for result in report.stages[2:]} == {"not-run"}


def test_a_core_package_deep_inside_is_a_second_copy(checker, tmp_path):
    inner = "node_modules/helper/node_modules/@deepseek-ai/dsh-tools"
    files = [("node_modules/helper/package.json", "{}"), (f"{inner}/package.json", "{}")]
    fault = checker(plugin(tmp_path, "p", files=files, bundleDependencies=["helper"])).fault
    assert (fault.code, fault.file) == ("second-copy", inner)


DUMP = """\
# == @deepseek-ai/dsh-base
- id: tools
  name: '@deepseek-ai/dsh-tools'
# == dsh-reins, patched by other
- id: reins
  name: dsh-reins
# == /somewhere/profiles/web/cordis.patch.yml
- name: p
  config:
    id: inner

  id: by-hand
"""


def codes(folder):
    fault, rows = manifest.inspect(folder)
    assert fault is None
    return [fault.code for fault in conflicts.row_faults("p", rows, conflicts.read_tree(DUMP))]


@pytest.mark.parametrize(
    "patch",
    [
        "[]\n",
        "\ufeff" + OWN.replace("\n", "\r\n"),
        OWN + "- {id: only-in-headless, disabled: true}\n",
        OWN + "- {id: p, config: {a: !!js \"ctx.get('x') ? 1 : 2\"}}\n",
        "- {id: tools, config: {}}\n",
        "- insert: [{name: p}, {name: p}]\n",
        "- insert: [{id: g, name: 'cordis:group', group: true, config: [{id: p, name: p}]}]\n",
    ],
)
def test_odd_but_sound_patches_pass(tmp_path, patch):
    assert codes(plugin(tmp_path, "p", patch=patch)) == []


def test_a_plugin_may_not_switch_reins_off_or_repeat_a_row_of_the_users_patch(tmp_path):
    patch = "- insert: [{id: by-hand, name: p}]\n- {id: reins, disabled: true}\n"
    assert codes(plugin(tmp_path, "p", patch=patch)) == ["id-taken", "reins-off"]


def test_two_copies_of_a_row_that_differ_only_in_config_lose_one(tmp_path):
    patch = "- insert: [{id: p, name: p, config: {a: 1}}, {id: p, name: p, config: {a: 2}}]\n"
    assert codes(plugin(tmp_path, "p", patch=patch)) == ["id-twice"]


def takes(**properties):
    return {"type": "object", "properties": properties}


@pytest.mark.parametrize(
    ("name", "schema", "why"),
    [
        ("a.b", takes(), "name must match"),
        ("x" * 65, takes(), "name must match"),
        ("t", None, 'type: "object"'),
        ("t", {"type": "array"}, 'type: "object"'),
        ("t", takes(q={"type": "string", "required": True}), "parameters.properties.q.required"),
        ("t", takes(q={"type": "array", "items": {"type": "int"}}), "parameters.properties.q.items.type"),
        ("t", takes(q="string"), "must be a schema object"),
    ],
)
def test_tools_are_held_to_the_providers_rules(name, schema, why):
    [(refused, reason)] = schemas.refused([{"name": name, "input_schema": schema}])
    assert refused == name and why in reason


def test_properties_may_be_named_like_keywords():
    schema = takes(type={"type": ["string", "null"]}, required={"anyOf": [True, {"enum": [1]}]}, items={})
    assert schemas.refused([{"name": "mcp__a-b", "input_schema": schema}]) == []
