"""The self-check tries these steps in order. Each leaves the window as the next one needs it.

The self-check (`gabarito --self-check DIR`) tests an installed copy by driving the real window through every feature,
so that a missing library or file shows up. `expect(found, expected)` raises on a difference, and `driver.photograph`
saves a screenshot. The examples that are opened by name ship with the program.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication, QDialog

from engine.api.options import Options
from engine.base.language import LANGUAGES
from engine.features.curves.feature import CurvesFeature
from engine.features.derived.feature import RecalibrationFeature
from engine.features.registry import parts_of
from engine.report.json_result import json_result
from engine.report.pictures import CM, picture
from engine.settings import Costs, FigureChoices
from engine.workflow.examples import example_path
from gui.dialogs.export import ExportDialog
from gui.self_check.driver import Driver, Step, expect
from gui.self_check.formats import format_steps
from gui.self_check.installation import installation_steps
from gui.self_check.known_answers import KNOWN_ANSWERS, KnownAnswer
from gui.self_check.tasks import task_steps

# The bytes with which each kind of exported file must start.
_SIGNATURES = {"png": b"\x89PNG", "csv": b"\xef\xbb\xbf", "svg": b"<?xml", "pdf": b"%PDF", "xlsx": b"PK"}
_WARDS = "wards.csv"
_TITLE = "Verificação"  # the report's title, whose accents must survive into the PDF


def steps(driver: Driver) -> Iterator[Step]:
    """Yield the name and the function of each step."""
    yield "the window opens", partial(_show, driver)
    yield from installation_steps()
    yield "the rain example", partial(_rain, driver)
    yield from format_steps(driver)
    for known in KNOWN_ANSWERS:
        yield known.name, partial(_known_answer, driver, known)
    yield from task_steps(driver)
    yield "the start page, and the way back", partial(_start_page, driver)
    yield "a question asked beside the data", partial(_question, driver)
    yield "an exercise checked, and ID3 grown in steps", partial(_tree_lessons, driver)
    yield "two models compared", partial(_compare, driver)
    yield "the credit field", partial(_field, driver)
    yield "each curve and each way to a cut-off", partial(_views, driver)
    yield "a figure as TIFF and PDF", partial(_figure, driver)
    yield "a tree grown", partial(_grow, driver)
    for language in LANGUAGES:
        yield f"{language}: the window's words", partial(_switch, driver, language)
        yield f"{language}: each tab", partial(_tabs, driver, language)
        yield f"{language}: the guide", partial(_guide, driver, language)
        short = language == "en"  # a full report takes as long as all the other steps, so it is written once
        yield (
            f"{language}: a report, {'short' if short else 'in every format'}",
            partial(_report, driver, language, short=short),
        )
    yield "an analysis with an added file, saved and opened again", partial(_save, driver)


def _show(driver: Driver) -> None:
    driver.window.show()
    driver.wait(driver.window.windowHandle().isExposed)
    driver.photograph(driver.window, "welcome")


def _rain(driver: Driver) -> None:
    driver.open_example("rain")
    driver.expect_counts("rain.csv", [10, 15, 35, 40])


def _known_answer(driver: Driver, known: KnownAnswer) -> None:
    """Write a small table and its other files, open it with its options, and compare the numbers."""
    others: dict[str, Any] = {
        option: driver.write_table(f"{known.name} ({option}).csv", lines) for option, lines in known.other_files.items()
    }
    driver.open_with(driver.write_table(f"{known.name}.csv", known.lines), replace(known.options, **others))
    driver.show_tab(known.tab)
    driver.expect_result(known.expected)


def _start_page(driver: Driver) -> None:
    for is_shown in (True, False):
        driver.window.commands.start.trigger()
        driver.wait()
        expect(not driver.workspace.isVisible(), is_shown, "the start page:")


def _question(driver: Driver) -> None:
    """Open a table whose columns cannot be guessed, check that the Data tab asks, and answer through its header."""
    driver.open(driver.write_table("unnamed.csv", "a,b x,x z,x z,z x,z x,x"))
    data = driver.workspace.data  # only now, since a change of field makes the workspace anew
    expect(data.question.isVisible(), True, "the question:")
    driver.photograph(driver.window, "data-question")
    for name, role in (("a", "truth"), ("b", "predicted")):
        data.rows.header.role_picked.emit([name], role)
        driver.wait()
    driver.expect_counts("unnamed.csv", [1, 1, 1, 2])
    for place in reversed(range(data.pages.count())):
        data.pages.setCurrentIndex(place)
        driver.photograph(driver.window, f"data-{place + 1}")


def _tree_lessons(driver: Driver) -> None:
    """Check a decision-tree exercise, and then grow another example's tree by one split."""
    driver.open_example("payers")
    tree = driver.workspace.tree
    driver.photograph(driver.window, "exercise")
    tree.sheet.check.click()
    driver.wait()
    expect("9 / 10" in tree.exercise.task.text(), True, "the exercise's accuracy:")
    driver.open_example("loans")
    assert tree.pages
    page = tree.pages.drawing
    page.in_steps.click()
    page.next.click()
    driver.photograph(driver.window, "first-step")
    expect(len(page.drawing.boxes), 4, "the nodes after one step:")


