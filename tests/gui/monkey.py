"""Seeded random use of the real window, checked against the engine after every step."""

import random
import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QMessageBox

from engine.analysis import Analysis, analyse
from engine.editing import keeping_cutoffs, keeping_positive
from engine.evaluation.wording import shown_cutoff
from engine.examples import EXAMPLES as SHIPPED
from engine.language import current_language
from engine.number_format import Number
from engine.present.compare.side_by_side import compared
from engine.present.cutoff.advice import advice, savings
from engine.present.groups.breakdown import grouped
from engine.present.overview.metrics import metric_lines
from engine.present.overview.summary import summary
from engine.present.rows.account import in_force
from engine.settings import Preparation
from engine.storage.saved_analysis import load_analysis
from engine.text import Joined
from gui.dialogs.export import ExportDialog
from gui.dialogs.second_file import SecondFileDialog
from tests.gui.user import BIOPSIES, EXAMPLES, User, cells

AWKWARD = ["=cmd()", "<b>x</b>", "R$ 5 a R$ 9", "US$ 5% a US$ 9%", "_x", "../x", "CON", "🙂", "恶性", "A&B", "w" * 500]
TYPED = ["0", "1", "20", "2,5", "-3", "0.37", "1.500", "1e6", "", "much", "inf", "0,05"]
VISITS = "patient_id,visit,actual,score,freq,amount,date"


def write_files(folder):
    draw = random.Random(0)

    def scored(classes, rows):
        for _ in range(rows):
            true = draw.choice(classes)
            weights = [draw.random() + (name == true) * 0.6 for name in classes]
            yield true, classes[weights.index(max(weights))], [round(w / sum(weights), 3) for w in weights]

    two = [f"{t};{p};{s[0]};{draw.gauss(0, 1e3):.1f};{draw.choice(AWKWARD)}" for t, p, s in scored(AWKWARD[1:3], 80)]
    three = [f"{t},{p},{s[0]},{s[1]},{s[2]},{draw.choice('xy?')}" for t, p, s in scored("abc", 60)]
    visits = [
        f"P{n // 2},V{n},{t},{s[0]},{draw.randint(1, 4)},{draw.randint(9, 900)},{draw.randint(1, 28)}/03/2025"
        for n, (t, _, s) in enumerate(scored(["good", "bad"], 80))
    ]
    stacked = [f"{model},{n},{n % 2},{draw.random():.2f}" for model in ("knn", "A&B") for n in range(30)]
    results = [f"B{n:03},{draw.random():.2f}" for n in range(20, 520)]
    contents = {
        "awkward.csv": "\n".join(["actual;predicted;score <i>$a$;_score;=site()", *two]),
        "three.csv": "\n".join(["actual,predicted,p_a,p_b,p_c,batch", *three]),
        "many.csv": "\n".join(["actual,predicted", *(f"{t},{p}" for t, p, _ in scored(AWKWARD, 90))]),
        "apart.csv": "y,p\nbenign,A\nmalignant,B\nbenign,B\nNA,A\n",
        "one class.csv": "y,p,score\nno,no,.1\nno,no,.2\nno,no,oops\n",
        "edges.csv": "y,score,flat\n1,Inf,2\n1,2,2\n0,3,2\n0,-Inf,2\n1,1e-300,2\n",
        "ragged.csv": "y,p\n1,1\n0,0\n1,0\n0,1,7,7\n1,1\n",
        "empty.csv": "",
        "march.csv": "\n".join([VISITS, *visits[:50]]),
        "april.csv": "\n".join([VISITS, *visits[50:]]),
        "stacked.csv": "\n".join(["model,id,actual,score", *stacked]),
        "counts.csv": "actual,predicted,n\nyes,yes,55\nyes,no,45\nno,yes,23\nno,no,377\n",
        "instrument.csv": "\n".join(["barcode,marker", *results]),
        "twice.csv": "\n".join(["barcode,marker", *results, results[0]]),
    }
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    return [*(folder / name for name in contents), BIOPSIES, BIOPSIES, EXAMPLES / "lentes.csv", folder / "gone.csv"]


class Ledger:
    """Its own account of the user's work, which takes no notice of what the window calls unsaved."""

    def __init__(self, state):
        self.state, self.lost, self.discarding, self.typed = state, [], False, None
        self.last = self.before = self.first = None  # the analysis on show, the one before, and as it was opened
        self.saved = []
        state.changed.connect(self.changed)
        state.opened.connect(self.opened)
        state.message_changed.connect(self.told)

    def changed(self):
        analysis = self.state.analysis
        if self.last is None or analysis is not self.last:
            self.before, self.last = self.last, analysis
        if any(cost == self.typed for *_, cost in self.state.settings.costs.cells):
            self.typed = None

    def told(self, message):
        if message and message.text.message.startswith("Saved as"):
            self.saved.append(self.last.settings)

    def opened(self):
        new = self.state.analysis
        if self.before and self.is_work(self.before):
            rows = [source.content for source in self.before.inputs.sources if source.path is None]
            handed_on = keeping_cutoffs(keeping_positive(self.before), self.before)
            same = new.settings in (one.but(reading=new.settings.reading) for one in (self.before.settings, handed_on))
            if same and set(rows) <= {source.content for source in new.inputs.sources}:
                self.first, self.saved = None, []  # handed on, and still to be saved
                return
            self.lost.append(self.before.settings)
        from_file = self.state.saved_file or all(source.path for source in new.inputs.sources)
        self.first, self.saved = new if from_file else None, []

    def leave(self):
        if self.is_work(self.last):
            self.lost.append(self.last.settings)

    def is_work(self, analysis):
        untouched = self.first and self.first.settings == analysis.settings
        return not (self.discarding or untouched or analysis.settings in self.saved[-1:])


