import json

import pytest

from dsh_reins.dsh.host.review import Card
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.review.answers import users_words

ASKED = json.dumps({"questions": [{"id": "a", "question": "Push?"}]})
YES = json.dumps({"answers": [{"id": "a", "selected": ["Yes"]}]})


def test_an_answer_takes_its_place_among_the_messages():
    messages = [UserMessage("s", 1, "m1", 10, "Fix it."), UserMessage("s", 9, "m2", 30, "No, do not push.")]
    first, answer, last = users_words(messages, [Card(20, ASKED, YES)])
    assert (first, last) == ("Fix it.", "No, do not push.")
    assert answer.endswith('"Push?" I answered: Yes')


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (ASKED, '{"pending": true}'),
        (ASKED, "[cut"),
        (json.dumps({"questions": [{"id": "a", "question": "Test?"}, {"id": "a", "question": "Push?"}]}), YES),
    ],
)
def test_no_answer_or_an_ambiguous_one_authorises_nothing(asked, reply):
    assert users_words([], [Card(1, asked, reply)]) == []
