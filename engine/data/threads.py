"""Sharing NumPy and Arrow work, which lets go of the interpreter's lock, among the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
_THREADS = min(8, os.cpu_count() or 1)


def in_parallel(work: Callable[[Part], Result], parts: Iterable[Part]) -> Generator[Result, None, None]:
    """Like `map`, but a few parts ahead: never so many that they fill memory or hold up a cancel."""
    remaining = iter(parts)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for part in chain(first, remaining):
            waiting.append(pool.submit(work, part))
            if len(waiting) > _THREADS + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
