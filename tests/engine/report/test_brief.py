"""The window's report holds what was asked, and a field or a score that is no risk keeps the rest out of it."""

import numpy as np
import pypdf
import pytest

from engine.analysis import analyse, open_analysis
from engine.base.progress import Cancelled, unwatched
from engine.base.vocabulary import worded
from engine.data.source import Source
from engine.evaluation.calibration.bins import bins_between
from engine.evaluation.curves.bands import tenths
from engine.features.blocks import Chart, Grid
from engine.features.curves.feature import CurvesFeature
from engine.features.outputs.document import build_document
from engine.features.overview.matrix import side_titles
from engine.features.registry import parts_of
from engine.report.contents import chosen_files, every_file, in_own_language
from engine.report.export import export_report
from engine.report.json_result import json_result
from engine.settings import Criterion, Decision, ModelColumns, ReportChoices, TreeSettings
from tests.engine.report.test_export import blank, contents

SIX = {"report.pdf", "summary.png", "roc_curve.png", "confusion_matrix.png", "confusion_matrix.csv", "metrics.csv"}
BOTH = ModelColumns("said", "marker")


@pytest.fixture
def columns():
    """The scores are twice the true risks."""
    random = np.random.default_rng(0)
    risk = random.beta(2, 12, 1500).round(4)
    score = np.minimum(2 * risk, 0.99)
    return {
        "y": (random.random(1500) < risk).astype(int),
        "said": (score > 0.4).astype(int),
        "marker": score,
        "risk": score,
        "site": np.arange(1500) % 2,
    }


@pytest.fixture
def judged(analysed, columns):
    return lambda *models, **settings: analysed(columns, list(models or [BOTH]), positive="1", **settings)


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def names(analysis):
    return {file.name for file in chosen_files(analysis, unwatched, rows=False)}


def words(document):
    """Return all that the PDF prints, but for the charts' own labels."""
    page = document.page_one
    said = [*(line.text for line in page.answers), *(f.text for f in page.findings), *(m.name for m in page.metrics)]
    for block in (block for section in document.printed() for block in section.blocks):
        if isinstance(block, Grid):
            said += [block.title, *block.on_paper().header, *(row[0] for row in block.on_paper().rows)]
        else:
            said.append(block.title if isinstance(block, Chart) else getattr(block, "text", block))
    return " ".join(map(str, said))


def test_the_main_job_is_six_files_and_two_pages(judged, tmp_path):
    exported = export_report(judged(costs=[("1", "0", 5.0)]), tmp_path, brief=True)
    assert set(contents(tmp_path)) == SIX and not exported.warnings
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "report.pdf").pages]
    assert len(pages) == 2 and "Total cost" in pages[0] and "Cost matrix" in pages[1] and "Methods" in pages[1]
    assert not any(word in " ".join(pages).lower() for word in ("calibration", "weak spot", "net benefit"))


@pytest.mark.parametrize(
    ("settings", "added"),
    [
        ({"criteria": (Criterion("auc", "value", ">=", 0.5),)}, {"criteria.csv"}),
        ({"group_by": "site"}, {"groups.png", "groups.csv"}),
        ({"group_by": "site", "kept_groups": ("said",)}, {"groups.png", "groups.csv", "groups_2.png", "groups_2.csv"}),
        ({"report": ReportChoices(formats=("xlsx",))}, {"report.xlsx"}),
    ],
)
def test_a_question_adds_its_own_files(judged, settings, added):
    assert names(judged(**settings)) == SIX | added


def test_a_rival_a_cut_off_a_tree_and_risks_add_theirs(judged):
    plain = judged()
    at_a_cutoff = changed(plain, plain.settings.deciding(plain.evaluation.shown.identity, Decision.at(0.3)))
    assert names(at_a_cutoff) - SIX == {"cost_by_cutoff.png", "cutoffs.csv"}
    assert names(judged(BOTH, ModelColumns(score="risk"))) - SIX == {"models.csv", "roc_curves_compared.png"}
    assert names(judged(ModelColumns(score="risk"))) - SIX == {"calibration.png", "calibration_metrics.csv"}
    assert {"tree.png", "tree_rules.csv"} <= names(judged(tree=TreeSettings("y", max_depth=1, folds=2)))


def test_an_unticked_question_is_in_no_file(judged):
    analysis = judged(group_by="site", report=ReportChoices(left_out=("groups",)))
    assert names(analysis) == SIX
    assert "site" not in words(build_document(analysis, scope="brief"))


