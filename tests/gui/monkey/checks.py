"""What must hold after every step of random use."""

from engine.analysis import Analysis, analyse
from engine.base.text import Joined
from engine.evaluation.calibration.verdict import calibration_sentence
from engine.evaluation.criteria import judge
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.wording import shown_cutoff
from engine.features.calibration.feature import CalibrationFeature
from engine.features.compare.feature import CompareFeature
from engine.features.criteria.wording import criteria_verdict
from engine.features.cutoff.advice import advice, savings
from engine.features.cutoff.every_cutoff import EveryCutoff
from engine.features.grey_zone.wording import grey_zone_sentence
from engine.features.groups.feature import GroupsFeature
from engine.features.overview.headline import departures, key_figures, subject
from engine.features.overview.matrix import cost_grid
from engine.features.overview.metrics import metric_lines
from engine.features.overview.summary import one_sentence
from engine.features.rows.account import in_force
from engine.features.weak_spots.feature import WeakSpotsFeature
from engine.settings import Preparation
from tests.gui.user import cells


def check(user):
    """Against an analysis made from the table alone, for the settings that the controls show."""
    state, work = user.state, user.work
    user.window.grab()
    assert state.settings == state.analysis.settings
    just_read = Analysis(state.inputs, state.settings, prepared=state.analysis.prepared)
    fresh = analyse(state.inputs, state.settings, just_read if state.settings.preparation == Preparation() else None)
    assert numbers(fresh) == numbers(state.analysis)
    if fresh.table is not None:
        assert work.setup.rows.in_force.text() == "\n".join(f"• {line}" for line in in_force(fresh))
    if fresh.evaluation is None:
        assert not work.overview.headline.sentence.isVisible() and not work.costs.table.isVisible()
        return
    shown, predictions = fresh.evaluation.shown, fresh.evaluation.shown.model.predictions
    if state.is_exercise_unsolved:
        assert work.tabs.currentWidget() is work.tree and not user.window.commands.export.isEnabled()
    # The Tree tab hides the decision, and an exercise the costs too. Each is filled in when it is next shown.
    is_in_tree_tab = work.tabs.currentWidget() is work.tree and fresh.table is not None
    if is_in_tree_tab and work.tree.is_exercise:
        assert not work.costs.isVisible()
    else:
        assert cells(work.costs.table) == [list(map(str, row[1:])) for row in cost_grid(shown).rows]
    assert work.setup.positive.value == fresh.evaluation.positive
    if predictions and not (shown.model.is_fitted or shown.parents):
        assert work.setup.truth.value == fresh.evaluation.cases.setup.truth
        assert work.setup.predicted.value == predictions.columns.predicted
        assert predictions.columns.class_scores or work.setup.score.value == predictions.columns.score
    if is_in_tree_tab:
        assert not work.decision.isVisible()
    elif shown.rule.by == "cutoff":
        typed = "" if shown.rule.cutoff is None else str(shown_cutoff(shown, shown.rule.cutoff))
        assert work.decision.by_cutoff.isChecked()
        assert work.decision.inline_error.isVisible() or work.decision.cutoff.text() == typed
    check_tab(fresh, shown, work)


def check_tab(fresh, shown, work):
    for matrix in (work.overview.matrix, work.cutoff.matrix):
        if matrix.isVisible() and matrix.showing.value == "counts":
            counts = [
                [int("".join(filter(str.isdigit, cell)) or 0) for cell in row[:-1]] for row in cells(matrix.table)
            ]
            assert counts[:-1] == shown.matrix.counts.tolist()
    if work.overview.isVisible():
        check_overview(fresh, shown, work.overview)
    if work.cutoff.one_cutoff.isVisible():
        assert work.cutoff.savings.text() == str(savings(shown))
        assert work.cutoff.advice.text() == str(Joined(*advice(shown), between="\n\n"))
    if work.overview.isVisible() and (judgements := judge(shown, fresh.settings.criteria)):
        assert work.overview.headline.criteria.verdict.text() == str(criteria_verdict(shown, judgements))
    if work.cutoff.grey_zone.isVisible() and (zone := grey_zone(shown)):
        assert work.cutoff.grey_zone.sentence.text() == str(grey_zone_sentence(zone))
    if work.cutoff.every_cutoff.isVisible():
        assert work.cutoff.every_cutoff.table.model().rowCount() == len(EveryCutoff(shown))
    if (sentence := work.curves.blocks.sentence).isVisible():
        assert sentence.text() == str(next(work.curves.current(fresh).blocks()))
    if work.compare.headline.isVisible() and fresh.evaluation.cases:
        assert work.compare.headline.text() == str(CompareFeature(fresh).described.headline)
    if (sentence := work.groups.breakdown.sentence).isVisible():
        assert sentence.text() == str(GroupsFeature(fresh).describe(fresh.settings.group_by).sentence)
    if work.groups.spots.headline.isVisible():
        assert work.groups.spots.headline.text() == str(WeakSpotsFeature(fresh).described.headline)


def check_overview(fresh, shown, overview):
    headline, metrics, of_risks = overview.headline, overview.metrics, CalibrationFeature(fresh).leads
    assert headline.subject.text() == str(subject(shown, of_risks=of_risks))
    assert headline.departures.isVisible() == (departures(shown) is not None)
    assert headline.sentence.text() == str(calibration_sentence(shown) if of_risks else one_sentence(shown))
    if of_risks:
        assert not overview.matrix.isVisible()
        return
    figures = key_figures(shown, metric_lines(shown, everything=False))
    assert [tile.texts[1] for tile in headline.figures.tiles if tile.isVisible()] == [str(one.value) for one in figures]
    if metrics.table.isVisible():
        lines = metric_lines(shown, everything=metrics.view == "all")
        assert [row[1:3] for row in cells(metrics.table)] == [[str(line.value), str(line.interval)] for line in lines]


def numbers(analysis):
    model_results = analysis.evaluation.model_results if analysis.evaluation else ()
    return [
        (o.name, o.matrix.names, o.matrix.counts.tolist(), o.matrix.total_cost, o.metric("auc").value)
        for o in model_results
    ]
