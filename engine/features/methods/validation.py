"""This is the record of how a fitted model was validated, whatever its kind."""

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