def test_everything_adds_one_folder_which_comes_and_goes_with_the_rest(judged, tmp_path):
    analysis = judged(report=ReportChoices(details=True))

    def stop(doing, done=None):
        if done == 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        export_report(analysis, tmp_path / "report", brief=True, draw=blank, checkpoint=stop)
    assert not (tmp_path / "report").exists()
    exported = export_report(analysis, tmp_path / "report", brief=True, draw=blank)
    assert {path.name for path in exported.folder.iterdir()} == SIX | {"details"} and not exported.warnings
    details = set(contents(exported.folder / "details"))
    assert {"full_report.pdf", "about.csv", "roc_points.csv", "ks.png", "roc_curve.svg"} <= details
    assert details.isdisjoint({*SIX, "rows.csv", "calibration.png", "calibration.csv"})
    (warning,) = export_report(judged(), exported.folder, brief=True, draw=blank, overwrite=True).warnings
    assert "details/about.csv" in str(warning)
    with worded("pt_BR"):
        local = [file.name for file in in_own_language(chosen_files(analysis, unwatched, rows=False))]
    assert len(set(local)) == len(local) and {"relatorio.pdf", "detalhes/relatorio_completo.pdf"} <= set(local)


def test_only_who_brought_risks_is_told_of_calibration_and_scripts_keep_its_tables(judged):
    marker = judged(ModelColumns(score="marker"))
    assert "miscalibrated" in [finding["code"] for finding in json_result(marker)["findings"]]
    assert not any(word in words(build_document(marker)).lower() for word in ("calibrat", "risks", "net benefit"))
    written = {file.name for file in every_file(marker, unwatched, rows=False)}
    assert {"calibration.csv", "net_benefit.csv"} <= written and "calibration.png" not in written


def test_a_risk_model_leads_with_its_calibration_until_a_cut_off_is_chosen(judged):
    risks = judged(ModelColumns(score="risk"))
    page = build_document(risks, scope="brief").page_one
    assert page.lead.key == "calibration" and str(page.answers[0].text).startswith("The risks are too high")
    assert "miscalibrated" not in [finding.code for finding in page.findings]
    assert "accuracy" not in [line.metric.key for line in page.metrics]
    decided = changed(risks, risks.settings.deciding(risks.evaluation.shown.identity, Decision.at(0.3)))
    assert build_document(decided, scope="brief").page_one.lead.key == "confusion_matrix"


def test_the_plot_s_dots_are_tenths_of_the_cases(judged, columns):
    sweep = judged(ModelColumns(score="risk")).evaluation.shown.model.sweep
    bins = bins_between(sweep, tenths(sweep))
    assert [one.cases for one in bins] == pytest.approx([150] * 10, abs=3)
    for one in bins:
        inside = (one.start <= columns["risk"]) & (columns["risk"] <= one.end)
        assert (one.mean_predicted, one.observed) == pytest.approx(
            (columns["risk"][inside].mean(), columns["y"][inside].mean())
        )


@pytest.mark.parametrize(
    ("field", "put_away", "kept", "page"),
    [
        ("laboratory", ("KS", "Gini", "Lift", "lift", "F1"), "ikelihood ratio", "gains"),
        ("credit", ("ikelihood ratio", "Matthews", "Decision curve", "et benefit"), "Gini", "decision_curve"),
    ],
)
def test_a_field_puts_away_what_it_never_asks_for_and_changes_no_number(judged, field, put_away, kept, page):
    analysis = judged(ModelColumns(score="risk"))
    general = words(build_document(analysis))
    numbers = json_result(analysis)["models"]
    assert all(word in general for word in put_away)
    with worded(vocabulary=field):
        document = build_document(analysis)
        said = words(document).replace(str(document.sections[1].blocks[-1]), "")  # the methods name each interval
        assert [word for word in put_away if word in said] == [] and kept in said
        assert page not in [feature.key for feature in parts_of(CurvesFeature)]
        assert json_result(analysis)["models"] == numbers


def test_a_matrix_is_headed_by_what_was_judged_and_can_be_opened_again(judged, tmp_path):
    plain = judged()
    assert str(side_titles(plain.evaluation.shown)[1]) == "Predicted class (said)"
    analysis = changed(plain, plain.settings.deciding(plain.evaluation.shown.identity, Decision.at(0.3)))
    assert str(side_titles(analysis.evaluation.shown)[1]) == "Predicted class (marker ≥ 0.3)"
    document = build_document(analysis, scope="brief")
    assert "said" not in f"{document.title} {document.page_one.judged}"
    export_report(analysis, tmp_path, brief=True, draw=blank)
    again = open_analysis(Source("matrix.csv", (tmp_path / "confusion_matrix.csv").read_bytes()))
    counts = [json_result(one)["models"].popitem()[1]["confusion"] for one in (again, analysis)]
    assert counts[0] == counts[1]


def test_the_groups_speak_of_calibration_only_for_risks_and_of_stability_not_in_a_laboratory(analysed, columns):
    columns["month"] = [f"2025-0{1 + row % 4}-15" for row in range(1500)]

    def said(score):
        analysis = analysed(columns, [ModelColumns(score=score)], positive="1", group_by="month")
        assert "observed_expected" in json_result(analysis)["groups"]["each"][0]["metrics"]
        return words(build_document(analysis, scope="brief"))

    assert "Observed over expected" in said("risk")
    of_a_marker = said("marker")
    assert "expected" not in of_a_marker and "Stability index" in of_a_marker
    with worded(vocabulary="laboratory"):
        assert "tability" not in said("marker")
