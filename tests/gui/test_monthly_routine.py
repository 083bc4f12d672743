import pytest

from tests.gui.user import cells


@pytest.fixture
def month(table_file):
    """Writes a month's diagnoses and the instrument's results. The last two results are diagnosed a month late."""

    def write(number):
        diagnosed = range(max(40, 40 * number - 2), 40 * number + 38)
        diagnoses = "".join(f"S{n},2025-{number:02}-15,{'sick' if n % 3 == 0 else 'healthy'}\n" for n in diagnosed)
        run = range(40 * number, 40 * number + 40)
        results = "".join(f"S{n},{n * 7 % 19 / 40 + (n % 3 == 0) / 4}\n" for n in run)
        return (
            table_file(f"sample,date,truth\n{diagnoses}", f"diagnoses {number}.csv"),
            table_file(f"barcode,score\nQC,0.1\nQC,0.2\n{results}", f"instrument {number}.csv"),
        )

    return write


def test_months_are_dropped_together_continued_replaced_and_removed(user, month, table_file):
    user.drop(*reversed((*month(1), *month(2))))
    assert (user.state.name, user.state.analysis.account.used) == ("diagnoses 1.csv", 78)
    diagnoses, results = month(3)
    user.drop(results)
    user.drop(diagnoses)
    assert not user.dialogs() and user.state.analysis.account.used == 118
    assert [row[0] for row in cells(user.work.groups.breakdown.grid.table)][-1].count("2025") == 1

    user.drop(table_file(diagnoses.read_text().replace("healthy", "sick", 1), "again.csv"))
    user.click("The new rows replace the earlier ones")
    assert user.state.analysis.account.used == 118

    user.press("Ctrl+R")
    page = user.work.data.cases
    user.click(
        next(link for link in page.findChildren(type(page.add_file)) if link.text() == "Remove" and link.isVisible())
    )
    assert (user.state.name, user.state.analysis.account.used) == ("diagnoses 2.csv", 80)
    user.click(
        next(link for link in page.findChildren(type(page.add_file)) if link.text() == "Replace…" and link.isVisible())
    )
    user.choose_file(month(1)[0])
    assert (user.state.name, user.state.analysis.account.used) == ("diagnoses 1.csv", 78)


def test_a_stranger_among_the_dropped_files_is_named_and_nothing_changes(user, month, table_file):
    user.drop(*month(1))
    before = user.state.analysis
    user.drop(*month(2), table_file("outlook,play\nsunny,no\nrainy,yes\n", "weather.csv"))
    assert "weather.csv" in user.message and user.state.analysis is before
