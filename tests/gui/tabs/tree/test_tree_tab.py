import csv
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel, QMessageBox

from engine.settings import Costs
from gui.tabs.tree import controls
from tests.gui.user import EXAMPLES

Key = Qt.Key


def cells(view):
    return [[str(cell) for cell in row] for row in view.model.grid.rows]


def fitted(user):
    return user.state.analysis.tree


def matrix(user):
    """As the other tabs show it."""
    evaluation = user.state.evaluation
    names, counts = evaluation.classes.names, evaluation.shown.matrix.counts
    return {(t, p): int(counts[i][j]) for i, t in enumerate(names) for j, p in enumerate(names) if counts[i][j]}


def read(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def tick(user, name, part=0):
    table = user.work.tree.controls.options.attributes.list
    place = table.findItems(name, Qt.MatchFlag.MatchExactly)[0].row()
    area = table.visualItemRect(table.item(place, part))
    user.click(table.viewport(), at=QPoint(area.left() + 9, area.center().y()))


def grow_id3(user, file):
    user.open_for_tree(file)
    user.pick(user.work.tree.controls.learner, "ID3, as taught")
    user.click(user.work.tree.controls.grow)


@pytest.fixture
def noisy(tmp_path):
    random = np.random.default_rng(3)
    columns = [random.choice(["p", "q", "<b>r</b>", "$s$"], 900) for _ in range(5)]
    truth = np.where(np.isin(columns[0], ["p", "q"]) ^ (random.random(900) < 0.2), "yes", "no")
    lines = ["a,b,c,d,e,class", *map(",".join, zip(*columns, truth, strict=True))]
    (tmp_path / "noisy.csv").write_text("\n".join(lines))
    return tmp_path / "noisy.csv"


def test_the_loans_go_from_file_to_a_drawn_validated_tree(user):
    user.grow("emprestimo.csv")
    pane = user.work.tree.pages.drawing.pane
    assert (user.work.tree.controls.target.value, len(user.work.tree.pages.drawing.drawing.boxes)) == ("empréstimo", 8)
    figures = [figure.text() for figure in user.work.tree.headline.figures]
    assert figures == ["78.6% right (11 of 14)", "75.0% (SD 42.5%)", "100.0% right (14 of 14)"]
    assert user.work.tree.pages.drawing.status.text() == "5 leaves, depth 2"
    assert pane.entropy.text().endswith("= 0.940")
    assert [row[1] for row in cells(pane.gains)] == ["0.247", "0.152", "0.050", "0.048"]
    assert sum(matrix(user).values()) == 14


def test_a_node_shows_its_working_and_its_rows(user):
    user.grow("emprestimo.csv")
    page = user.work.tree.pages.drawing
    user.click_node(("montante", "médio"))
    page.rows_toggle.trigger()
    assert page.pane.verdict.text().startswith("“salário” wins")
    assert [row[1] for row in cells(page.rows)] == ["1", "2", "8", "9", "11"]
    user.press_in(page.pane.gains.table, Key.Key_Down)
    assert page.pane.gain.text().startswith("Gain of “idade”")
    assert [row[-1] for row in cells(page.pane.branches)] == ["0.000", "1.000", "0.000"]


def test_the_keyboard_walks_folds_and_zooms(user):
    user.grow("emprestimo.csv")
    drawing = user.work.tree.pages.drawing.drawing
    user.press_in(drawing, Key.Key_Down, Key.Key_Right, Key.Key_Right)
    assert user.work.tree.pages.drawing.pane.place.text() == "montante = alto"
    user.press_in(drawing, Key.Key_Space)
    assert len(drawing.boxes) == 6
    user.press_in(drawing, Key.Key_Down)
    assert len(drawing.boxes) == 8
    fitted = drawing.transform().m11()
    user.press_in(drawing, Key.Key_Plus)
    assert drawing.transform().m11() > fitted
    user.press_in(drawing, Key.Key_0)
    assert drawing.transform().m11() == fitted


def test_the_test_file_gives_five_of_seven(user):
    user.grow("emprestimo.csv")
    user.pick(user.work.tree.controls.method, "Test file")
    user.choose_file(EXAMPLES / "lentes.csv")
    assert "lacks the column" in user.message
    assert user.work.tree.controls.method.value == "cv"
    user.pick(user.work.tree.controls.method, "Test file")
    user.choose_file(EXAMPLES / "emprestimo_teste.csv")
    assert matrix(user) == {("não", "não"): 1, ("não", "sim"): 2, ("sim", "sim"): 4}


def test_the_bad_payer_exercise_is_rebuilt_by_hand(user):
    user.grow("mau_pagador.csv")
    pane, rents = user.work.tree.pages.drawing.pane, ("casa_própria", "não")
    user.pick(pane.own.split, "casa_própria")
    user.click_node(rents)
    user.pick(pane.own.split, "estado_civil")
    user.click_node(rents, ("estado_civil", "solteiro"))
    user.click(pane.own.leaf)
    assert matrix(user) == {("Não", "Não"): 6, ("Não", "Sim"): 1, ("Sim", "Sim"): 3}
    assert "no cross-validation" in user.work.tree.controls.explanation.text()

    grown = fitted(user).grown
    user.state.change(user.state.settings.but(costs=Costs((("Não", "Sim", 5.0),))))
    user.settle()
    assert matrix(user) == {("Não", "Não"): 7, ("Sim", "Não"): 2, ("Sim", "Sim"): 1}
    assert fitted(user).grown is grown
    user.click_node()
    user.click(pane.own.undo)
    assert user.work.tree.controls.method.value == "cv"


@pytest.mark.parametrize(
    ("leaf", "split", "answers"),
    [
        ("sim", "não", "DURA GELAT. DURA NÃO NÃO NÃO GELAT. DURA DURA DURA DURA"),
        ("não", "sim", "NÃO GELAT. DURA NÃO NÃO GELAT. GELAT. DURA NÃO DURA DURA"),
    ],
)
def test_the_lenses_exercise_is_rebuilt_by_hand(user, leaf, split, answers):
    user.grow("lentes.csv")
    pane, normal = user.work.tree.pages.drawing.pane, ("lágrimas", "normal")
    user.pick(pane.own.split, "lágrimas")
    user.click_node(normal)
    user.pick(pane.own.split, "astigmatismo")
    user.click_node(normal, ("astigmatismo", split))
    user.pick(pane.own.split, "prescrição")
    user.click_node(normal, ("astigmatismo", leaf))
    user.click(pane.own.leaf)
    truth = fitted(user).table.column("LENTES").cells.to_pylist()
    assert matrix(user) == Counter(zip(truth, answers.split(), strict=True))


def test_a_column_of_codes_is_unticked_and_can_be_ticked(user, tmp_path):
    lines = [f"T{n % 25},2025-03-{n + 1:02},{'pq'[n % 2]},{'uv'[n % 2]}" for n in range(30)]
    (tmp_path / "tickets.csv").write_text("\n".join(["code,opened,a,class", *lines]))
    user.grow(tmp_path / "tickets.csv")
    assert [a.name for a in fitted(user).tree.attributes] == ["a"]
    user.click(user.work.tree.controls.more)
    listed = user.work.tree.controls.options.attributes.list
    assert [listed.item(place, 1).text() for place in (0, 1)] == ["an identifier?", "dates"]
    tick(user, "code")
    assert [a.name for a in fitted(user).tree.attributes] == ["code", "a"]


def test_options_are_a_draft_until_the_first_tree_and_then_act_at_once(user):
    user.open_for_tree("mau_pagador.csv")
    user.click(user.work.tree.controls.more)
    tick(user, "estado_civil")
    assert fitted(user) is None
    user.click(user.work.tree.controls.grow)
    assert [a.name for a in fitted(user).tree.attributes] == ["casa_própria", "renda"]
    tick(user, "renda", part=1)
    assert fitted(user).tree.leaves == 10
    user.press_in(user.work.tree.controls.options.numbers["repeats"], Key.Key_Up)
    user.tab(user.work.tree.pages.validation)
    assert len(cells(user.work.tree.pages.validation.folds)) == 20
    assert "over 2 repeats" in user.work.tree.pages.validation.spread.text()
    user.press_in(user.work.tree.controls.options.numbers["folds"], Key.Key_Up)
    assert "more folds" in user.message
    assert user.work.tree.controls.options.numbers["folds"].value() == 10


def test_a_large_tree_opens_folded_and_the_razor_cuts_it(user, noisy):
    grow_id3(user, noisy)
    drawing = user.work.tree.pages.drawing.drawing
    assert fitted(user).tree.leaves > 300 and len(drawing.boxes) == 21
    user.tab(user.work.tree.pages.rules)
    table = user.work.tree.pages.rules.rules.table
    table.selectRow(200)
    rule = cells(user.work.tree.pages.rules.rules)[200][1]
    user.press_in(table, Key.Key_Return)
    assert user.work.tree.pages.drawing.pane.place.text() == rule
    user.click_node()
    user.work.tree.pages.drawing.unfold.trigger()
    assert len(drawing.boxes) == len(fitted(user).tree.nodes)
    user.tab(user.work.tree.pages.sizes)
    user.click(user.work.tree.pages.sizes.use)
    assert user.work.tree.pages.sizes.chart.canvas.figure.axes
    assert fitted(user).tree.leaves == 4
    assert "Optimistic" in str(user.state.evaluation.shown.model.caveat)


def test_an_overfitted_tree_leads_to_a_smaller_one_whose_depth_shows_in_the_options(user, noisy):
    grow_id3(user, noisy)
    headline, depth = user.work.tree.headline, user.work.tree.controls.options.numbers["max_depth"]
    user.click(user.work.tree.controls.more)
    assert depth.text() == "no limit"
    user.click(headline.smaller)
    user.click(user.work.tree.pages.sizes.use)
    assert depth.text() == "1" and not headline.smaller.isVisible()
    user.press_in(depth, Key.Key_Up)
    assert fitted(user).tree.depth == 2
    user.press_in(depth, Key.Key_Down, Key.Key_Down)
    assert (depth.text(), fitted(user).tree.leaves) == ("0", 1)
    user.press_in(depth, Key.Key_Down)
    assert depth.text() == "no limit" and fitted(user).tree.leaves > 300


def test_the_set_up_takes_the_place_of_the_columns_while_the_tab_shows(user):
    user.grow("emprestimo.csv")
    work = user.work
    assert work.side.isAncestorOf(work.tree.controls) and not work.setup.truth.isVisible()
    assert not work.tree.headline.smaller.isVisible()
    user.pick(work.tree.controls.positive, "não")
    assert user.state.evaluation.positive == "não"
    user.tab(work.overview)
    assert work.setup.truth.isVisible() and not work.tree.controls.isVisible()


def test_costs_are_named_and_counted_above_the_tree(user, noisy):
    grow_id3(user, noisy)
    assert "cheapest" not in user.work.tree.headline.remark.text()
    user.state.change(user.state.settings.but(costs=Costs((("yes", "no", 20.0),))))
    user.settle()
    cost = (20 * matrix(user)["yes", "no"] + matrix(user)["no", "yes"]) / 900
    assert "“yes” is the cheapest answer" in user.work.tree.headline.remark.text()
    assert user.work.tree.headline.figures[0].text().startswith(f"cost {cost:.2f} a case")


def test_a_node_says_what_its_numbers_mean_and_why_an_idle_split_stays(user, noisy):
    grow_id3(user, noisy)
    pane = user.work.tree.pages.drawing.pane
    user.state.change(user.state.settings.but(tree=user.state.settings.tree.but(chosen_depth=2)))
    user.settle()
    user.click_node()
    words = " ".join(label.text() for label in pane.findChildren(QLabel) if label.isVisible())
    assert "how mixed the classes are" in words and "lowers the entropy" in words
    assert not pane.stays.isVisible()
    user.click_node(("a", "p"))
    assert pane.stays.text().startswith("All its leaves answer “yes”. The split stays")


def test_a_long_leave_one_out_asks_first(user, noisy, monkeypatch):
    monkeypatch.setattr(controls, "SECONDS_WORTH_SAYING", 0)
    grow_id3(user, noisy)
    user.pick(user.work.tree.controls.method, "Leave-one-out")
    message = user.window.message.message
    assert "900 trees" in str(message.text)
    assert fitted(user).method == user.work.tree.controls.method.value == "cv"
    message.action[1]()
    user.settle()
    assert fitted(user).method == "loo"


def test_the_drawing_and_the_tables_are_exported(user, tmp_path):
    user.grow("emprestimo.csv")
    for command in ("drawing", "rules", "gains", "folds"):
        user.work.tree.commands[command].trigger()
        if command == "drawing":
            user.press("Return")  # takes the figure as it comes
        user.choose_file(tmp_path / command)
    assert QImage(str(tmp_path / "drawing.png")).width() > 1000
    assert read(tmp_path / "rules.csv")[3] == ["3", "montante = baixo", "sim", "4", "0", "1"]
    assert float(read(tmp_path / "gains.csv")[1][1]) == pytest.approx(0.24674981977444)
    assert len(read(tmp_path / "folds.csv")) == 11


def test_a_saved_tree_is_applied_to_a_file_with_no_labels(user, tmp_path):
    user.grow("emprestimo.csv")
    user.work.tree.commands["save"].trigger()
    user.choose_file(tmp_path / "tree")
    (tmp_path / "new.csv").write_text("Conta;Salário;Montante\nnão;alto;alto\nsim;alto;médio\n", "cp1252")
    user.drop(tmp_path / "new.csv")
    user.click("Open it instead")
    user.click("Discard")
    user.tab(user.work.tree)
    user.work.tree.commands["open"].trigger()
    user.choose_file(tmp_path / "tree.json")
    user.click("Save the decisions…")
    user.choose_file(tmp_path / "answers.csv")
    assert [(row[0], *row[2:4]) for row in read(tmp_path / "answers.csv")[1:]] == [
        ("não", "5", "montante = alto and conta = não"),
        ("sim", "2", "montante = médio and salário = alto"),
    ]
    user.click("Apply to new cases…")
    user.click("Another file…")
    user.choose_file(EXAMPLES / "lentes.csv")
    assert "lacks the columns" in user.message


def test_an_opened_tree_outlasts_the_tab_being_rebuilt(user, tmp_path):
    user.grow("emprestimo.csv")
    user.work.tree.commands["save"].trigger()
    user.choose_file(tmp_path / "tree")
    user.open_for_tree("lentes.csv")
    user.work.tree.open_tree(tmp_path / "tree.json")
    earlier = user.work.tree
    user.window.switch_language("pt_BR")
    user.settle()
    rebuilt = user.work.tree
    assert rebuilt is not earlier
    assert "tree.json" in rebuilt.headline.remark.text()
    assert rebuilt.pages.drawing.drawing.tree.target == "empréstimo"


def test_a_damaged_tree_file_leaves_the_tree_in_place(user, tmp_path):
    user.grow("emprestimo.csv")
    (tmp_path / "tree.json").write_text('{"format": "gabarito-tree", "vers')
    user.work.tree.commands["open"].trigger()
    user.choose_file(tmp_path / "tree.json")
    assert "damaged" in user.window.findChild(QMessageBox).text()
    assert user.work.tree.tree.nodes is fitted(user).tree.nodes
    user.work.tree.commands["remove"].trigger()
    user.settle()
    assert user.work.tree.controls.grow.isVisible() and user.work.tree.page.reason.isVisible()
    assert "press Grow" in user.work.tree.page.reason.text()
