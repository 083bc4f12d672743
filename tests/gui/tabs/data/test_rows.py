from tests.gui.user import BIOPSIES, cells


def test_a_cell_leads_to_its_rows(biopsies):
    biopsies.click_cell(biopsies.work.overview.matrix.table, 1, 0)
    rows = cells(biopsies.work.data.rows.table)
    assert biopsies.work.data.rows.isVisible()
    assert len(rows) == 15
    assert {(row[1], row[5], row[6]) for row in rows} == {("wrong (FP)", "healthy", "sick")}


def test_rows_left_out_come_with_their_line_and_reason(biopsies):
    biopsies.click("2 left out")
    lines = [str(at) for at, line in enumerate(BIOPSIES.read_text().splitlines(), 1) if ",," in line]
    assert [row[:2] for row in cells(biopsies.work.data.rows.table)] == [
        [n, "left out: “diagnosis” is empty"] for n in lines
    ]
