import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from dsh_reins.dsh.patch_edit import cut
from dsh_reins.dsh.patches import Js, parse_patch
from dsh_reins.errors import Refused

PATH = Path("cordis.patch.yml")


def test_an_expression_is_read_and_never_run():
    text = "- {id: a, disabled: !!js process.exit(1), on: 2026-09-28}"
    assert parse_patch(text, PATH) == [{"id": "a", "disabled": Js("process.exit(1)"), "on": "2026-09-28"}]


@pytest.mark.parametrize(
    ("text", "keys", "left"),
    [
        ("# a\n- id: x\n  b: 1\n# c\n", [0], "# a\n[]\n# c\n"),
        ("\ufeff- id: x\r\n- id: y\r\n", [0], "\ufeff- id: y\r\n"),
        ("- id: y\n# kept\n-\n  id: x", [1], "- id: y\n# kept\n"),
        ("- c:\n    d: 1 # note\n", [0, "c", "d"], "- c:\n    {} # note\n"),
        ("- c:\n    d: |\n      😀\n    e: 2\n", [0, "c", "d"], "- c:\n    e: 2\n"),
        ('[{"c": {"d": 1, "e": 2}}]', [0, "c", "d"], '[{"c": {"e": 2}}]'),
        ("- c:\t# tabs\n    d:\t1\t\n\t\n    e: =\t#\n", [0, "c", "d"], "- c:\t# tabs\n\t\n    e: =\t#\n"),
        ("- c: {d: 😀, e: 2}\n", [0, "c", "e"], "- c: {d: 😀}\n"),
    ],
)
def test_only_the_entry_goes(text, keys, left):
    splice = cut(text, PATH, keys)
    assert splice.apply(text) == left
    assert splice.undo(left) == text


def test_an_entry_that_others_refer_to_is_refused():
    with pytest.raises(Refused):
        cut("- c:\n    d: &mode x\n    e: *mode\n", PATH, [0, "c", "d"])


words = st.text("ab -#中'", min_size=1, max_size=5)
values = st.recursive(words | st.integers(0, 9), lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@given(st.dictionaries(words, values, min_size=1, max_size=4), st.sampled_from([True, False, None]), st.data())
def test_any_key_can_be_cut_in_any_style(config, flow, data):
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = flow
    yaml.dump([{"config": config}, {"id": "after"}], stream)
    text, key = stream.getvalue(), data.draw(st.sampled_from(sorted(config)))
    del config[key]
    assert parse_patch(cut(text, PATH, [0, "config", key]).apply(text), PATH) == [{"config": config}, {"id": "after"}]
