"""The base of every setting."""

from typing import Any, ClassVar, Self

import msgspec


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable record, which is compared by its fields and stored as JSON."""

    needs_every_column: ClassVar[bool] = False  # whether it means nothing once any column that it names is gone

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)
