"""Sharing NumPy and Arrow work, which lets go of the interpreter's lock, among the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_THREADS = min(8, os.cpu_count() or 1)


class ThreadPool(ThreadPoolExecutor):
    """A pool whose work sees the submitter's context variables, such as the language of messages."""

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        try:
            return super().submit(copy_context().run, work, *args, **kwargs)
        except RuntimeError as error:  # no room for the thread's stack
            raise MemoryError from error


def in_parallel(work: Callable[[Item], Result], parts: Iterable[Item]) -> Generator[Result, None, None]:
    """Yield `work(part)` for each part in order, computed on several threads.

    Only a few parts are ahead at a time, so that they neither fill memory nor hold up a cancel.
    """
    remaining = iter(parts)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    waiting: deque[Future[Result]] = deque()
    with ThreadPool(_THREADS) as pool:
        for part in chain(first, remaining):
            waiting.append(pool.submit(work, part))
            if len(waiting) > _THREADS + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
