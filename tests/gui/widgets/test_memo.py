"""A memo repeats work only when its inputs change."""

import pytest

from gui.widgets.memo import Memo


def test_only_the_last_result_is_kept():
    memo = Memo[int]()
    results = iter(range(10))
    assert [memo.get((name,), results.__next__) for name in "aabba"] == [0, 0, 1, 1, 2]
    memo.clear()
    assert memo.get(("a",), results.__next__) == 3


def test_work_that_failed_is_tried_again():
    memo = Memo[float]()
    memo.get(("a",), lambda: 1.0)
    with pytest.raises(ZeroDivisionError):
        memo.get(("b",), lambda: 1 / 0)
    assert memo.get(("b",), lambda: 2.0) == 2.0


def test_a_change_is_told_once():
    memo = Memo[None]()
    assert [memo.changed(name, None) for name in "aab"] == [True, False, True]
