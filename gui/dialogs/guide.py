"""The offline guide has its topics, a search box and a page. It stays open beside the work."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QShortcut, QTextDocument
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from engine.base.text import Plural, Text
from engine.features.charts.theme import Theme
from engine.features.help.guide import PICTURE_PIXELS, TOPICS, guide_pages, matches
from gui.dialogs.dialog import Dialog
from gui.preload import load_libraries
from gui.runner import DRAWING, Runner
from gui.style import theme
from gui.widgets.basics import column, label, row
from gui.widgets.file_dialogs import show_problem
from gui.widgets.page_view import PageView

Key = Qt.Key
_TOPICS_WIDTH = 210
_EDGE = 16


def show_guide(window: QWidget, topic: str = "") -> "Guide":
    """Open the guide, or bring it forward. With no topic, a guide that is already open keeps its page."""
    guide = next((guide for guide in window.findChildren(Guide) if guide.isVisible()), None) or Guide(window)
    if topic:
        guide.turn_to(topic)
    guide.show()
    guide.raise_()
    guide.activateWindow()
    return guide


class Guide(Dialog):
    """The guide narrows its topics to those that match the search, and marks the matches on the page."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, Text("Guide"), 860, 620)
        # At the right edge, so that the set-up and the costs stay in reach while one reads.
        room = window.geometry()
        self.move(max(room.left(), room.right() - self.width() - _EDGE), room.top() + _EDGE)
        self._runner = Runner(self)
        self._pictures: dict[str, QImage] = {}
        self.search = QLineEdit(clearButtonEnabled=True)
        self.topics = QListWidget()
        self.page = PageView()
        self.found = label("", "faint", wrap=True)
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.topics.setWordWrap(True)
        self.topics.setSpacing(2)
        self.topics.addItems(TOPICS)
        self.topics.setCurrentRow(0)
        for part in (self.search, self.topics, self.found):
            part.setFixedWidth(_TOPICS_WIDTH)
        self.setLayout(row(column(self.search, (self.topics, 1), self.found), (self.page, 1), margin=12))
        self._load()
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.page.next_mark)
        self.topics.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._start_search)

    def turn_to(self, topic: str) -> None:
        self.search.clear()
        self.topics.setCurrentRow(TOPICS.index(topic))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Pass the keys that the search box has no use for on to the topics and the page."""
        if self.search.hasFocus() and event.key() in (Key.Key_Up, Key.Key_Down):
            self.topics.keyPressEvent(event)
        elif self.search.hasFocus() and event.key() in (Key.Key_PageUp, Key.Key_PageDown):
            self.page.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.LanguageChange, QEvent.Type.StyleChange) and self.isVisible():
            self._load()
        super().changeEvent(event)

    def _load(self) -> None:
        """Load the pages in the current language, and forget the pictures, whose words or colours may be old."""
        self._pages = guide_pages()
        self._pictures = {}
        self._texts = [_without_markup(page.markdown) for page in self._pages]
        self.setWindowTitle(str(Text("Guide")))
        self.search.setPlaceholderText(str(Text("Search the guide")))
        self.search.setAccessibleName(self.search.placeholderText())
        self.topics.setAccessibleName(str(Text("Topics")))
        for place, page in enumerate(self._pages):
            self.topics.item(place).setText(page.title)
        self._filter()

    def _filter(self) -> None:
        """Hide the topics that do not match the search. If the current one is hidden, turn to the first match."""
        query = self.search.text().strip()
        kept = [place for place, text in enumerate(self._texts) if not query or matches(query, text)]
        for place in range(len(TOPICS)):
            self.topics.setRowHidden(place, place not in kept)
        if kept and self.topics.currentRow() not in kept:
            self.topics.setCurrentRow(kept[0])
        found = Plural(
            "{n} topic. Enter goes to the next match.", "{n} topics. Enter goes to the next match.", len(kept)
        )
        self.found.setText(str(found if kept else Text("No topic has these words. Try fewer, or others.")))
        self.found.setVisible(bool(query))
        self._show_page()

    def _show_page(self) -> None:
        """Show the current topic and mark the matches. Pictures are blank until they are drawn in the background."""
        page = self._pages[self.topics.currentRow()]
        self.page.setAccessibleName(page.title)
        blank = QImage(*PICTURE_PIXELS, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        self.page.show_markdown(page.markdown, {name: self._pictures.get(name, blank) for name in page.pictures})
        if missing := [name for name in page.pictures if name not in self._pictures]:
            work = partial(_drawn, missing, theme(), self.devicePixelRatioF())
            self._runner.run(lambda _: work(), self._take_pictures, partial(show_problem, self))
        self.page.mark(matches(self.search.text(), self.page.toPlainText()))

    def _take_pictures(self, drawn: dict[str, bytes]) -> None:
        for name, png in drawn.items():
            picture = self._pictures[name] = QImage.fromData(png)
            picture.setDevicePixelRatio(picture.width() / PICTURE_PIXELS[0])
            self.page.replace_picture(name, picture)

    def _follow(self, link: QUrl) -> None:
        if (topic := link.toString().removesuffix(".md")) in TOPICS:
            self.turn_to(topic)

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()


def _drawn(names: list[str], colours: Theme, pixel_ratio: float) -> dict[str, bytes]:
    """Return a PNG of each named picture. This runs on a worker thread, holding matplotlib's lock."""
    load_libraries()
    from engine.features.help.pictures import picture_png

    with DRAWING:
        return {name: picture_png(name, colours, pixel_ratio) for name in names}


def _without_markup(markdown: str) -> str:
    document = QTextDocument()
    document.setMarkdown(markdown)
    return document.toPlainText()
