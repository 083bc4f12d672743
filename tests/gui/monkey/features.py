"""Random use of whatever a page or a dialog offers, so that a new control is tried without being named here."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QFileDialog, QLineEdit, QTabBar, QTableView

from gui.dialogs.combined_tests import CombinedTestsDialog
from gui.dialogs.decisions import DecisionsDialog
from gui.dialogs.figure import FigureDialog
from gui.widgets.chart_view import ChartView
from gui.widgets.filling import FillLink
from tests.gui.monkey.tables import AWKWARD, TYPED

NUMBERS = [*TYPED, "2", "5", "90", "95%", "0.2 0.6", "30; 60", "++", "<0.01", "2025-03-14", "14/03/2025"]
NAMES = [*AWKWARD[:-1], "w" * 90, "", "sick", "A"]
MOST_REPEATS = "2"  # any more is only slow


class Features:
    """Needs `user`, `draw`, `folder` and `log`."""

    def usable(self, kind, within):
        return [
            w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled() and w.window() is within.window()
        ]

    def repick(self, within=None):
        if choices := [c for c in self.usable(QComboBox, within or self.user.work) if c.count()]:
            choice = self.draw.choice(choices)
            place = self.draw.randrange(choice.count())
            self.log.append(f"  {choice.accessibleName()}: {choice.itemText(place)[:30]}")
            self.user.pick(choice, place)

    def press_a_button(self, within=None):
        buttons = self.usable(QAbstractButton, within or self.user.window.centralWidget())
        if buttons := [b for b in buttons if not (hasattr(b, "menu") and b.menu())]:
            button = self.draw.choice(buttons)
            self.log.append(f"  {button.text()}")
            self.user.click(button)

    def fill_in(self, within, texts=NUMBERS):
        if fields := [field for field in self.usable(QLineEdit, within) if not field.isReadOnly()]:
            field = self.draw.choice(fields)
            field = field.parent() if isinstance(field.parent(), QAbstractSpinBox) else field
            text = MOST_REPEATS if field.objectName() == "repeats" else self.draw.choice(texts)
            self.log.append(f"  {field.accessibleName()} = {text}")
            self.user.type(field, text, enter=field.window() is self.user.window)

    def turn_a_page(self, within):
        if bars := self.usable(QTabBar, within):
            bar = self.draw.choice(bars)
            place = self.draw.choice([place for place in range(bar.count()) if bar.isTabVisible(place)])
            self.log.append(f"  {bar.tabText(place)}")
            self.user.click(bar, at=bar.tabRect(place).center())

    def turn_to_data(self, name):
        """Return a page of the Data tab, or None if an unsolved exercise keeps the tab closed."""
        data = self.user.work.data
        self.user.tab(data)
        if self.user.state.is_exercise_unsolved:
            return None
        if not data.pages.isEnabled():
            self.user.click(next(link for link in data.findChildren(FillLink) if link.filling))
        return self.user.data_page(name)

    def click_a_cell(self, within):
        if tables := [t for t in self.usable(QTableView, within) if t.model().rowCount() and t.model().columnCount()]:
            table = self.draw.choice(tables)
            cell = self.draw.randrange(table.model().rowCount()), self.draw.randrange(table.model().columnCount())
            self.log.append(f"  {table.accessibleName()} {cell}")
            self.user.click_cell(table, *cell)

    def use_a_tab(self):
        """Several moves on one tab reach what single ones seldom do, such as a kept tree or a grey zone."""
        work = self.user.work
        tab = self.draw.choice([work.data, work.cutoff, work.cutoff, work.compare, work.curves, work.groups, work.tree])
        self.user.tab(tab)
        if tab is work.tree and tab.controls.grow.isVisible() and tab.controls.grow.isEnabled():
            self.user.click(tab.controls.grow)
        self.turn_a_page(tab)
        parts = [tab, tab.side] if tab is work.tree else [tab]
        moves = [
            self.turn_a_page,
            self.repick,
            self.press_a_button,
            self.press_a_button,
            self.fill_in,
            self.click_a_cell,
        ]
        for _ in range(self.draw.randrange(1, 4)):
            if self.user.work is work and tab.isVisible() and not self.user.dialogs():
                self.draw.choice(moves)(self.draw.choice(parts))

    def use_an_offer(self):
        """The one click that the file calls for."""
        wanted = ("Rank ", "Compare with", "Keep this tree", "Grow step", "Next step", "Check my")
        wanted += ("Comparar", "Guardar esta", "Gerar passo", "Próximo passo", "Conferir")
        wanted += ("Combine the", "Combinar ", "Approved = good", "Approve as many", "Aprovar tantos")
        buttons = self.usable(QAbstractButton, self.user.work)
        if offers := [button for button in buttons if button.text().startswith(wanted)]:
            offer = self.draw.choice(offers)
            self.log.append(f"  {offer.text()}")
            self.user.click(offer)

    def choose_from_a_menu(self):
        """The field, exact intervals and the size of the text."""
        commands = self.user.window.commands
        if self.draw.random() < 0.25:
            self.user.press(self.draw.choice(["Ctrl+=", "Ctrl+-", "Ctrl+0"]))
            return
        actions = [*commands.field.fields.values(), commands.field.no_gold_standard, commands.exact]
        action = self.draw.choice([action for action in actions if action.isEnabled()])
        self.log.append(f"  {action.text()}")
        action.trigger()
        self.user.settle()

    def type_a_share(self):
        """A cost with %, and then one of the amounts on offer."""
        costs = self.user.work.costs
        if costs.table.isVisible() and costs.table.model().rowCount() > 1:
            self.user.type_cell(costs.table, *self.draw.sample([0, 1], 2), self.draw.choice(["40%", "-8%", "2,5 %"]))
            self.press_a_button(costs.inline_error)

    def choose_markers(self):
        """The dialog that combines some of the ranked markers."""
        tab = self.user.work.compare
        self.user.tab(tab)
        buttons = self.usable(QAbstractButton, tab)
        if links := [link for link in (tab.combine.some, tab.combination.change) if link in buttons]:
            self.use_dialog(lambda: self.user.click(links[0]), NAMES)

    def build_on_markers(self):
        """Go straight to a regression or a derived model, which single steps seldom reach, for later steps to use."""
        self.user.drop(self.folder / "markers.csv")
        self.leave_dialogs()
        for _ in range(2):
            for tab in (self.user.work.overview, self.user.work.compare):
                self.user.tab(tab)
                self.use_an_offer()
                self.leave_dialogs()
        self.draw.choice([self.choose_markers, self.derive_a_model])()

    def decide_new_cases(self):
        """Mostly the open table's own rows, and then save the decisions."""
        user = self.user
        if not user.window.commands.apply.isEnabled():
            return
        user.window.commands.apply.trigger()
        user.settle()
        if user.dialogs() and isinstance(user.dialog(), QFileDialog):
            own = [path for path in self.files if path.name == user.state.inputs.source.name]
            user.choose_file(self.draw.choice(own * 9 + self.files[:2]))
        if user.dialogs() and isinstance(dialog := user.dialog(), DecisionsDialog):
            self.turn_a_page(dialog)
            path = self.folder / f"decisions {len(self.log)}.{self.draw.choice(['csv', 'xlsx'])}"
            user.click(dialog.save)
            user.choose_file(path)
            assert list(self.folder.glob(f"{path.stem}.*")), user.message

    def state_criteria(self):
        self.use_dialog(self.user.window.commands.criteria.trigger, NUMBERS)

    def order_grades(self):
        self.use_dialog(self.user.window.commands.grades.trigger, NUMBERS)

    def plan_a_study(self):
        self.use_dialog(self.user.window.commands.plan.trigger, NUMBERS)

    def derive_a_model(self):
        """Recalibrate a risk or combine two tests, wherever that is on offer."""
        work = self.user.work
        self.user.tab(self.draw.choice([work.overview, work.compare]))
        wanted = ("Recalibra", "Two tests", "Dois testes")
        if offers := [button for button in self.usable(QAbstractButton, work) if button.text().startswith(wanted)]:
            self.use_dialog(lambda: self.start_deriving(self.draw.choice(offers)), NAMES)

    def start_deriving(self, offer):
        """Two tests start in series, and chance alone seldom turns that list to parallel."""
        self.user.click(offer)
        if self.user.dialogs() and isinstance(dialog := self.user.dialog(), CombinedTestsDialog):
            self.user.pick(dialog.kind, self.draw.randrange(dialog.kind.count()))
            self.log.append(f"  {dialog.kind.value}")

    def give_names(self):
        if self.user.window.commands.labels.isEnabled() and (page := self.turn_to_data("labels")):
            self.click_a_cell(page)
            self.fill_in(page, NAMES)

    def pick_curves(self):
        compare = self.user.work.compare
        self.user.tab(compare)
        if compare.pick_curves.isVisible() and compare.pick_curves.isEnabled():
            self.user.click(compare.pick_curves)
            dialog = self.user.dialog()
            for _ in range(self.draw.randrange(4)):
                dialog.curves.setCurrentRow(self.draw.randrange(max(1, dialog.curves.count())))
                QTest.keyClick(dialog.curves, Qt.Key.Key_Space)
            self.press_a_button(dialog)

    def make_a_figure(self):
        if charts := self.usable(ChartView, self.user.work):
            self.use_dialog(lambda: self.press_a_button(self.draw.choice(charts)), [*NAMES, *TYPED])
        dialogs = self.user.dialogs()
        if dialogs and isinstance(dialogs[-1], QFileDialog) and isinstance(dialogs[0], FigureDialog):
            path = self.folder / f"figure {len(self.log)}.{dialogs[0].form.kind.value}"
            self.user.choose_file(path)
            assert path.stat().st_size

    def use_dialog(self, open_it, texts):
        open_it()
        self.user.settle()
        if not self.user.dialogs():
            return
        dialog = self.user.dialog()
        self.fill_in(dialog, texts)
        for _ in range(self.draw.randrange(4)):
            if self.user.dialogs() == [dialog]:
                self.draw.choice([self.repick, self.press_a_button, lambda _: self.fill_in(dialog, texts)])(dialog)
        if self.user.dialogs() == [dialog]:
            QTest.keyClick(dialog, Qt.Key.Key_Return)
            self.user.settle()
