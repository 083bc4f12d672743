"""The user guide shows its pages of Markdown in this view, which can highlight search matches and step through them.

Colours come from the theme: `paper` is the background, `ink` the text and `rule` the lines. Its two accents are
`right`, used here for links, and `wrong`, used for matches.
"""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QImage, QTextBlock, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from engine.features.charts.theme import blend
from gui.style import theme


class PageView(QTextBrowser):
    """The view never opens a link by itself."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._marks: list[QTextCursor] = []
        self._current = -1
        self.document().setDocumentMargin(16)
        self.document().setIndentWidth(24)

    def show_markdown(self, markdown: str, pictures: Mapping[str, QImage]) -> None:
        """Show a page with its pictures, by name, and adjust Qt's spacing, link colours and table borders."""
        self.setMarkdown(markdown)
        for name, picture in pictures.items():
            self.replace_picture(name, picture)
        block = self.document().begin()
        while block.isValid():
            cursor = QTextCursor(block)
            form = block.blockFormat()
            if not cursor.currentTable():
                form.setTopMargin(14 if form.headingLevel() > 1 else 0)
                form.setBottomMargin(4 if block.textList() else 8)
                cursor.setBlockFormat(form)
            _colour_links(block)
            block = block.next()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _add_borders(frame)

    def replace_picture(self, name: str, picture: QImage) -> None:
        document = self.document()
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        document.markContentsDirty(0, document.characterCount())

    def mark(self, places: Sequence[tuple[int, int]]) -> None:
        """Highlight places, each given by its start and its end, and go to the first."""
        self._marks = [self._selection(*place) for place in places]
        self._current = -1
        self.next_mark()

    def next_mark(self) -> None:
        """Make the next highlight the current one, going round at the end, and scroll it to a third of the way down."""
        if self._marks:
            self._current = (self._current + 1) % len(self._marks)
            start = self._marks[self._current].selectionStart()
            self.setTextCursor(self._selection(start, start))
            self.verticalScrollBar().setValue(
                self.verticalScrollBar().value() + self.cursorRect().top() - self.viewport().height() // 3
            )
        self.setExtraSelections(
            [_highlight(cursor, current=place == self._current) for place, cursor in enumerate(self._marks)]
        )

    def _selection(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor


def _highlight(cursor: QTextCursor, *, current: bool) -> QTextEdit.ExtraSelection:
    colours = theme()
    selection = QTextEdit.ExtraSelection()
    selection.cursor = cursor
    selection.format.setBackground(QColor(colours.wrong if current else blend(colours.paper, colours.wrong, 0.25)))
    selection.format.setForeground(QColor(colours.paper if current else colours.ink))
    return selection


def _colour_links(block: QTextBlock) -> None:
    """Give the links the theme's colour, since Qt's own blue cannot be read on a dark page."""
    for run in block.textFormats():
        if run.format.isAnchor():
            cursor = QTextCursor(block)
            form = run.format
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
            form.setForeground(QColor(theme().right))
            form.setFontUnderline(True)
            cursor.setCharFormat(form)


def _add_borders(table: QTextTable) -> None:
    form = table.format()
    form.setBorder(1)
    form.setBorderCollapse(True)
    form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    form.setBorderBrush(QColor(theme().rule))
    form.setCellPadding(5)
    form.setTopMargin(6)
    form.setBottomMargin(10)
    table.setFormat(form)
