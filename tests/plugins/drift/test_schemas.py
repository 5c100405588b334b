"""Requests and earlier contracts, held against schemas of the kind that DSH gives."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.errors import BadInput
from dsh_reins.plugins.drift import report
from dsh_reins.plugins.drift.contract import FORMAT, Contract
from dsh_reins.plugins.drift.inputs import Sample

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": required}


def either(*branches):
    return {"anyOf": branches}


def exactly(value):
    return {"type": "string", "const": value}


def many(item):
    return {"type": "array", "items": item}


def host(schema, **more):
    method = {"args": {"r": schema}, "required": ["r"], **more}
    return msgspec.convert({"format": FORMAT, "version": 1, "dsh": "1", "methods": {"a/b": method}}, Contract)


def breaks(given, contract):
    return [(each.kind, each.field) for each in report.compare(given, contract).breaks]


PARTS = either(
    record("type", "text", type=exactly("text"), text=TEXT), record("type", "id", type=exactly("file"), id=TEXT)
)
TREE = {"$ref": "#/$defs/n", "$defs": {"n": record(name=TEXT, kids=many({"$ref": "#/$defs/n"}))}}


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (record(cwd=TEXT), {"cwd": "/"}, []),
        (record(cwd=TEXT), {"cdw": "/"}, [("dropped", "r.cdw")]),
        (record(), {"x": 1}, [("dropped", "r.x")]),
        (record(), {"\ud83d": 1}, [("dropped", "r.\\ud83d")]),
        (record("cwd", cwd=TEXT), {}, [("missing", "r.cwd")]),
        (record(n=NUMBER), {"n": True}, [("invalid", "r.n")]),
        (record(n={"type": "integer"}), {"n": 2.0}, []),
        (record(n={"type": ["string", "null"]}), {"n": None}, []),
        (record(mode={"enum": ["a", "b"]}), {"mode": "c"}, [("invalid", "r.mode")]),
        (record() | {"additionalProperties": False}, {"x": 1}, [("refused", "r.x")]),
        (record() | {"additionalProperties": {}}, {"x": {"y": 1}}, []),
        ({"type": "object", "additionalProperties": record(a=TEXT)}, {"k": {"b": 1}}, [("dropped", "r.k.b")]),
        ({}, {"any": [{"thing": 1}]}, []),
        (many(PARTS), [{"type": "file", "id": "1", "text": "x"}] * 2, [("dropped", "r[].text")]),
        (many(PARTS), [{"type": "file", "text": "x"}], [("missing", "r[].id"), ("dropped", "r[].text")]),
        (either(record(a=TEXT), record(a=TEXT, b=TEXT)), {"a": "", "b": ""}, [("dropped", "r.b")]),
        ({"allOf": [record(a=TEXT), record("b", b=TEXT)]}, {"a": "", "c": 1}, [("missing", "r.b"), ("dropped", "r.c")]),
        (TREE, {"kids": [{"kids": [{"nmae": ""}]}]}, [("dropped", "r.kids[].kids[].nmae")]),
    ],
)
def test_a_request(schema, value, expected):
    assert breaks([Sample("a/b", {"r": value})], host(schema)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (record(limit=NUMBER), record(maxMessages=NUMBER), [("dropped", "r.limit")]),
        (record(a=TEXT), record("a", a=TEXT), [("missing", "r.a")]),
        (record("a", a=TEXT), record(a=either(TEXT, NUMBER), b=TEXT), []),
        (record(a=TEXT), record(a=NUMBER), [("invalid", "r.a")]),
        (either(exactly("a"), exactly("b")), exactly("a"), [("invalid", "r")]),
        (either(exactly("a"), exactly("b")), TEXT, []),
        (PARTS, either(*reversed(PARTS["anyOf"])), []),
        (PARTS, either(PARTS["anyOf"][0], record("type", type=exactly("link"))), [("invalid", "r.type")]),
        (TREE, TREE | {"$defs": {"n": record(kids=many({"$ref": "#/$defs/n"}))}}, [("dropped", "r.name")]),
        (record(a=record(b=TEXT)), {}, []),
    ],
)
def test_an_earlier_contract(old, new, expected):
    assert breaks(host(old), host(new)) == expected


def test_an_answer_may_gain_fields_but_not_lose_them():
    small, large = host(TEXT, result=record(a=TEXT)), host(TEXT, result=record("b", a=TEXT, b=TEXT))
    assert (breaks(small, large), breaks(large, small)) == ([], [("unanswered", "b")])
    assert breaks(small, host(TEXT, result=record(a=TEXT), stream=True)) == [("stream", "")]


def test_no_methods_on_either_side_is_unknown():
    silent = Contract(FORMAT, 1, "0", {})
    pairs = ((host(TEXT), silent), (silent, host(TEXT)), ([Sample("a/b", {})], silent))
    assert {report.compare(*pair) for pair in pairs} == {report.Report("unknown", 0)}


def test_only_picks_by_name_namespace_or_glob_and_never_nothing():
    names = ["session/page", "session/list", "sessions/x", "old.history"]
    assert report.chosen(names, ["session"]) == names[:2]
    assert report.chosen(names, ["session.page", "*/history"]) == ["session/page", "old.history"]
    with pytest.raises(BadInput, match="matches no method"):
        report.chosen(names, ["sesion"])


def test_deeply_nested_unions_are_walked_once():
    branch = {"$ref": "#"}
    schema, value = either(record("a", a=TEXT, next=branch), record("b", b=TEXT, next=branch)), {}
    for _ in range(90):
        value = {"next": value}
    assert len(breaks([Sample("a/b", {"r": value})], host(schema))) == 91


KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)
SCHEMAS = st.recursive(
    st.sampled_from([TEXT, NUMBER, exactly("a"), {"type": "null"}]),
    lambda inner: (
        inner.map(many) | st.dictionaries(KEYS, inner).map(lambda fields: record(*sorted(fields)[:1], **fields))
    ),
)


@given(SCHEMAS, SCHEMAS, VALUES)
def test_contracts_that_agree_treat_a_good_request_alike(old, new, value):
    sample = [Sample("a/b", {"r": value})]
    assert breaks(host(old), host(either(new, old))) == []
    assert breaks(sample, host(old)) or breaks(host(old), host(new)) or not breaks(sample, host(new))
