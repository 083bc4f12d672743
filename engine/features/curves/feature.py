"""The `Feature` classes of the Curves tab: score distributions, bands, KS, gains, and precision against recall.

A `Feature` supplies one topic to the window, the reports and the JSON. `blocks` gives its sentences, charts and tables,
and `why_not` the message for when it does not apply. It `is_asked` if the brief report should include it, and `part_of`
names the feature whose tab it joins. `shown` is the model that the user has selected. The drawing code is imported
inside the methods, so that the JSON does not wait for matplotlib.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import Band, score_bands
from engine.evaluation.curves.gains import gains
from engine.evaluation.model_result import ModelResult
from engine.features.feature import Feature, Json, estimate_json, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, Grid, TerminalBlocks

_MOST_BANDS_ON_PAGE_ONE = 12


class ScoreFeature(Feature):
    """This is the base of a feature that needs the shown model to have a score, and cases of both classes."""

    @property
    def applies(self) -> bool:
        return _has_curves(self.shown)

    @property
    def why_not(self) -> Text:
        if self.evaluation.cases is None:
            return Text("A typed matrix has no scores to draw curves from.")
        if self.shown.model.class_sweeps and self.shown.one_vs_rest.positive is None:
            return Text("These curves are about one class. Choose it under “Positive class”, on the left.")
        return Text("These curves need a score column, and rows of both classes.")

    @property
    def sweep(self) -> Sweep:
        """Return the shown model's counts at every cut-off."""
        assert self.shown.model.sweep
        return self.shown.model.sweep


class CurvesFeature(ScoreFeature):
    """The curves are one tab and one section, made of every feature that is part of this one."""

    key = "curves"
    title = Text("Curves")


class DistributionFeature(ScoreFeature):
    """The distribution shows how far the scores of the two classes overlap."""

    key = "distribution"
    title = Text("Scores in each class")
    part_of = CurvesFeature

    def blocks(self) -> Blocks:
        from engine.features.curves.distribution import distribution_chart

        yield Text("The less the two classes overlap, the better a cut-off can separate them.")
        yield distribution_chart(self.shown, with_cutoff=True)


class BandsFeature(ScoreFeature):
    """The score is cut into tenths, or at the user's edges, and each band has its rate of positives."""

    key = "bands"
    title = Text("Score bands")
    main_files = ("money_by_band.csv",)
    part_of = CurvesFeature

    def blocks(self) -> Blocks:
        from engine.features.curves.bands import bands_blocks

        return bands_blocks(score_bands(self.shown), self.settings)

    @property
    def is_asked(self) -> bool:
        has_money = self.shown.matrix.has_own_costs or self.shown.sample.design.has_amounts
        return has_money and self.settings.field in ("credit", "campaign")

    def table_on_page_one(self) -> Grid | None:
        from engine.features.curves.bands import money_grid

        grid = money_grid(score_bands(self.shown)) if self.is_asked else None
        return grid if grid and len(grid.rows) <= _MOST_BANDS_ON_PAGE_ONE else None

    def in_terminal(self) -> TerminalBlocks:
        if self.shown.edges:
            from engine.features.curves.bands import bands_grid, money_grid

            yield bands_grid(score_bands(self.shown))
            yield money_grid(score_bands(self.shown))

    def model_json(self, model: ModelResult) -> Json:
        if not _has_curves(model):
            return {"score_bands": None}
        return {"score_bands": [band_json(band) | _cumulative_json(band) for band in score_bands(model)]}


class KsFeature(ScoreFeature):
    """The Kolmogorov-Smirnov statistic is the widest gap between the two classes' cumulative shares."""

    key = "ks"
    title = Text("KS")
    part_of = CurvesFeature

    def blocks(self) -> Blocks:
        from engine.features.curves.ks import ks_blocks

        return ks_blocks(self.shown, self.sweep)


class GainsFeature(ScoreFeature):
    """The gains are the share of the positives that each share of the highest scores holds."""

    key = "gains"
    title = Text("Gains and lift")
    part_of = CurvesFeature

    def blocks(self) -> Blocks:
        from engine.features.curves.gains import gains_blocks

        return gains_blocks(self.shown, self.sweep)

    def on_screen(self) -> Blocks:
        """Leave the prevalence to the sentence on the bands, which shares the page."""
        from engine.features.curves.gains import gains_blocks

        return gains_blocks(self.shown, self.sweep, names_prevalence=False)

    def model_json(self, model: ModelResult) -> Json:
        sweep = model.model.sweep
        if sweep is None or not sweep.has_both_classes:
            return {"gains": None}
        return {
            "gains": [
                {"share_of_rows": gain.share_of_cases, **fields(gain, "share_caught", "lift")} for gain in gains(sweep)
            ]
        }


class PrecisionRecallFeature(ScoreFeature):
    """The precision is drawn against the sensitivity, at every cut-off."""

    key = "precision_recall"
    title = Text("Precision and recall")
    part_of = CurvesFeature

    def blocks(self) -> Blocks:
        from engine.features.curves.precision_recall import precision_recall_blocks

        return precision_recall_blocks(self.shown, self.sweep)


def band_json(band: Band) -> Json:
    """Return a band's range of scores, its counts, its rate and its likelihood ratio."""
    lowest, highest = band.scores
    return {
        "lowest": lowest,
        "highest": highest,
        **fields(band, "cases", "positives"),
        "rate": estimate_json(band.rate),
        "likelihood_ratio": estimate_json(band.likelihood_ratio),
    }


def _cumulative_json(band: Band) -> Json:
    shares = dict(zip(("cases", "positives", "negatives"), band.cumulative, strict=True))
    has_costs = band.model_result.matrix.has_own_costs and band.model_result.cutoff_sweep is not None
    money = fields(band, "amount") | fields(band if has_costs else None, "loss", "cost_of_flagging")
    return {"lift": band.lift, "cumulative": shares, **money}


def _has_curves(model: ModelResult) -> bool:
    return bool(model.model.sweep and model.model.sweep.has_both_classes)
