import datetime
import io
from dataclasses import replace

import pypdf
import pytest
from reportlab.platypus import Paragraph

import engine
import main
from engine.base.progress import unwatched
from engine.base.vocabulary import worded
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.features.blocks import Chart
from engine.features.grey_zone.wording import three_way_grid
from engine.features.outputs.document import build_document
from engine.report.pdf.assembly import _best_layout
from engine.report.pdf.pages import _ROOM
from engine.report.pdf.tables import grid_tables
from engine.report.pdf.typesetting import BODY, Typesetter
from engine.settings import ModelColumns, Setup, TreeSettings, TwoCutoffs
from engine.workflow.examples import example_path
from tests.engine.outputs import methods


def test_the_short_report_is_one_page_that_answers_the_question(tmp_path):
    options = ["--short", "--sign", "--analyst", "Lab 2", "--require", "sensitivity>=0.9", "--name", "score_a=Marker"]
    assert main.main(["evaluate", str(example_path("invented_biopsies.csv")), "--out", str(tmp_path), *options]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"summary.png", "report.pdf"}
    (page,) = pypdf.PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(page.extract_text().split())
    wanted = ("“Marker” against “diagnosis”, on 500 cases", "Does not pass", "AUC 0.880 (0.841–0.918)", "Lab 2")
    assert all(part in text for part in (*wanted, str(datetime.date.today().year), "Name and signature"))
    assert text.count("SHA-256") == 1 and not page.images


@pytest.mark.usefixtures("no_pixels")
@pytest.mark.parametrize("miss", [7, 7_000, 7_000_000, 7_000_000_000])
def test_no_number_on_page_one_is_broken(tmp_path, miss):
    (costs := tmp_path / "costs.csv").write_text(f"true,sick,healthy\nsick,0,{miss}\nhealthy,1,0\n")
    file, out = example_path("invented_biopsies.csv"), tmp_path / "report"
    assert main.main(["evaluate", str(file), "--out", str(out), "--short", "--costs", str(costs)]) == 0
    total = engine.evaluate(file, costs=costs)["models"]["predicted"]["metrics"]["total_cost"]
    assert (
        f"{round(total['low']):,}–{round(total['high']):,}"
        in pypdf.PdfReader(out / "report.pdf").pages[0].extract_text()
    )


@pytest.mark.usefixtures("no_pixels")
def test_a_tree_s_page_one_has_its_leaves_beside_the_matrix_and_the_curve(tmp_path):
    options = ["--target", "outcome", "--method", "pruned", "--short", "--out", str(tmp_path)]
    assert main.main(["learn", str(example_path("invented_credit.csv")), *options]) == 0
    (page,) = pypdf.PdfReader(tmp_path / "report.pdf").pages
    assert all(part in page.extract_text() for part in ("Decision tree for", "Confusion matrix", "ROC curve"))


@pytest.mark.parametrize("kind", ["two models", "tree"])
def test_no_page_is_half_empty_and_every_chart_has_its_place(analysed, two_models, kind):
    tree = TreeSettings("y", max_depth=5, folds=2) if kind == "tree" else None
    document = build_document(analysed(two_models(2), tree=tree))
    pages = _best_layout(document, unwatched)
    assert min(list(pages.filled.values())[:-1]) > 0.6
    keys = {slot.chart.key for slot in pages.slots}
    assert {"row_flow", "precision_recall"} <= keys and len(keys) == len(pages.slots)
    drawn = [slot.chart.key for slot in pages.slots]
    assert drawn == [chart.key for chart in document.blocks(Chart) if chart.key in keys]
    assert all(slot.bottom > 50 and slot.bottom + slot.height < 810 for slot in pages.slots)
    assert len(pypdf.PdfReader(io.BytesIO(pages.content.getvalue())).pages) == pages.page


def test_a_paragraph_s_kept_lines_follow_its_width_and_outlast_a_refused_split():
    text = "Some words that need several lines. " * 6
    kept = Typesetter().paragraph(text, BODY)
    for width in (100, 100, 300):
        assert kept.wrap(width, 800) == Paragraph(text, BODY).wrap(width, 800)
    assert kept.split(300, 15) == []
    _, height = kept.wrap(300, 800)
    assert len(kept.blPara.lines) == round(height / BODY.leading) > 1


def test_the_methods_name_what_this_analysis_used_and_nothing_else(analysed_rows, rain):
    plain = str(methods(analysed_rows(rain, setup=Setup("true", (ModelColumns("predicted"),)))))
    assert "the column “true”" in plain and not any(word in plain for word in ("cost", "DeLong", "subject", "seed"))
    grown = str(methods(analysed_rows(rain, tree=TreeSettings("true", max_depth=2, min_leaf=3, folds=4, seed=77))))
    assert all(part in grown for part in ("ID3", "limited to 2", "at least 3 cases", "4-fold", "seed 77"))


def test_the_rule_out_table_stays_one_table_in_portuguese_with_long_names(analysed):
    score = "Concentração sérica de resistina por ELISA de alta sensibilidade (ng/mL)"
    columns = {"y": ["adenocarcinoma invasivo", "hiperplasia benigna"] * 60}
    columns[score] = [1000.125 + at + 60 * (at % 2 == 0) for at in range(120)]
    shown = analysed(columns, [ModelColumns(score=score)], positive="adenocarcinoma invasivo").evaluation.shown
    zone = grey_zone(replace(shown, two_cutoffs=TwoCutoffs.aiming(0.95, 0.95)))
    with worded("pt_BR", "laboratory"):
        assert len(list(grid_tables(three_way_grid(zone), Typesetter(), _ROOM[0]))) == 1
