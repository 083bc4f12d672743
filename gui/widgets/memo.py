"""A widget keeps its last result here, so that a redraw repeats only the work whose inputs have changed."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """A memo is a cache of one result, which lasts while its inputs stay equal.

    Use `get` for a value. Use `changed` where the result is kept by widgets, or arrives later from a worker.
    """

    _value: T

    def __init__(self) -> None:
        self._inputs: tuple[object, ...] | None = None

    def get(self, inputs: tuple[object, ...], compute: Callable[[], T]) -> T:
        """Return the result for these inputs, which is computed only if they differ from the last."""
        if inputs != self._inputs:
            self._value = compute()
            self._inputs = inputs
        return self._value

    def changed(self, *inputs: object) -> bool:
        """Tell whether these inputs differ from the last, and remember them. If they do, the caller does the work."""
        if inputs == self._inputs:
            return False
        self._inputs = inputs
        return True

    def clear(self) -> None:
        """Let go of the inputs and the result, which may hold a whole table."""
        self._inputs = None
        vars(self).pop("_value", None)
