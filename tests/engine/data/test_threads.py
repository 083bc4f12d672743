import itertools
import threading
from contextlib import closing

import pytest

from engine.data.threads import in_parallel


@pytest.mark.parametrize("parts", [0, 1, 2, 100])
def test_results_come_in_the_order_of_their_parts(parts):
    assert list(in_parallel(str, range(parts))) == [str(part) for part in range(parts)]


def test_stopping_early_leaves_the_other_parts_alone_and_no_thread_behind():
    parts, threads = itertools.count(), threading.active_count()
    with closing(in_parallel(str, parts)) as results:
        assert next(results) == "0"
    assert next(parts) < 20
    assert threading.active_count() <= threads


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda part: 1 / part, [2, 1, 0, 3]))


def test_no_room_for_a_thread_is_a_lack_of_memory(monkeypatch):
    def no_room(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", no_room)
    with pytest.raises(MemoryError):
        list(in_parallel(str, range(3)))
