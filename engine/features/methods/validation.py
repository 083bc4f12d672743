"""The `Feature` for the validation of a model that the program itself trained, such as a tree or a regression.

It has no section of its own. It adds the model's cautions to the report's Methods paragraph. Through `first_model_key`,
it also moves that model's results in the JSON from the list `models` to the key `validation`.
"""

from collections.abc import Iterable

from engine.base.text import Text
from engine.features.feature import Feature
from engine.features.methods.feature import MethodsFeature


class ValidationFeature(Feature):
    """The fitted model's numbers stand under `validation` in the JSON, and the methods say how far they hold."""

    key = "validation"
    title = Text("Validation")
    part_of = MethodsFeature
    first_model_key = "validation"

    @property
    def applies(self) -> bool:
        return self.analysis.fitted is not None

    def methods(self) -> Iterable[Text]:
        assert self.analysis.fitted
        return self.analysis.fitted.cautions()
