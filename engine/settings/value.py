"""The base of every setting."""

from typing import Any, Self

import msgspec


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)