class Monkey:
    def __init__(self, seed, folder):
        self.draw, self.folder, self.files = random.Random(seed), folder, write_files(folder)
        self.log = []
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
            self.rows_and_cases: 7, self.add_a_file: 4,
        }  # fmt: skip
        (action,) = self.draw.choices(list(actions), list(actions.values()))
        self.log.append(action.__name__)
        action()
        self.leave_dialogs()
        if not self.user.window.isVisible():
            self.ledger.leave()
            assert not self.ledger.lost
            self.user.leave()
            self.start()
        self.check()

    def usable(self, kind, within):
        return [
            w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled() and w.window() is within.window()
        ]

    def open(self):
        self.user.drop(self.draw.choice(self.files))

    def open_while_loading(self):
        self.user.drop(self.draw.choice(self.files), wait=False)
        QApplication.processEvents()
        self.open()

    def example(self):
        self.user.window.files.open_example(self.draw.choice(SHIPPED))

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
        dialog = user.dialog()
        for _ in range(self.draw.randrange(1, 7)):
            if user.dialogs() == [dialog]:
                self.draw.choice([self.add_condition, self.repick, self.repick, self.press_a_button])(dialog)

    def add_condition(self, dialog):
        self.user.click(dialog.conditions.add)
        line = dialog.conditions.lines[-1]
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
        self.user.tab(tabs.widget(self.draw.choice([0, 0, *range(tabs.count())])))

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
        if self.user.state.evaluation:
            self.user.window.saving.take_what_is_typed()
            self.user.press("Ctrl+E")
            dialog = self.user.dialog()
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

    def check(self):
        """Against an analysis made from the table alone, for the settings that the controls show."""
        user, state, work = self.user, self.user.state, self.user.work
        user.window.grab()
        assert not self.ledger.lost
        assert state.settings == state.analysis.settings
        just_read = Analysis(state.inputs, state.settings, prepared=state.analysis.prepared)
        fresh = analyse(
            state.inputs, state.settings, just_read if state.settings.preparation == Preparation() else None
        )
        assert numbers(fresh) == numbers(state.analysis)
        if fresh.table is not None:
            assert work.setup.rows.in_force.text() == "\n".join(f"• {line}" for line in in_force(fresh))
        if fresh.evaluation is None:
            assert not work.overview.summary.isVisible() and not work.costs.table.isVisible()
            return
        shown, predictions = fresh.evaluation.shown, fresh.evaluation.shown.model.predictions
        assert cells(work.costs.table) == [
            [str(Number(c, "exact")) for c in row] for row in shown.matrix.costs.tolist()
        ]
        assert work.setup.positive.value == fresh.evaluation.positive
        if predictions and not shown.model.is_tree:
            assert work.setup.truth.value == fresh.evaluation.cases.setup.truth
            assert work.setup.predicted.value == predictions.columns.predicted
            assert predictions.columns.class_scores or work.setup.score.value == predictions.columns.score
        if shown.rule.by == "cutoff":
            typed = "" if shown.rule.cutoff is None else str(shown_cutoff(shown, shown.rule.cutoff))
            assert work.decision.by_cutoff.isChecked()
            assert work.decision.inline_error.isVisible() or work.decision.cutoff.text() == typed
        self.check_tab(fresh, shown, work)

    def check_tab(self, fresh, shown, work):
        for matrix in (work.overview.matrix, work.cutoff.matrix):
            if matrix.isVisible() and matrix.showing.value == "counts":
                counts = [
                    [int("".join(filter(str.isdigit, cell)) or 0) for cell in row[:-1]] for row in cells(matrix.table)
                ]
                assert counts[:-1] == shown.matrix.counts.tolist()
        if work.overview.isVisible():
            assert work.overview.summary.text().startswith(str(summary(shown)))
        if (metrics := work.overview.metrics).table.isVisible():
            lines = metric_lines(shown, metrics.view.value == "all")
            assert [[row[1].lstrip("⚠ "), row[2]] for row in cells(metrics.table)] == [
                [str(line.value), str(line.interval)] for line in lines
            ]
        if work.cutoff.isVisible():
            assert work.cutoff.savings.text() == str(savings(shown))
            assert work.cutoff.advice.text() == str(Joined(*advice(shown), between="\n\n"))
        if work.compare.headline.isVisible() and fresh.evaluation.cases:
            assert work.compare.headline.text() == str(compared(fresh.evaluation).headline)
        if (sentence := work.groups.breakdown.sentence).isVisible():
            assert sentence.text() == str(grouped(fresh.evaluation, fresh.settings.group_by).sentence)


def numbers(analysis):
    model_results = analysis.evaluation.model_results if analysis.evaluation else ()
    return [
        (o.name, o.matrix.names, o.matrix.counts.tolist(), o.matrix.total_cost, o.metric("auc").value)
        for o in model_results
    ]
