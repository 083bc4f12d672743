import numpy as np
import pandas as pd
from scipy.special import expit

from tests.gui.user import cells


def test_a_censored_risk_in_percent_is_calibrated_at_each_site(user, table_file):
    random = np.random.default_rng(1)
    risks = expit(random.normal(-2, 1.7, 600))
    written = np.where(risks < 0.01, "<1", (100 * risks).round(1).astype(str))
    table = {"outcome": (random.random(600) < risks) * 1, "Risk (%)": written, "site": ["north", "south"] * 300}
    table["ward"] = list("abcde") * 120
    user.drop(table_file(pd.DataFrame(table).to_csv(index=False)))
    user.click("It is a percentage")
    groups = user.work.groups
    user.tab(groups)
    user.pick(groups.column, "site")
    page = groups.breakdown
    assert [row[0] for row in cells(page.differences.table) if row[2]] == ["AUC"]
    user.click(page.views, at=page.views.tabRect(2).center())
    legend = page.calibration.canvas.figure.axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["north", "south", "ideal"]
    assert not page.grid.isVisible()
    user.pick(groups.column, "ward")
    user.click(page.views, at=page.views.tabRect(1).center())
    assert page.grid.isVisible() and len(cells(page.grid.table)) == 5
