"""Seeded random use of the real window, checked against the engine after every step."""

import random
import threading
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from engine.analysis import analyse
from engine.base.language import current_language
from engine.base.text import Text
from engine.features.registry import Features as EveryFeature
from engine.storage.saved_analysis import load_analysis
from engine.workflow.examples import EXAMPLES as SHIPPED
from gui.dialogs.export import ExportDialog
from gui.dialogs.second_file import SecondFileDialog
from gui.tabs.data.reading import RefusedFilePage
from tests.gui.monkey.checks import check, numbers
from tests.gui.monkey.features import Features
from tests.gui.monkey.ledger import Ledger
from tests.gui.monkey.tables import TYPED, write_files
from tests.gui.user import BIOPSIES, User


def features_in_use(analysis):
    settings = analysis.settings
    yield from (feature.key for feature in EveryFeature(analysis).all if feature.applies)
    yield from (derived.kind for derived in settings.derived_models)
    yield Path(analysis.inputs.source.name).suffix if analysis.inputs.source else "typed"


class Monkey(Features):
    def __init__(self, seed, folder):
        self.draw, self.folder, self.files = random.Random(seed), folder, write_files(folder)
        self.log = []
        self.reached = Counter()  # the steps that ended with each feature in use
        self.start()

    def start(self):
        self.user = User()
        self.ledger = Ledger(self.user.state)
        self.user.drop(BIOPSIES)

    def step(self):
        actions = {
            self.open: 4, self.open_while_loading: 1, self.example: 2, self.repick: 14, self.press_a_button: 14,
            self.edit_cost: 8, self.type_cutoff: 3, self.drag: 6, self.slide: 3, self.switch_tab: 12,
            self.switch_language: 1, self.cancel: 2, self.undo: 6, self.save_and_reopen: 2, self.export: 0.4,
            self.click_matrix: 2, self.close_while_busy: 0.6, self.type_and_go_on: 6, self.paste: 1, self.quit: 1,
            self.rows_and_cases: 7, self.add_a_file: 4, self.use_a_tab: 16, self.use_an_offer: 4,
            self.type_a_share: 3, self.set_roles: 8, self.visit_the_start_page: 1,
            self.choose_from_a_menu: 3, self.state_criteria: 2, self.give_names: 1.5, self.make_a_figure: 1,
            self.pick_curves: 1,
            self.order_grades: 2,
            self.plan_a_study: 1, self.derive_a_model: 3,
            self.choose_markers: 2, self.decide_new_cases: 2, self.build_on_markers: 1.5, self.go_by_a_key: 2,
        }  # fmt: skip
        (action,) = self.draw.choices(list(actions), list(actions.values()))
        self.log.append(action.__name__)
        action()
        self.leave_dialogs()
        self.leave_an_open_list()
        self.leave_a_refused_file()
        if not self.user.window.isVisible():
            self.ledger.leave()
            assert not self.ledger.lost
            self.user.leave()
            self.start()
        assert not self.ledger.lost, self.ledger.lost
        check(self.user)
        if self.user.state.evaluation:
            self.reached.update(features_in_use(self.user.state.analysis))

    def open(self):
        self.user.drop(self.draw.choice(self.files))

    def open_while_loading(self):
        self.user.drop(self.draw.choice(self.files), wait=False)
        QApplication.processEvents()
        self.open()

    def example(self):
        self.user.window.files.open_example(self.draw.choice(SHIPPED))

    def visit_the_start_page(self):
        """And leave it by an example or by its way back."""
        start = self.user.window.commands.start
        start.trigger()
        self.user.settle()
        if self.draw.random() < 0.5:
            self.example()
            self.leave_dialogs()
        if (start := self.user.window.commands.start).isChecked():  # another field makes the commands anew
            start.trigger()

    def edit_cost(self):
        table = self.user.work.costs.table
        if table.isVisible():
            size = min(3, table.model().rowCount())
            self.user.type_cell(table, self.draw.randrange(size), self.draw.randrange(size), self.draw.choice(TYPED))

    def type_cutoff(self):
        if self.user.work.decision.cutoff.isVisible():
            self.user.type(self.user.work.decision.cutoff, self.draw.choice(TYPED))

    def rows_and_cases(self):
        user = self.user
        if not user.work.setup.rows.used.isVisible():
            return
        user.click(user.work.setup.rows.used)
        page = user.work.data.cases
        for _ in range(self.draw.randrange(1, 7)):
            if page.isVisible() and page.isEnabled() and not user.dialogs():  # an enlarged table disables the rest
                self.draw.choice([self.add_condition, self.repick, self.repick, self.press_a_button])(page)

    def set_roles(self):
        """By a chip or by the menu, sometimes with several columns selected."""
        user = self.user
        page = self.turn_to_data("rows")
        if page is None or not page.table.isVisible() or not page.table.isEnabled():
            return
        names = [name for name in page.table.model().header if isinstance(name, str)]
        for name in self.draw.sample(names, min(len(names), self.draw.choice([1, 1, 2, 3]))):
            user.select_column(name, Qt.KeyboardModifier.ControlModifier)
        header, place = user.point_at_column(name)
        if chips := header.chips(place):
            chip, at = self.draw.choice(chips)
            self.log.append(f"  {name[:30]} of {sorted(header.selected)}: {chip.title}")
            user.click(header.viewport(), at=at.center())
        if menu := QApplication.activePopupWidget():
            action = self.draw.choice([action for action in menu.findChildren(QAction) if action.text()])
            self.log.append(f"  {action.text()}")
            action.trigger()
            menu.close()

    def add_condition(self, page):
        self.user.click(page.conditions.add)
        line = page.conditions.lines[-1]
        for choice in (line.column, line.operator, line.listed):
            if choice.isVisible() and choice.count():
                self.user.pick(choice, self.draw.randrange(choice.count()))
        if line.typed.isVisible():
            self.user.type(line.typed, self.draw.choice(TYPED), enter=self.draw.random() < 0.5)
        self.log.append(f"  {line.condition}")

    def add_a_file(self):
        """Mostly one that fits."""
        source = self.user.state.inputs.source
        fitting = {
            "march.csv": ["april.csv"],
            "april.csv": ["march.csv"],
            BIOPSIES.name: ["instrument.csv", "twice.csv"],
        }
        names = fitting.get(source.name if source else "")
        path = self.folder / self.draw.choice(names) if names else self.draw.choice(self.files[:-1])
        if self.draw.random() < 0.5:
            self.user.drop(path)
        elif self.user.window.commands.add_file.isEnabled():
            self.user.window.saving.take_what_is_typed()
            self.user.window.commands.add_file.trigger()
            self.user.choose_file(path)

    def type_and_go_on(self):
        """Without Enter."""
        user, cost = self.user, self.draw.randrange(2, 900)
        table = user.work.costs.table
        if not table.isVisible() or table.model().rowCount() < 2:
            return
        user.window.saving.take_what_is_typed()
        user.type_cell(table, 0, 1, str(cost), enter=False)
        self.ledger.typed = cost
        then = self.draw.choice([self.open, self.example, self.quit, self.save, self.save])
        self.log.append(f"  {cost}, then {then.__name__}")
        then()
        user.settle()
        assert self.ledger.typed is None
        if then == self.save:
            inputs, settings = load_analysis(user.state.saved_file.path)
            assert analyse(inputs, settings).evaluation.shown.matrix.costs[0, 1] == cost

    def save(self):
        self.user.press("Ctrl+S")
        self.answer_questions()

    def paste(self):
        QApplication.clipboard().setText(self.draw.choice(self.files[:4]).read_text("utf-8"))
        self.user.window.commands.paste.trigger()

    def quit(self):
        self.user.press("Ctrl+Q")

    def answer_questions(self):
        while dialogs := self.user.dialogs():
            dialog = dialogs[-1]
            if isinstance(dialog, QFileDialog) and dialog.nameFilters()[0].endswith("(*.gabarito)"):
                self.user.choose_file(self.folder / f"work {len(self.log)}.gabarito")
            elif isinstance(dialog, SecondFileDialog):
                if self.draw.random() < 0.2:
                    self.repick(dialog)
                self.press_a_button(dialog)
            elif isinstance(dialog, QMessageBox):
                discards = [b for b in dialog.buttons() if dialog.buttonRole(b) == dialog.ButtonRole.DestructiveRole]
                button = self.draw.choice([*dialog.buttons(), *discards * 2])
                self.log.append(f"  {button.text()}")
                self.ledger.discarding = button in discards
                self.user.click(button)
                self.ledger.discarding &= not self.user.window.isVisible()
            else:
                return

    def drag(self):
        if self.user.work.decision.by_cutoff.isVisible() and self.draw.random() < 0.7:
            self.user.decide_by_cutoff()
        for chart in (self.user.work.overview.roc, self.user.work.cutoff.chart):
            if chart.isVisible():
                axes = chart.canvas.figure.axes[0]
                points = [(self.draw.uniform(*axes.get_xlim()), self.draw.uniform(*axes.get_ylim())) for _ in range(3)]
                self.user.drag(chart, *points)

    def slide(self):
        if (slider := self.user.work.decision.slider).isVisible():
            QTest.keyClick(
                slider, self.draw.choice([Qt.Key.Key_Left, Qt.Key.Key_PageUp, Qt.Key.Key_Home, Qt.Key.Key_End])
            )

    def switch_tab(self):
        tabs = self.user.work.tabs
        self.user.tab(tabs.widget(self.draw.choice([1, 1, *range(tabs.count())])))

    def go_by_a_key(self):
        """To a tab, or to a page of the Data tab."""
        keys = f"Ctrl+{self.draw.choice('1234567LRI')}"
        self.log.append(f"  {keys}")
        self.user.press(keys)

    def switch_language(self):
        self.user.window.switch_language("en" if current_language() == "pt_BR" else "pt_BR")

    def cancel(self):
        if self.draw.random() < 0.5:
            self.user.drop(self.draw.choice(self.files), wait=False)
        else:
            self.user.state.undo()
        self.user.state.runner.cancel()

    def undo(self):
        self.user.press(self.draw.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "F5"]))

    def click_matrix(self):
        if (table := self.user.work.overview.matrix.table).isVisible():
            self.user.click_cell(table, self.draw.randrange(3), self.draw.randrange(3))

    def save_and_reopen(self):
        state, path = self.user.state, self.folder / "saved.gabarito"
        before = numbers(state.analysis)
        self.user.window.saving.take_what_is_typed()
        self.user.window.saving.save_to(path)
        self.user.settle()
        self.user.drop(path)
        assert state.saved_file.path == path, self.user.message
        assert numbers(state.analysis) == before

    def export(self):
        if self.user.state.evaluation and not self.user.state.is_exercise_unsolved:
            self.user.window.saving.take_what_is_typed()
            self.user.press("Ctrl+E")
            dialog = self.user.dialog()
            form = dialog.form
            self.user.click(self.draw.choice([form.page_one, form.report, form.report, form.everything]))
            further = [box for box in form.parts.boxes.values() if box.isVisible()][1:]
            self.user.click(self.draw.choice(further))
            self.user.type(dialog.form.folder, str(self.folder / f"report {len(self.log)}"))
            assert dialog.exported, self.user.words(dialog)

    def close_while_busy(self):
        self.user.drop(BIOPSIES, wait=False)
        self.user.leave()
        assert threading.active_count() == 1
        self.start()

    def leave_dialogs(self):
        self.user.settle()
        self.answer_questions()
        for _ in range(3):
            dialogs = [d for d in self.user.dialogs() if type(d).__module__.startswith("gui.")]
            if dialogs and not isinstance(dialogs[-1], ExportDialog):
                self.draw.choice([self.repick, self.press_a_button])(dialogs[-1])
        while dialogs := self.user.dialogs():
            dialogs[-1].reject()
            self.user.settle()

    def leave_a_refused_file(self):
        """Its page covers the analysis. Try another way to read it, and give up if that fails too."""
        for page in self.usable(RefusedFilePage, self.user.window):
            self.repick(page)
            self.press_a_button(page)
            self.leave_dialogs()
        for page in self.usable(RefusedFilePage, self.user.window):
            self.user.click(str(Text("Cancel")), page)

    def leave_an_open_list(self):
        """A real click elsewhere would close it. QTest's clicks pass it by, and it would go on taking the keys."""
        if QApplication.activePopupWidget():
            self.user.press_in(QApplication.focusWidget(), Qt.Key.Key_Escape)
            assert not QApplication.activePopupWidget()
