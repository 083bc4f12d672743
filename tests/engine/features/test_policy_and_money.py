"""A score against today's policy, and the money of its bands, each checked against sums over the rows."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import engine
from engine.analysis import analyse
from engine.analysis.new_cases import decisions_of
from engine.api.options import Options
from engine.api.run import run
from engine.api.syntax import parse_condition
from engine.base.date_format import shown_date, typed_date
from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.vocabulary import in_currency, worded
from engine.data.currency import currency_of
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.source import Source
from engine.data.table import Column
from engine.evaluation.groups.breakdown import split_into_groups
from engine.evaluation.tuning import held_out
from engine.features.charts.theme import LIGHT
from engine.features.cutoff.chart import cutoff_chart
from engine.features.groups.feature import GroupsFeature
from engine.features.methods.facts import facts_grid
from engine.features.new_cases.feature import NewCasesFeature
from engine.features.new_cases.listing import decisions_preview
from engine.features.new_cases.wording import summary
from engine.features.outputs.document import origin
from engine.features.overview.summary import one_sentence
from engine.features.policy.feature import PolicyFeature
from engine.features.tree.listings import first_rules, rules_grid
from engine.settings import Decision, ModelColumns, TreeSettings
from engine.workflow.editing import keeping_cutoffs, preparing
from engine.workflow.second_file import appending, fits
from engine.workflow.several_files import continues_a_routine

WORDS = {"Approved": "good", "Refused": "bad"}


@pytest.fixture
def loans():
    random = np.random.default_rng(3)
    risk = random.normal(size=900)
    return pd.DataFrame(
        {
            "outcome": np.where(risk + random.normal(size=900) > 1, "bad", "good"),
            "policy": np.where(risk + 2 * random.normal(size=900) > 1.4, "Refused", "Approved"),
            "score": np.round(600 - 80 * risk),
            "amount": random.integers(5, 90, 900) * 100,
        }
    )


@pytest.fixture
def lender(loans, tmp_path):
    """Return a function that calls the engine on the loans, where a bad one loses 60% and a good one earns 10%."""
    costs = tmp_path / "costs.csv"
    costs.write_text("true,bad,good\nbad,0,60%\ngood,0,-10%\n")

    def call(function, frame=loans, **options):
        path = tmp_path / "loans.csv"
        frame.assign(amount=[f"R$ {amount}" for amount in frame.amount]).to_csv(path, index=False)
        columns = {"truth": "outcome", "predicted": ["policy"], "score": ["score"], "amount": "amount"}
        usual = {"positive": "bad", "lower_is_positive": True, "map": WORDS, "costs": costs, "field": "credit"}
        return function(path, **(columns | usual | options))

    return call


def analysis_of(path, **options):
    return run(path, Options(**options), learning=False)


def profit(loans):
    return (np.where(loans.outcome == "bad", -0.6, 0.1) * loans.amount).sum()


def test_the_swap_set_has_each_groups_cases_amounts_and_profit(lender, loans):
    swaps = PolicyFeature(lender(analysis_of, threshold=550)).swaps
    refused_today = loans.policy == "Refused"
    refused = loans.score <= 550
    for group, rows, sign in (
        (swaps.swapped_in, loans[refused_today & ~refused], 1),
        (swaps.swapped_out, loans[~refused_today & refused], -1),
        (swaps.both_approve, loans[~refused_today & ~refused], 0),
    ):
        bad = rows[rows.outcome == "bad"]
        assert (group.cases, group.positives) == (len(rows), len(bad))
        assert (group.amount, group.positive_amount) == (rows.amount.sum(), bad.amount.sum())
        assert group.saving == pytest.approx(sign * profit(rows))
    assert swaps.approval_rates == pytest.approx(((~refused_today).mean(), (~refused).mean()))
    assert swaps.gain.evidence.value == pytest.approx(profit(loans[~refused]) - profit(loans[~refused_today]))
    assert swaps.gain.is_supported


def test_a_cutoff_that_these_rows_chose_claims_only_a_cross_validated_gain(lender, loans):
    analysis = lender(analysis_of, goal="as-today")
    feature = PolicyFeature(analysis)
    today, challenger = feature.swaps.approval_rates
    assert today == pytest.approx((loans.policy == "Approved").mean())
    assert today <= challenger < today + 0.02
    sentence = str(feature.sentence())
    assert "are cross-validated. With " in sentence and "Cross-validated, the swap gains" in sentence
    shown = analysis.evaluation.shown
    gain = -held_out(shown).matrix.total_cost - profit(loans[loans.policy == "Approved"])
    assert feature.swaps.gain.evidence.value == pytest.approx(gain)
    by_hand = analysis.settings.deciding(shown.identity, shown.choosing(550))
    assert "No gain can be claimed" in str(PolicyFeature(analyse(analysis.inputs, by_hand, analysis)).sentence())


def test_a_policy_whose_refused_have_no_outcome_gives_no_share_to_match(lender, loans):
    granted = loans.assign(outcome=loans.outcome.where(loans.policy == "Approved"))
    with pytest.raises(Problem, match="do not show the share"):
        lender(analysis_of, granted, goal="as-today")


@pytest.mark.parametrize("own, general", [("approval-rate=0.7", "flag-share=0.3"), ("bad-rate=0.1", "npv=0.9")])
def test_a_lenders_goal_is_the_complement_of_a_general_one(lender, own, general):
    first, second = (lender(analysis_of, goal=goal).evaluation.shown.rule for goal in (own, general))
    assert first.goal == second.goal and first.cutoff == second.cutoff


def test_a_policys_words_are_asked_about_with_the_likelier_reading_first(lender):
    with pytest.raises(Problem) as refusal:
        lender(engine.evaluate, map={})
    first, second = str(refusal.value).splitlines()[-2:]
    assert "--map Approved=good" in first and "--map Approved=bad" in second


def test_the_bands_above_an_edge_earn_what_that_cutoff_does(lender, loans):
    edge = float(loans.score.mode()[0])
    table = lender(engine.tables, score_bands=[edge], threshold=edge)["money_by_band"]
    approved = loans[loans.score > edge]
    assert table["Cases"].tolist() == [len(loans) - len(approved), len(approved)]
    assert table["Total amount"][1] == approved.amount.sum()
    assert table["Loss"][1] == pytest.approx(0.6 * approved.amount[approved.outcome == "bad"].sum())
    assert table["Profit"][1] == pytest.approx(profit(approved))


def test_a_profit_is_positive_in_the_table_and_on_the_curve(lender, loans):
    earned = profit(loans[loans.score > 600])
    assert earned > 0
    assert lender(engine.tables, threshold=600)["cutoffs"]["Profit"][0] == pytest.approx(earned)
    figure = Figure()
    cutoff_chart(lender(analysis_of, threshold=600).evaluation.shown).draw(figure, LIGHT)
    low, high = figure.axes[0].get_ylim()
    assert low < earned <= figure.axes[0].lines[0].get_ydata().max() < high


def test_a_campaign_counts_its_contacts_in_real_use(lender, loans):
    options = {"costs": None, "threshold": 500, "prevalence": 0.05, "population": 20_000, "field": "campaign"}
    flagged = (loans.score <= 500).groupby(loans.outcome).mean()
    contacts = round(1000 * flagged["bad"] + 19_000 * flagged["good"])
    with worded("en", "campaign"):
        assert f"makes {contacts:,} contacts" in str(one_sentence(lender(analysis_of, **options).evaluation.shown))


@pytest.mark.parametrize(
    "name, cells, sign",
    [("v", ["R$ 5", "7"], "R$"), ("v (€)", ["5"], "€"), ("v", ["US$ 5", "R$ 5"], ""), ("v", ["5"], "")],
)
def test_the_currency_is_the_columns_one_sign(name, cells, sign):
    assert currency_of(Column.of(name, cells)) == sign


def test_money_alone_carries_the_sign(lender):
    with worded("pt_BR"), in_currency(lender(analysis_of).currency):
        assert [str(Number(-1234.5, style)) for style in ("money", "amount")] == ["-R$\u00a01.234,50", "-1.234,5"]
    assert str(Number(5, "money")) == "5"


@pytest.mark.parametrize("iso, written", [("2025-03-01", "01/03/2025"), ("2025-03", "03/2025")])
def test_a_date_follows_the_language_both_ways(iso, written):
    with worded("pt_BR"):
        assert (str(shown_date(iso)), typed_date(written)) == (written, iso)
    assert str(shown_date(iso)) == iso
    assert typed_date("01/03/2025") == "01/03/2025"


def test_a_cutoff_that_saves_nothing_is_set_against_what_a_lender_would_do(lender):
    analysis = lender(analysis_of, threshold=400)
    with worded("pt_BR", "credit"):
        told = " ".join(str(finding.text) for finding in analysis.evaluation.findings())
    assert "e recusar todos custa" in told and "responder sempre" not in told


@pytest.mark.parametrize(
    "language, field, heading, flagged, other",
    [
        ("pt_BR", "credit", "Decisão", "Recusar", "Aprovar"),
        ("en", "campaign", "Decision", "Contact", "Do not contact"),
        ("en", "general", "Answer", "bad", "good"),
    ],
)
def test_new_applicants_are_told_what_is_done_to_them(
    lender, loans, tmp_path, language, field, heading, flagged, other
):
    loans[["score"]].to_csv(tmp_path / "new.csv", index=False)
    analysis = lender(analysis_of, threshold=550, apply=tmp_path / "new.csv", field=field)
    refused = loans.score <= 550
    with worded(language, field):
        table = decisions_preview(decisions_of(analysis), len(loans), ranked=False)
        assert f"{refused.sum()} “{flagged}”" in str(summary(decisions_of(analysis)))
        answers = NewCasesFeature(analysis).json()["applied"]["answers"]
    assert table.header[0] == heading
    assert [row[0] for row in table.rows] == np.where(refused, flagged, other).tolist()
    assert answers == {"bad": refused.sum(), "good": (~refused).sum()}
    assert "new.csv" not in str(origin(analysis))
    assert "new.csv" in [value for _, value in facts_grid(analysis).rows]


def test_a_campaign_contacts_no_more_new_cases_than_its_goal(lender, loans, tmp_path):
    scores = np.repeat(np.arange(300, 700), 3)
    pd.DataFrame({"score": scores}).to_csv(tmp_path / "new.csv", index=False)
    options = {"goal": "flag-at-most=100", "prevalence": 0.05, "population": 1200, "apply": tmp_path / "new.csv"}
    decisions = decisions_of(lender(analysis_of, **options))
    assert decisions.cutoff == 332
    assert (decisions.outcome == 0).tolist() == (scores <= 332).tolist()
    assert "stricter than the judged one" in str(summary(decisions))


def test_as_many_as_today_follows_the_rows_in_use(lender, loans):
    loans.loc[loans.amount > 7000, "policy"] = "Refused"
    loans["size"] = loans.amount
    analysis = lender(analysis_of, goal="as-today")
    filtered = analyse(analysis.inputs, preparing(analysis, where=(parse_condition("size<=7000"),)), analysis)
    for each, rows in ((analysis, loans), (filtered, loans[loans.amount <= 7000])):
        shown = each.evaluation.shown
        today = (rows.policy == "Approved").mean()
        assert shown.rule.goal.target == pytest.approx(1 - today)
        assert today <= shown.metric("approval_rate").value < today + 0.02
        assert held_out(shown).metric("approval_rate").value == shown.metric("approval_rate").value


def test_a_kept_cutoff_is_held_against_what_the_policy_approves_with_added_rows(lender, loans, tmp_path):
    analysis = lender(analysis_of, goal="as-today")
    lenient = loans.assign(policy="Approved", score=loans.score + 1, amount=[f"R$ {one}" for one in loans.amount])
    lenient.to_csv(tmp_path / "more.csv", index=False)
    both = lender(analysis_of, goal="as-today", append=[tmp_path / "more.csv"])
    kept = keeping_cutoffs(analysis.settings, analysis).by_model
    evaluation = analyse(both.inputs, both.settings.but(by_model=kept), both).evaluation
    refused = (loans.policy == "Refused").mean() / 2
    assert evaluation.shown.rule.kept_from.target == pytest.approx(refused)
    with worded("en", "credit"):
        (missed,) = (str(finding.text) for finding in evaluation.findings() if finding.code == "target_missed")
    assert f"it gives {evaluation.shown.metric('approval_rate').value:.1%}, against {1 - refused:.1%} today" in missed


def test_the_applicants_file_is_not_taken_for_a_month_of_the_routine(lender, loans, tmp_path):
    loans.assign(score=loans.score + 1).to_csv(tmp_path / "more.csv", index=False)
    loans[["score"]].to_csv(tmp_path / "new.csv", index=False)
    analysis = lender(analysis_of, threshold=550, append=[tmp_path / "more.csv"], apply=tmp_path / "new.csv")
    for name, is_judged in (("more.csv", True), ("new.csv", False)):
        source = open_source(tmp_path / name)
        assert continues_a_routine(analysis, source, read_table(source)) == is_judged


def test_as_many_as_today_is_among_the_cases_that_the_score_has(lender, loans):
    loans.loc[:299, "score"] = np.nan
    analysis = lender(analysis_of, threshold=500)
    models = [ModelColumns("policy"), ModelColumns(score="score", lower_is_positive=True)]
    settings = analysis.settings.with_models(models)
    settings = settings.deciding(settings.setup.models[1].id, Decision.aiming("as_today"))
    _, scored = analyse(analysis.inputs, settings, analysis).evaluation.model_results
    assert scored.rule.goal.target == pytest.approx((loans.policy[300:] == "Refused").mean())
    alone = analyse(analysis.inputs, settings.with_models(settings.setup.models[1:]), analysis).evaluation
    assert "goal_unmet" in [finding.code for finding in alone.findings()]


def test_a_policys_words_raise_no_warning_about_the_tree(lender):
    analysis = lender(analysis_of)
    grown = analyse(analysis.inputs, analysis.settings.but(tree=TreeSettings("outcome")), analysis)
    assert "policy" in grown.fitted.attributes
    assert "label_rule_names_attribute" not in [finding.code for finding in grown.evaluation.findings()]


def test_a_month_with_no_outcome_stays_on_a_trees_time_line(loans, tmp_path):
    loans["month"] = np.repeat(["2025-01", "2025-02", "2025-03"], 300)
    loans.loc[600:, "outcome"] = None
    loans.loc[600:, "score"] -= 150
    options = {"target": "outcome", "positive": "bad", "method": "pruned", "ignore": ["month", "policy"]}
    loans.to_csv(tmp_path / "months.csv", index=False)
    analysis = run(tmp_path / "months.csv", Options(test_where=["month>=2025-02-01"], **options), learning=True)
    march = split_into_groups(analysis.evaluation.shown, "month", analysis.settings.grouped_by("month")).groups[-1]
    answers = analysis.fitted.model.predict(analysis.table)
    flagged = answers.predicted[-300:] == answers.classes.index("bad")
    assert (march.cases, march.awaiting) == (0, 300)
    assert march.flagged.value == pytest.approx(flagged.mean())
    assert march.stability.shifted


def test_a_row_that_a_tree_leaves_undecided_is_not_said_to_have_an_answer(loans):
    new = loans[["score"]].assign(loan=range(len(loans)))
    new.loc[0, "score"] = np.nan
    applied = engine.learn(loans[["score", "outcome"]], target="outcome", method="pruned", apply=new)["applied"]
    assert (applied["undecided"], applied["findings"]) == (1, [])


def test_page_one_has_one_row_of_panels_and_its_overall_approval_counts_the_awaiting(lender, loans):
    loans["month"] = np.repeat(["2025-01", "2025-02", "2025-03"], 300)
    loans.loc[600:, "outcome"] = None
    loans.loc[600:, "score"] -= 150
    figure = Figure()
    with worded("en", "credit"):
        GroupsFeature(lender(analysis_of, threshold=550, group="month")).time_line.draw(figure, LIGHT)
    assert [axes.get_title("left") for axes in figure.axes] == ["Approval rate", "Bad rate", "KS", "Stability (PSI)"]
    assert len({axes.get_position().y0 for axes in figure.axes}) == 1
    assert figure.axes[0].lines[0].get_ydata()[0] == pytest.approx((loans.score > 550).mean())


def test_a_trees_rules_give_the_profit_of_approving_their_rows(lender, loans):
    analysis = lender(analysis_of)
    grown = analyse(analysis.inputs, analysis.settings.but(tree=TreeSettings("outcome", max_depth=1)), analysis)
    tree = grown.fitted.tree
    grid = rules_grid(tree, grown.fitted.costs, first_rules(tree, 10))
    assert list(map(str, grid.header[-2:])) == ["Expected profit", "Profit otherwise"]
    # Refusing earns nothing, so the two columns together hold the profit of approving everyone.
    assert sum(cell.value for row in grid.rows for cell in row[-2:]) == pytest.approx(profit(loans))
    assert all(row[-2].value >= row[-1].value for row in grid.rows)


def test_a_month_that_lacks_the_outcome_and_what_comes_with_it_can_be_appended(lender, loans):
    earlier = loans.assign(month="2025-01", recovered=0)
    analysis = lender(analysis_of, earlier, threshold=550)
    new = loans.drop(columns=["outcome", "policy"]).assign(month="2025-02", score=loans.score - 1)
    fit = fits(analysis, Source("new.csv", new.to_csv(index=False).encode()))
    assert (fit.best, fit.can_append) == ("decide", True)
    _, february = GroupsFeature(analyse(*appending(analysis, fit), analysis)).breakdown("month").groups
    assert (february.cases, february.awaiting) == (0, 900)
    assert february.flagged.value == pytest.approx((new.score <= 550).mean())


def test_stability_is_measured_against_the_first_period_that_is_not_tiny(lender, loans):
    loans["month"] = np.repeat(["2025-01", "2025-02", "2025-03"], [2, 449, 449])
    loans.loc[451:, "score"] -= 150
    over_time = lender(engine.evaluate, threshold=550, group="month")["groups"]
    assert over_time["over_time"]["baseline"] == "2025-02"
    assert over_time["each"][2]["stability"]["shifted"]
    chosen = lender(engine.evaluate, threshold=550, group="month", baseline="2025-01")
    assert chosen["groups"]["over_time"]["baseline"] == "2025-01"
