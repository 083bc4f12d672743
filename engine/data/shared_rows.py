"""Models are compared on the rows that all of them answered, so one model's gaps cost the others rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.data.labels import Labels
from engine.data.left_out import LeftOut
from engine.data.numbers import Numbers
from engine.settings import ModelColumns

_A_LARGE_SHARE = 0.05


def rows_lost_to_models(
    models: Mapping[str, ModelColumns], labels: Labels, numbers: Mapping[str, Numbers], left_out: LeftOut
) -> Sequence[Finding]:
    if len(models) < 2 or not len(left_out):
        return ()
    gaps = [exclusion.rows for exclusion in left_out.exclusions if exclusion.cause in ("no_label", "no_score")]
    rows = np.concatenate([np.empty(0, np.int64), *gaps])
    lacking = {column.name: labels.codes(place)[rows] < 0 for place, column in enumerate(labels.columns)}
    lacking |= {name: np.isnan(read.values[rows]) for name, read in numbers.items()}
    unanswered = np.array([np.any([lacking[name] for name in model.columns], axis=0) for model in models.values()])
    lost = unanswered.any(axis=0) & ~unanswered.all(axis=0) & ~lacking[labels.columns[0].name]
    if not (count := int(np.count_nonzero(lost))):
        return ()
    text = Plural(
        "Models are compared on the same rows, so a gap in {names:q} costs the others {n} row that they answered. "
        "Alone, their numbers would differ.",
        "Models are compared on the same rows, so gaps in {names:q} cost the others {n} rows that they answered. "
        "Alone, their numbers would differ.",
        count,
        names=[name for name, flags in zip(models, unanswered, strict=True) if flags[lost].any()],
    )
    severity = Severity.WARNING if count > _A_LARGE_SHARE * len(left_out.table) else Severity.NOTE
    return (Finding("rows_lost_to_model", severity, text, Remedy(Text("List them"), "left_out")),)
