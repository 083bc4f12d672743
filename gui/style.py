"""The window's look is set here, in the same light or dark theme as its charts."""

from PySide6.QtGui import QGuiApplication

from engine.features.charts.theme import DARK, LIGHT, Theme, blend
from gui.text_size import zoom

GAP = 8
SIDE_WIDTH = 316  # of the set-up, left of the tabs
SIDE_MARGIN = 10


def scaled(pixels: int) -> int:
    """Return a length in pixels at the chosen text size, since room that holds text must grow with it."""
    return round(pixels * zoom())


def theme() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def style_sheet() -> str:
    """Return the window's style sheet, in which a label or a button takes its look from its `role` property."""
    t = theme()
    ground = blend(t.paper, t.faint, 0.08) if t is LIGHT else blend(t.paper, "#000000", 0.25)
    accent_ground = blend(t.paper, t.right, 0.12)
    warning_ground = blend(t.paper, t.wrong, 0.13)
    return f"""
        QMainWindow, QDialog, [role="ground"] {{ background: {ground}; }}
        QToolBar {{ background: {t.paper}; border: none; border-bottom: 1px solid {t.rule};
            padding: 0 6px; spacing: 2px; }}
        QToolBar QToolButton {{ padding: 2px 8px; }}
        QToolBar QToolButton:disabled {{ color: {blend(t.paper, t.faint, 0.6)}; }}
        QMenuBar {{ background: {t.paper}; }}
        QScrollArea, QScrollArea > QWidget > QWidget[role="clear"] {{ background: transparent; border: none; }}
        QFrame[role="card"] {{ background: {t.paper}; border: 1px solid {t.rule}; border-radius: 6px; }}
        QFrame[role="notice"] {{ background: {accent_ground}; border-radius: 4px; }}
        QFrame[role="problem"] {{ background: {warning_ground}; border-radius: 4px; }}
        QFrame[role="drop"] {{ background: {t.paper}; border: 2px dashed {blend(t.paper, t.right, 0.55)};
            border-radius: 10px; }}
        QLabel {{ color: {t.ink}; }}
        QLabel:disabled, QLabel[role="faint"] {{ color: {t.faint}; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="lead"] {{ font-size: {11 * zoom():.1f}pt; }}
        QLabel[role="title"] {{ font-size: {18 * zoom():.1f}pt; font-weight: 600; }}
        QLabel[role="warning"] {{ color: {t.wrong}; }}
        QAbstractButton[role="link"] {{ color: {t.right}; background: transparent; border: 1px solid transparent;
            border-radius: 4px; padding: 2px 4px; text-align: left; }}
        QAbstractButton[role="link"]:hover {{ background: {accent_ground}; }}
        QAbstractButton[role="link"]:focus {{ border-color: {t.right}; }}
        QAbstractButton[role="link"]:disabled {{ color: {blend(t.paper, t.faint, 0.6)}; }}
        QAbstractButton[role="link"]::menu-indicator {{ width: 0; }}
        QPushButton[role="primary"] {{ color: {t.paper}; background: {t.right}; border: 2px solid {t.right};
            border-radius: 4px; padding: 4px 16px; font-weight: 600; }}
        QPushButton[role="primary"]:focus {{ border-color: {t.ink}; }}
        QPushButton[role="primary"]:disabled {{ background: {t.rule}; border-color: {t.rule}; color: {t.faint}; }}
        QPushButton:checked {{ background: {accent_ground}; border: 1px solid {t.right};
            border-radius: 3px; padding: 3px; }}
        QTabWidget::pane {{ border: none; }}
        QTabBar::tab {{ color: {t.faint}; padding: 5px 14px; border: none; border-bottom: 2px solid transparent; }}
        QTabBar[narrow="true"]::tab {{ padding: 4px 7px; }}
        QTabBar::tab:hover {{ color: {t.ink}; }}
        QTabBar::tab:selected {{ color: {t.ink}; border-bottom-color: {t.right}; }}
        QTabBar::tab:selected:focus {{ background: {accent_ground}; }}
        QTableView {{ background: {t.paper}; color: {t.ink}; border: none; gridline-color: {t.rule};
            selection-background-color: {blend(t.paper, t.right, 0.2)}; selection-color: {t.ink};
            alternate-background-color: {blend(t.paper, t.faint, 0.06)}; }}
        QHeaderView {{ background: {t.paper}; }}
        QHeaderView::section, QTableCornerButton::section {{ background: {t.paper}; color: {t.faint}; border: none;
            padding: 2px 6px; }}
        QHeaderView::section:horizontal {{ border-bottom: 1px solid {t.rule}; }}
        QSplitter::handle {{ background: transparent; }}
    """ + (_outlines(t) if t is DARK else "")


def _outlines(t: Theme) -> str:
    """Return outlines for the dark theme.

    Fusion's own are a darker shade of the window's colour, and cannot be seen.
    """
    line = blend(t.paper, t.faint, 0.6)
    side = scaled(12)
    return f"""
        QLineEdit, QPlainTextEdit, QListView {{ border: 1px solid {line}; border-radius: 3px; }}
        QLineEdit {{ padding: 1px; }}
        QLineEdit:focus, QPlainTextEdit:focus, QListView:focus {{ border-color: {t.right}; }}
        QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0; }}
        QRadioButton::indicator:unchecked, QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
            width: {side}px; height: {side}px; border: 1px solid {t.faint}; border-radius: 2px; }}
        QRadioButton::indicator:unchecked {{ border-radius: {side // 2 + 1}px; }}
        QRadioButton::indicator:checked {{ width: {side - 6}px; height: {side - 6}px; background: {t.paper};
            border: 4px solid {t.right}; border-radius: {side // 2 + 1}px; }}
    """
