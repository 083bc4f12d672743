import numpy as np
import pandas as pd
import pytest

from engine.storage.saved_analysis import load_analysis, save_analysis
from tests.gui.user import BIOPSIES, cells


@pytest.fixture
def visits():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"truth": random.integers(2, size=900), "age": random.integers(2, 9, 900) * 10})
    frame["dose"], frame["date"] = (
        random.integers(100, size=900),
        random.choice(pd.date_range("2025-01-01", "2025-06-30"), 900),
    )
    right = random.random(900) > np.where(frame.age >= 70, 0.5, 0.05)
    frame["predicted"] = np.where(right, frame.truth, 1 - frame.truth)
    return frame.assign(score=((frame.predicted + random.uniform(0.01, 0.99, 900)) / 2).round(3))


@pytest.fixture
def groups(user, visits, table_file):
    user.drop(table_file(visits.to_csv(index=False)))
    user.tab(user.work.groups)
    return user.work.groups


def test_a_group_column_is_one_click(biopsies):
    work = biopsies.work
    biopsies.tab(work.groups)
    biopsies.click("site")
    sites = pd.read_csv(BIOPSIES).dropna().site.value_counts()
    table = cells(work.groups.breakdown.grid.table)
    assert {row[0]: int(row[2]) for row in table} == sites.to_dict()
    assert {row[0]: row[1] for row in table if row[1]} == {"Island": "small"}
    assert work.groups.breakdown.sentence.text().startswith("No “site” stands out")


def test_a_weak_spot_leads_to_its_rows(user, groups, visits):
    inside = (visits.age >= 70).sum()
    assert "“age” ≥ 70:" in user.words(groups) and not user.state.unsaved
    user.click("Show its rows")
    assert (user.work.data.rows.filter.currentText(), user.work.data.rows.count.text()) == (
        "“age” ≥ 70",
        f"{inside} rows",
    )
    user.tab(groups)
    user.click("Judge them alone")
    assert user.state.shown.matrix.cases == inside


def test_bands_periods_and_kept_groupings_are_saved(user, groups, visits, tmp_path):
    user.pick(groups.column, "dose")
    user.type(groups.edges, "30")
    assert [int(row[2]) for row in cells(groups.breakdown.grid.table)] == [
        sum(visits.dose < 30),
        sum(visits.dose >= 30),
    ]
    assert groups.breakdown.differences.isVisible()
    user.click(groups.keep)
    user.pick(groups.column, "date")
    assert groups.bands.currentText() == "by month"
    user.pick(groups.bands, "by quarter")
    user.pick(groups.baseline, "2025-Q2")
    assert "those of “2025-Q2”" in groups.breakdown.sentence.text()
    save_analysis(user.state.analysis, tmp_path / "kept.gabarito")
    settings = load_analysis(tmp_path / "kept.gabarito")[1]
    assert (settings.groupings, settings.bands) == (("date", "dose"), user.state.settings.bands)
