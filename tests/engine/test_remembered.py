import weakref

from engine.base.remembered import remembered, remembered_up_to


class Thing:
    pass


def test_the_work_is_done_once_for_each_owner_and_key_even_if_it_gives_none():
    calls = []
    work = remembered(lambda owner, key, *, helper: calls.append((key, helper)))
    first = Thing()
    second = Thing()
    for helper, (owner, key) in enumerate([(first, "a"), (first, "a"), (first, "b"), (second, "a")]):
        work(owner, key, helper=helper)
    assert calls == [("a", 0), ("b", 2), ("a", 3)]


def test_a_result_is_freed_with_its_owner():
    work = remembered(lambda owner: Thing())
    owner = Thing()
    result = weakref.ref(work(owner))
    assert result() is work(owner)
    del owner
    assert result() is None


def test_a_limit_drops_the_result_that_was_used_longest_ago():
    calls = []
    work = remembered_up_to(2)(lambda owner, key: calls.append(key))
    owner = Thing()
    for key in "abacab":
        work(owner, key)
    assert calls == list("abcb")
