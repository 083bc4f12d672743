"""The choices for applying a model to new cases: a file of rows with no true class, each of which gets a prediction."""

from engine.settings.value import Value


class NewCases(Value, frozen=True):
    """The choices that go with the file of new cases."""

    ranked: bool = False  # list the likeliest positives first
    # The user confirms the file's numbers, though they seem to be on another scale or to be missing codes such as -999.
    as_written: bool = False
