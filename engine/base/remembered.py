"""The engine's way to keep a result for as long as the object that it was worked out from.

An object keeps a value of its own in a `cached_property`, and a function of plain values uses `functools.cache`.
Every other result is `remembered`.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Work = TypeVar("Work", bound=Callable[..., Any])
_ABSENT = object()


def remembered(work: Work) -> Work:
    """Keep each result of a function until its first argument, the owner, is freed.

    The owner and the other positional arguments are the key. Keyword arguments are not: they may only help with the
    work, as a checkpoint does. A key or a result that refers to the owner would keep it alive for ever.
    """
    return _remembering(work, None)


def remembered_up_to(most: int) -> Callable[[Work], Work]:
    """Return a decorator like `remembered` that keeps, for each owner, only the `most` results used last."""
    return lambda work: _remembering(work, most)


def _remembering(work: Work, most: int | None) -> Work:
    by_owner: WeakKeyDictionary[object, dict[Hashable, object]] = WeakKeyDictionary()

    # Two threads may both do the work, but neither can fail on what the other has added or removed.
    @wraps(work)
    def recall(owner: object, /, *key: Hashable, **helpers: object) -> object:
        results = by_owner.setdefault(owner, {})
        result = results.get(key, _ABSENT)
        if result is _ABSENT:
            result = work(owner, *key, **helpers)
            results[key] = result
        if most is not None:
            # A dict keeps insertion order, so inserting the key again marks it as the one used last.
            results.pop(key, None)
            results[key] = result
            for oldest in list(results)[:-most]:
                results.pop(oldest, None)
        return result

    return cast(Work, recall)
