import pandas as pd

from tests.gui.user import BIOPSIES, cells


def test_a_group_column_is_one_click(biopsies):
    work = biopsies.work
    biopsies.tab(work.groups)
    biopsies.click("site")
    sites = pd.read_csv(BIOPSIES).dropna().site.value_counts()
    table = cells(work.groups.breakdown.grid.table)
    assert {row[0]: int(row[2]) for row in table} == sites.to_dict()
    assert {row[0]: row[1] for row in table if row[1]} == {"Island": "small"}
    assert work.groups.breakdown.sentence.text().startswith("No “site” stands out")
