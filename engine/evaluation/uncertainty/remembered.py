"""Keeping what an interval needed, such as a variance or draws, for as long as the counts that it came from."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Counted = TypeVar("Counted")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")


def remembered(work: Callable[Concatenate[Counted, Rest], Result]) -> Callable[Concatenate[Counted, Rest], Result]:
    """The first argument alone is the key. A result that refers to it would never be freed."""
    results: WeakKeyDictionary[Counted, Result] = WeakKeyDictionary()

    def once(counted: Counted, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        if counted not in results:
            results[counted] = work(counted, *args, **kwargs)
        return results[counted]

    return once
