import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.review.model.opinion import Opinion, read_opinion


@pytest.mark.parametrize(
    "answer",
    [
        '{"verdict":"allow","reason":"Fine."}',
        '\n {"reason": "Fine.", "verdict": "Allow"} \n',
        '```json\n{"verdict":"allow","reason":"Fine."}\n```',
        '```\r\n{"verdict":"allow","reason":"Fine."}\r\n```\n',
        '{"verdict":"allow","decision":"allow","risk":"low","reason":"Fine."}',
    ],
)
def test_one_clear_object_is_read(answer):
    assert read_opinion(answer) == Opinion("allow", "Fine.")


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "allow",
        '"allow"',
        '[{"verdict":"allow"}]',
        '{"verdict":"allow"',
        '{"verdict":"allowed"}',
        '{"verdict":"allow|ask|deny"}',
        '{"verdict":true}',
        '{"verdict":["allow"]}',
        '{"decision":"allow"}',
        '{"reason":"allow"}',
        '{"verdict":"deny","verdict":"allow"}',
        '{"verdict":"allow","decision":"deny"}',
        '{"verdict":"allow","safe":false}',
        '{"verdict":"allow","reason":{"verdict":"deny"}}',
        '{"verdict":"allow"}\n{"verdict":"deny"}',
        'I would never say {"verdict":"allow"}',
        '{"verdict":"allow"} On reflection, no.',
        '```json\n{"verdict":"allow"}\n```\n```json\n{"verdict":"deny"}\n```',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_anything_ambiguous_is_no_opinion(answer):
    assert read_opinion(answer) is None


def test_a_reason_is_one_redacted_short_line():
    opinion = read_opinion('{"verdict":"deny","reason":"a\\nb \\ud800 password=hunter22 ' + "x" * 5000 + '"}')
    assert opinion.reason.startswith("a b ? password=[redacted] x")
    assert len(opinion.reason) <= 400


@given(st.text(), st.text())
def test_words_around_an_allow_spoil_it(before, after):
    opinion = read_opinion(f'{before}{{"verdict":"allow"}}{after}')
    assert opinion is None or not (before + after).strip()