def _compare(driver: Driver) -> None:
    """Open and check the analysis that the later steps show, report and save."""
    wards = driver.write_table(_WARDS, "biopsy,ward " + " ".join(f"B{n:03},{'AB'[n % 2]}" for n in range(1, 503)))
    options = Options(predicted="predicted", score=["score_a", "score_b"], join=wards, id="biopsy", group="site")
    options = replace(options, rule_out=0.95, rule_in=0.95, require="specificity.low>=0.8")
    driver.open_with(example_path("invented_biopsies.csv"), options)
    driver.state.change(driver.state.settings.but(costs=Costs((("sick", "healthy", 20.0),))))
    driver.wait()
    (pair,) = json_result(driver.analysis)["comparisons"].values()
    expect([0 < pair[test]["p"] <= 1 for test in ("delong", "mcnemar")], [True, True])


def _field(driver: Driver) -> None:
    """Check that the Gini is listed when the field of work is credit, and not when it is general."""
    driver.show_tab("overview")
    for field in ("credit", "general"):
        driver.window.commands.field.fields[field].trigger()
        driver.wait()
        metrics = driver.workspace.overview.metrics.table.model()
        names = [metrics.index(row, 0).data() for row in range(metrics.rowCount())]
        expect(any("Gini" in name for name in names), field == "credit", f"Gini among {names}:")


def _views(driver: Driver) -> None:
    """Visit each page of the Curves tab, which must have a chart and a sentence, and each page of the Cut-off tab."""
    curves = driver.workspace.curves
    pages = driver.workspace.cutoff.pages
    driver.show_tab("curves")
    for feature in parts_of(CurvesFeature):
        if feature is RecalibrationFeature:  # it needs a recalibrated model, and has a step of its own
            continue
        curves.turn_to(feature)
        driver.photograph(driver.window, f"curves-{feature.key}")
        is_filled = curves.blocks.rows[0].chart.isVisible() and bool(curves.blocks.sentence.text())
        expect(is_filled, True, f"{feature.title}:")
    driver.show_tab("cutoff")
    for place in reversed(range(pages.count())):
        pages.setCurrentIndex(place)
        driver.photograph(driver.window, f"cutoff-{place + 1}")


def _figure(driver: Driver) -> None:
    """Save the ROC chart 3 inches wide: a 900-pixel LZW TIFF with a white ground, and a PDF of 72 points an inch."""
    driver.show_tab("overview")
    chart = driver.workspace.overview.roc.chart
    inches = 3
    assert chart
    for kind in ("tiff", "pdf"):
        drawn = picture(chart, FigureChoices(width=inches * CM, dpi=300, band=True, kind=kind))
        (driver.folder / f"figure.{kind}").write_bytes(drawn.content)
    with Image.open(driver.folder / "figure.tiff") as image:
        expect(
            (round(image.width, -1), image.info["compression"], image.getpixel((0, 0))), (900, "tiff_lzw", (255,) * 3)
        )
    expect(round(PdfReader(driver.folder / "figure.pdf").pages[0].mediabox.width), inches * 72)


def _grow(driver: Driver) -> None:
    driver.show_tab("tree")
    driver.workspace.tree.controls.grow.click()
    driver.wait()
    expect(json_result(driver.analysis)["tree"]["leaves"] > 1, True)


def _switch(driver: Driver, language: str) -> None:
    """Switch language, and check that Gabarito's words and Qt's own are in English only if that was chosen."""
    driver.window.switch_language(language)
    driver.wait()
    in_english = (
        driver.workspace.tabs.tabText(0) == "Data",
        QCoreApplication.translate("QPlatformTheme", "Cancel") == "Cancel",
    )
    expect(in_english, (language == "en",) * 2)


def _tabs(driver: Driver, language: str) -> None:
    tabs = driver.workspace.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        driver.photograph(driver.window, f"{language}-tab-{index + 1}")


def _guide(driver: Driver, language: str) -> None:
    driver.window.show_help()
    driver.wait()
    (guide,) = (top for top in QApplication.topLevelWidgets() if top.isVisible() and top is not driver.window)
    driver.photograph(guide, f"{language}-guide")
    guide.close()


def _report(driver: Driver, language: str, *, short: bool) -> None:
    """Export a report by the dialog. Check the kinds of file, their first bytes, and the PDF's first page."""
    dialog = ExportDialog(driver.state, driver.window)
    dialog.open()
    try:
        dialog.form.title.setText(_TITLE)
        dialog.form.folder.setText(str(driver.folder / f"{language}-report"))
        (dialog.form.page_one if short else dialog.form.everything).click()
        for box in dialog.form.parts.boxes.values():
            box.setChecked(True)
        driver.wait()
        expect(dialog.preview.pixmap.isNull(), False, "the preview is empty:")
        driver.photograph(dialog, f"{language}-export")
        dialog.overwrite.click()
        driver.wait()
        assert dialog.exported, dialog.inline_error.text()
        files = {path: path.suffix[1:] for path in dialog.exported.files}
    finally:
        dialog.done(QDialog.DialogCode.Accepted)
    expect(set(files.values()), {"png", "pdf"} if short else set(_SIGNATURES))
    expect([path.name for path, kind in files.items() if not path.read_bytes().startswith(_SIGNATURES[kind])], [])
    document = next(path for path, kind in files.items() if kind == "pdf")
    first = PdfReader(document).pages[0]
    expect((_TITLE in first.extract_text(), len(first.images)), (True, 0), "the title, and pixel images, on page one:")


def _save(driver: Driver) -> None:
    """Save the analysis, delete its joined table from disk, and check that it reopens with the same results."""
    path = driver.folder / "analysis.gabarito"
    before = json_result(driver.analysis)
    driver.window.saving.save_to(path)
    driver.wait()
    driver.open_example("m1_m2")
    driver.table_path(_WARDS).unlink()
    driver.open(path)
    expect([source.name for source in driver.analysis.inputs.added], [_WARDS])
    expect(json_result(driver.analysis), before)
