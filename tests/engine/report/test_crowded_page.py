"""Page one stays one A4 page. Its charts and notes give way to the later pages, and its warnings do not."""

from dataclasses import replace

import pytest

from engine.base.findings import Finding, Severity
from engine.base.text import Joined
from engine.features.blocks import Chart
from engine.features.feature import PageOneLine
from engine.features.outputs.document import build_document
from engine.report.summary_page import SummaryPage
from engine.settings import ModelColumns

WARNINGS = [Finding("one_class", Severity.WARNING, Joined(f"Warning {number}.")) for number in range(6)]
NOTE = Finding("grades_read", Severity.NOTE, Joined("A note."))


@pytest.mark.parametrize(("lines", "charts_kept"), [(1, 2), (24, 1), (38, 0)])
def test_what_has_no_room_is_printed_once_on_the_later_pages(analysed, lines, charts_kept):
    columns = {"y": [0, 1] * 20, "said": [0, 1, 1, 1, 0] * 8, "marker": [1, 4, 3, 2, 0] * 8}
    document = build_document(analysed(columns, [ModelColumns("said", "marker")], positive="1"), scope="brief")
    answer = PageOneLine(Joined("Result"), Joined(*["A line."] * lines, between="\n"))
    whole = replace(document.page_one, answers=[answer], findings=[*WARNINGS, NOTE])
    page = SummaryPage(replace(document, page_one=whole))
    shown = page.shown
    later = [block for section in replace(document, page_one=shown).printed() for block in section.blocks]
    kept = [chart.key for chart in (shown.lead, shown.roc) if chart]
    moved = [block.key for block in later if isinstance(block, Chart)]
    assert len(kept) == charts_kept and sorted(kept + moved) == ["confusion_matrix", "roc_curve"]
    assert shown.findings[:6] == WARNINGS and [*shown.findings, *later].count(NOTE) == 1
    assert tuple(page._figure.get_size_inches()) == (8.27, 11.69)
