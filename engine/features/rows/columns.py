"""These words stand above a column of the table, and beside its name in a list: its role, kind, values and gaps.

A role is what the analysis uses the column for, such as the true class. `Setup` holds the roles chosen so far. A
`ColumnProfile` sums up the column's cells: their kind, range (`extent`), commonest values and missing cells (`gaps`).
"""

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text, shorten
from engine.data.guessing.profiles import ColumnProfile, Kind
from engine.settings import Setup
from engine.workflow.column_roles import ColumnRole, Role

ROLE_TITLES: dict[Role, Text] = {
    "truth": Text("True class"),
    "predicted": Text("Predicted"),
    "score": Text("Score"),
    "count": Text("Count of cases"),
    "subject": Text("The subject's id"),
    "amount": Text("The amount at stake"),
}
_KINDS: dict[Kind, Text] = {
    "numbers": Text("Numbers"),
    "probabilities": Text("Probabilities"),
    "dates": Text("Dates"),
    "identifier": Text("Identifiers"),
    "text": Text("Text"),
    "empty": Text("No values"),
}
_LONGEST_EXAMPLE = 24


def role_title(column: ColumnRole) -> Text:
    """Name a column's role, with the class of its score or the way in which that is read."""
    if column.label is not None:
        return Text("Score: {label}", label=shorten(column.label, 16))
    if column.role == "score" and column.model and column.model.is_confidence:
        return Text("Confidence")
    if column.role == "score" and column.model and column.model.lower_is_positive:
        return Text("Score, reversed")
    return ROLE_TITLES[column.role]


def likely_roles(profile: ColumnProfile, setup: Setup) -> tuple[Role, ...]:
    """Return the one or two roles that a column is offered with a single click."""
    if profile.kind not in ("labels", "grades"):
        if profile.could_score:
            return ("score",)
        return ("truth", "predicted") if profile.could_hold_classes else ()
    if profile.could_score and setup.truth is not None:
        return ("predicted", "score")
    return ("truth", "predicted")


def open_roles(setup: Setup) -> set[Role]:
    """Return the main roles that no column has yet."""
    taken: dict[Role, bool] = {
        "truth": setup.truth is not None,
        "predicted": any(model.predicted for model in setup.models),
        "score": any(model.score_columns for model in setup.models),
    }
    return {role for role, is_taken in taken.items() if not is_taken}


def kind_words(profile: ColumnProfile) -> Text:
    """Say what kind of values a column holds."""
    if profile.kind == "labels":
        return Plural("{n} label", "{n} labels", profile.distinct)
    if profile.kind == "grades":
        return Plural("{n} grade", "{n} grades", profile.distinct)
    return _KINDS[profile.kind]


def value_words(profile: ColumnProfile) -> Text:
    """Give the range of a column's numbers, or else its commonest values."""
    if profile.extent:
        low, high = profile.extent
        return Text("{low} to {high}", low=Number(low), high=Number(high))
    shown = (shorten(" ".join(example.split()), _LONGEST_EXAMPLE) for example in profile.examples)
    return Joined(*shown, "…" if profile.distinct > len(profile.examples) else None, between=", ")


def gap_words(profile: ColumnProfile, *, is_sampled: bool) -> Text | None:
    """Say how many cells are missing, as a share where only some rows were looked at. With none, return None."""
    if not profile.gaps:
        return None
    if is_sampled:
        return Text("≈ {share:percent} missing", share=profile.gaps / profile.rows)
    return Plural("{n} missing", "{n} missing", profile.gaps)
