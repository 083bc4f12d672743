"""How a file of new cases is decided and listed."""

from engine.settings.value import Value


class NewCases(Value, frozen=True):
    """The choices that go with the file of new cases."""

    ranked: bool = False  # list the likeliest positives first
    as_written: bool = False  # its numbers are real, though they look like another scale or a missing code
