"""Every finding code is documented, raised by the source and tested. Those with no other test are raised here."""

import re
from pathlib import Path
from typing import get_args

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

import engine
from engine.analysis import analyse
from engine.api.options import Options
from engine.api.run import run
from engine.base.finding_codes import FindingCode
from engine.features.compare.feature import CompareFeature
from engine.features.compare.side_by_side import side_by_side
from engine.features.overview.findings import cheaper_decision
from engine.features.tree.decision import cutoff_note
from engine.settings import Decision

ROOT = Path(engine.__file__).parents[1]
CODES = get_args(FindingCode)
TRUTH = np.arange(60) % 2
NOISY = np.round(0.3 * TRUTH + 0.7 * np.random.default_rng(1).random(60), 3)
TO_LEARN = {"y": TRUTH, "x": NOISY}


def flipped(every):
    return TRUTH ^ (np.arange(60) % every == 0)


def quoted_in(folder, but=""):
    paths = (path for path in (ROOT / folder).rglob("*.py") if path.name != but)
    return {word for path in paths for word in re.findall(r'"([a-z_]+)"', path.read_text(encoding="utf-8"))}


def test_the_docs_list_exactly_the_codes():
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    section = page.partition("\n## Findings\n")[2].partition("\n## ")[0]
    first_cells = re.findall(r"^\| (`.+?) \|", section, re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)`", " ".join(first_cells))) == sorted(CODES)


def test_every_code_is_used_by_the_source_and_named_by_a_test():
    assert set(CODES) - quoted_in("engine", but="finding_codes.py") == set()
    assert set(CODES) - quoted_in("tests") == set()


@pytest.fixture
def analysis_of(saved_as_csv):
    def analysed(content, **options):
        file = content if isinstance(content, Path) else saved_as_csv(content)
        return run(file, Options(**options), learning="target" in options, keep_bytes=True)

    return analysed


def by_code(findings):
    return {finding.code: finding for finding in findings}


def raised(analysis):
    return by_code(analysis.evaluation.findings())


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def remedied(analysis, finding):
    return changed(analysis, finding.remedy.does(analysis.settings))


@pytest.mark.parametrize(
    ("code", "content", "options", "cause"),
    [
        ("one_class", "y,p|a,a|a,b|a,a", {"truth": "y", "predicted": "p"}, "true class is “a”"),
        ("grades_read", "y,s|1,+++|1,++|0,neg|0,+|1,+", {"truth": "y", "score": "s"}, "“neg”"),
        ("truth_guessed", {"b": flipped(7), "sick": flipped(10), "predicted": TRUTH}, {}, "also resemble “b”"),
        ("no_better_than_chance", {"y": TRUTH, "s": 1 + np.arange(60)}, {"truth": "y", "score": "s"}, "coin toss"),
        ("miscalibrated", {"y": np.tile(TRUTH, 5), "s": np.tile(NOISY / 5, 5)}, {"truth": "y", "score": "s"}, "low"),
        (
            "missing_code",
            {"y": TRUTH, "s": [-999, -999, -999, *NOISY[3:]]},
            {"truth": "y", "score": "s", "as_is": True},
            "-999",
        ),
        ("class_rarer_than_folds", {"y": ["rare"] * 3 + ["usual"] * 57, "x": NOISY}, {"target": "y"}, "“rare” has"),
        (
            "too_many_classes_for_scores",
            {"y": [f"c{row % 51}" for row in range(204)], "x": np.arange(204) % 3},
            {"target": "y", "folds": 2},
            "more than 50 classes",
        ),
    ],
)
def test_a_finding_names_its_cause(analysis_of, code, content, options, cause):
    assert cause in str(raised(analysis_of(content, **options))[code].text)


@pytest.mark.parametrize(
    ("code", "content", "options"),
    [
        ("tested_on_training_rows", TO_LEARN, {"target": "y", "validation": "training"}),
        (
            "positive_is_good",
            "y,p|good,good|bad,bad|bad,good",
            {"truth": "y", "predicted": "p", "positive": "good", "field": "credit"},
        ),
    ],
)
def test_a_finding_goes_with_its_remedy(analysis_of, code, content, options):
    analysis = analysis_of(content, **options)
    assert code not in raised(remedied(analysis, raised(analysis)[code]))


def test_a_depth_chosen_from_the_results_is_noted(analysis_of):
    full = analysis_of(TO_LEARN, target="y")
    cut = changed(full, full.settings.with_learning(full.settings.tree.but(chosen_depth=1)))
    assert remedied(cut, raised(cut)["tree_size_tuned"]).settings == full.settings


def test_leaves_that_follow_a_cutoff_are_noted(analysis_of):
    analysis = analysis_of(TO_LEARN, target="y", max_depth=1, goal="youden")
    shown = analysis.evaluation.shown
    note = by_code([cutoff_note(shown)])["leaves_follow_cutoff"]
    assert analysis.settings.decision(shown.identity) != Decision()
    assert remedied(analysis, note).settings.decision(shown.identity) == Decision()


@pytest.fixture
def costs(saved_as_csv):
    return saved_as_csv("y,0,1|0,0,1|1,5,0", "costs.csv")


def test_an_amount_that_no_cost_uses_is_offered(analysis_of, costs):
    columns = {"y": TRUTH, "s": NOISY, "amount": 100 + 37 * np.arange(60)}
    assert "amount_unused" not in raised(analysis_of(columns, truth="y", score="s"))
    priced = analysis_of(columns, truth="y", score="s", costs=costs)
    taken = remedied(priced, raised(priced)["amount_unused"])
    assert "No cost uses the amounts in “amount”" in str(raised(taken)["amount_unused"].text)


def test_a_right_answer_that_costs_more_than_a_wrong_one_is_noted(analysis_of, saved_as_csv):
    swapped = saved_as_csv("y,0,1|0,0,1|1,0,5", "costs.csv")
    analysis = analysis_of({"y": TRUTH, "s": NOISY}, truth="y", score="s", costs=swapped)
    assert "1”" in str(raised(analysis)["right_costs_more"].text)


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_a_cheaper_cutoff_is_offered(analysis_of, costs, prevalence):
    columns = {"y": np.tile(TRUTH, 5), "s": np.tile(NOISY, 5)}
    analysis = analysis_of(columns, truth="y", score="s", costs=costs, prevalence=prevalence)
    offer = by_code([cheaper_decision(analysis.evaluation)])["cheaper_cutoff"]
    assert cheaper_decision(remedied(analysis, offer).evaluation) is None


def test_an_unfair_rival_is_named_beside_the_comparison(analysis_of):
    columns = {"y": TRUTH, "s": NOISY, "t": NOISY.round(1), "rival": TRUTH + NOISY}
    analysis = analysis_of(columns, truth="y", score=["s", "t", "rival"])
    compared = side_by_side(analysis.evaluation, CompareFeature(analysis).verdicts)
    fair = remedied(analysis, by_code(compared.findings)["perfect_separation"])
    assert [model.name for model in fair.evaluation.model_results] == ["s", "t"]


def test_ids_that_match_apart_from_their_zeros_are_noted(analysis_of, saved_as_csv):
    answers = saved_as_csv("id,p|1,a|2,b|3,a", "answers.csv")
    analysis = analysis_of("id,y|001,a|002,b|003,b", join=answers, id="id", truth="y", predicted="p")
    assert "3 rows found their id" in str(raised(analysis)["ids_without_zeros"].text)


def test_a_file_on_another_scale_that_is_taken_as_written_is_noted(analysis_of, saved_as_csv):
    in_percent = saved_as_csv({"y": TRUTH, "s": np.round(100 * NOISY, 1)}, "percent.csv")
    analysis = analysis_of({"y": TRUTH, "s": NOISY}, append=in_percent, truth="y", score="s", as_is=True)
    assert "files_differ" not in raised(remedied(analysis, raised(analysis)["files_differ"]))


def test_nested_columns_are_named(analysis_of, tmp_path):
    parquet.write_table(pa.table({"y": [1, 0], "p": [1, 0], "tags": [["a"], []]}), tmp_path / "a.parquet")
    analysis = analysis_of(tmp_path / "a.parquet", truth="y", predicted="p")
    assert "“tags”" in str(raised(analysis)["columns_nested"].text)


def test_a_sheet_s_hidden_rows_and_uncalculated_formulas_are_noted(analysis_of, tmp_path):
    book = openpyxl.Workbook()
    for row in [("y", "p"), (1, 1), (0, 0), (1, 0), (0, 1), (1, "=A6"), (0, 0)]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.create_sheet("Other").append(("a", "b"))
    book["Other"].append((1, 2))
    book.save(tmp_path / "a.xlsx")
    analysis = analysis_of(tmp_path / "a.xlsx", truth="y", predicted="p")
    assert "“Sheet”" in str(raised(analysis)["sheet_chosen"].text)
    assert "1 formula under “p”" in str(raised(analysis)["formulas_uncalculated"].text)
    without = remedied(analysis, raised(analysis)["rows_hidden"])
    assert "1 row that the sheet hides" in str(raised(without)["rows_hidden_left_out"].text)
