"""A campaign is told by the contacts that it makes, and by whom they reach."""

from engine.base.text import Joined, Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title


def reach(model_result: ModelResult) -> Text:
    """Say how many positives the contacts reach in real use, beside as many contacts made at random."""
    cells = model_result.one_vs_rest.weighted
    contacts = cells.tp + cells.fp
    positives = cells.tp + cells.fn
    made = Text(
        "Among {cases:count} cases, it makes {contacts:count} contacts, and reaches {reached:count} of the "
        "{positives:count} {label:q}.",
        cases=cells.cases,
        contacts=contacts,
        reached=cells.tp,
        positives=positives,
        label=positive_title(model_result),
    )
    return Joined(made, Text("As many contacts at random would reach {n:count}.", n=contacts * positives / cells.cases))
