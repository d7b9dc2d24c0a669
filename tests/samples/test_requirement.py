from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import genequorum as gq

BASE = replace(gq.plan_scenario(2000, 50, correlation=0.2).required(), pilot_n=100)


@pytest.mark.parametrize(
    ("sizes", "status", "words"),
    [
        ((347, 281, 462), "estimated", "About 350 samples"),
        ((3270, 1120, 18300), "estimated", "About 3,500 samples"),
        ((3270, 1120, None), "no upper bound", "is 1,100; this pilot sets no upper one"),
        ((None, 437, None), "cannot tell", "This pilot cannot tell: at least 400 samples"),
        ((None, None, None), "out of reach", "Out of reach"),
    ],
)
def test_each_kind_of_answer_says_what_it_is(sizes, status, words):
    answer = replace(BASE, **dict(zip(("estimate", "low", "high"), sizes, strict=True)))
    assert answer.status == status
    assert words in str(answer)
    assert ("times the pilot" in str(answer)) == (sizes[0] == 3270)


@given(st.lists(st.integers(4, 100_000), min_size=3, max_size=3).map(sorted))
def test_rounding_keeps_the_order_and_never_narrows_the_interval(sizes):
    low, estimate, high = sizes
    shown = replace(BASE, estimate=estimate, low=low, high=high).rounded
    assert 0 < shown["low"] <= low <= high <= shown["high"]
    assert shown["low"] <= shown["estimate"] <= shown["high"]
    assert shown["estimate"] == pytest.approx(estimate, rel=0.125)


def test_groups_add_up_and_settings_are_not_rounded():
    answer = replace(
        BASE, estimate=95, low=95, high=95, assurance=0.995, shares={"cases": 0.5, "controls": 0.5}
    )
    assert sum(answer.breakdown.values()) == 95
    assert "in 99.5% of studies" in str(answer)
