"""The table of review reasons."""

import pytest
from msgspec.structs import replace

from dsh_reins.review.reasons import REASONS, Row, checked

ROWS = tuple(REASONS.values())


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ((*ROWS, Row("loses-wrok")), "loses-wrok"),
        ((*ROWS, Row("publish")), "publish"),
        (ROWS[:-1], ROWS[-1].name),
        ((replace(ROWS[0], message="policy.missing"), *ROWS[1:]), "policy.missing"),
    ],
)
def test_a_faulty_table_is_refused_when_it_loads(rows, named):
    with pytest.raises(ValueError, match=named):
        checked(rows)


def test_no_reason_outranks_one_that_is_harder_to_approve():
    order = ["nobody", "user", "model", "unasked"]
    approvers = [row.approver for row in ROWS]
    assert approvers == sorted(approvers, key=order.index)
