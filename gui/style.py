"""The window's look is set here, in the same light or dark theme as its charts.

The theme's colours are named by use: `paper` is the background, `ink` the text, `faint` secondary text and `rule`
thin lines. `right` is the accent colour, and `wrong` the colour of mistakes and warnings.

`blend(a, b, share)` is the colour that lies that share of the way from a to b. The Qt style sheet is built in parts,
one for each family of widgets, from the theme `t`. Shares and pixel sizes are matters of appearance only.
"""

from PySide6.QtGui import QGuiApplication

import resources
from engine.features.charts.theme import DARK, LIGHT, Theme, blend
from gui.text_size import zoom

GAP = 8
SIDE_WIDTH = 316  # of the set-up, left of the tabs
SIDE_MARGIN = 10


def scaled(pixels: int) -> int:
    """Return a length in pixels at the chosen text size, since room that holds text must grow with it."""
    return round(pixels * zoom())


def theme() -> Theme:
    """Return the dark theme if the system's window colour is darker than mid-grey, and else the light one."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def dimmed() -> str:
    """Return the colour of words and signs that cannot be used now."""
    return blend(theme().paper, theme().faint, 0.58)


def style_sheet() -> str:
    """Return the window's style sheet, in which a label or a button takes its look from its `role` property."""
    return "".join(rules(theme()) for rules in (_surfaces, _buttons, _fields, _ticks, _tabs, _tables))


def _backdrop(t: Theme) -> str:
    """Return the colour behind the cards, which is a little darker than theirs."""
    return blend(t.paper, t.faint, 0.08) if t is LIGHT else blend(t.paper, "#000000", 0.25)


def _outline(t: Theme) -> str:
    return blend(t.paper, t.faint, 0.45)


def _tint(t: Theme) -> str:
    """Return the pale accent colour of notices and of controls under the mouse."""
    return blend(t.paper, t.right, 0.12)


def _icon_url(name: str) -> str:
    return f'url("{(resources.FOLDER / "icons" / name).as_posix()}.png")'


def _surfaces(t: Theme) -> str:
    return f"""
        QMainWindow, QDialog, [role="ground"] {{ background: {_backdrop(t)}; }}
        QMenuBar {{ background: {t.paper}; color: {t.ink}; }}
        QToolBar {{ background: {t.paper}; border: none; border-bottom: 1px solid {t.rule};
            padding: 0 6px 2px 4px; spacing: 2px; }}
        QToolBar::separator {{ background: {t.rule}; width: 1px; margin: 5px 4px; }}
        QScrollArea, QScrollArea > QWidget > QWidget[role="clear"] {{ background: transparent; border: none; }}
        QFrame[role="card"] {{ background: {t.paper}; border: 1px solid {t.rule}; border-radius: 6px; }}
        QFrame[role="notice"] {{ background: {_tint(t)}; border-radius: 4px; }}
        QFrame[role="problem"] {{ background: {blend(t.paper, t.wrong, 0.13)}; border-radius: 4px; }}
        QFrame[role="drop"] {{ background: {t.paper}; border: 2px dashed {blend(t.paper, t.right, 0.45)};
            border-radius: 10px; }}
        QWidget[role="section"] > QFrame {{ border-top: 1px solid {t.rule}; padding-top: 7px; }}
        QLabel {{ color: {t.ink}; }}
        QLabel:disabled, QLabel[role="faint"] {{ color: {t.faint}; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="lead"] {{ font-size: {11 * zoom():.1f}pt; }}
        QLabel[role="title"] {{ font-size: {18 * zoom():.1f}pt; font-weight: 600; }}
        QLabel[role="warning"] {{ color: {t.wrong}; }}
        QSplitter::handle {{ background: transparent; }}
        QScrollBar {{ background: transparent; }}
        QScrollBar:vertical {{ width: 12px; }}
        QScrollBar:horizontal {{ height: 12px; }}
        QScrollBar::handle {{ background: {_outline(t)}; border-radius: 4px; margin: 2px; }}
        QScrollBar::handle:vertical {{ min-height: 28px; }}
        QScrollBar::handle:horizontal {{ min-width: 28px; }}
        QScrollBar::handle:hover {{ background: {t.faint}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """


def _buttons(t: Theme) -> str:
    """Return the rules for buttons. Within the tabs a main button is only outlined, so that Export stands alone."""
    strong = f"color: {t.paper}; background: {t.right}; border: 2px solid {t.right}; font-weight: 600;"
    return f"""
        QPushButton {{ color: {t.ink}; background: {t.paper}; border: 1px solid {_outline(t)}; border-radius: 4px;
            padding: 3px 10px; }}
        QPushButton:hover {{ background: {_tint(t)}; }}
        QPushButton:checked, QPushButton:pressed {{ background: {blend(t.paper, t.right, 0.2)};
            border-color: {t.right}; }}
        QPushButton:focus {{ border: 2px solid {t.right}; padding: 2px 9px; outline: none; }}
        QPushButton:disabled {{ color: {dimmed()}; border-color: {t.rule}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QDialog QPushButton[ending="true"] {{ min-width: {scaled(64)}px; }}
        QAbstractButton[role="link"] {{ color: {t.right}; background: transparent; border: 1px solid transparent;
            border-radius: 4px; padding: 2px 4px; text-align: left; }}
        QAbstractButton[role="link"]:hover {{ background: {_tint(t)}; }}
        QAbstractButton[role="link"]:focus {{ background: {_tint(t)}; border: 1px solid {t.right}; padding: 2px 4px; }}
        QAbstractButton[role="link"]:disabled {{ color: {dimmed()}; border-color: transparent; }}
        QAbstractButton[role="link"]::menu-indicator {{ width: 0; }}
        QToolBar QToolButton {{ color: {t.ink}; border: 2px solid transparent; border-radius: 4px; padding: 2px 4px; }}
        QToolBar QToolButton:hover, QToolBar QToolButton:checked {{ background: {_tint(t)}; }}
        QToolBar QToolButton:focus {{ border-color: {t.right}; }}
        QToolBar QToolButton:disabled {{ color: {dimmed()}; }}
        QPushButton[role="primary"], QToolBar QToolButton[role="primary"] {{ {strong} padding: 2px 12px; }}
        QTabWidget QPushButton[role="primary"] {{ color: {t.right}; background: {t.paper}; }}
        QDialog QPushButton[role="primary"] {{ {strong} }}
        QWidget QPushButton[role="primary"]:focus, QToolBar QToolButton[role="primary"]:focus {{
            border-color: {t.ink}; }}
        QWidget QPushButton[role="primary"]:disabled, QToolBar QToolButton[role="primary"]:disabled {{
            background: {_backdrop(t)}; border-color: {_backdrop(t)}; color: {dimmed()}; }}
    """


def _fields(t: Theme) -> str:
    arrow = f"width: {scaled(10)}px; height: {scaled(10)}px;"
    return f"""
        QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QListView {{ color: {t.ink}; background: {t.paper};
            border: 1px solid {_outline(t)}; border-radius: 4px; placeholder-text-color: {t.faint};
            selection-background-color: {t.right}; selection-color: {t.paper}; }}
        QLineEdit {{ padding: 2px 3px; }}
        QAbstractSpinBox {{ padding: 1px 3px; }}
        QComboBox {{ padding: 3px 2px 3px 6px; combobox-popup: 0; }}
        QLineEdit:hover, QComboBox:hover, QAbstractSpinBox:hover {{ border-color: {t.faint}; }}
        QLineEdit:focus, QAbstractSpinBox:focus {{ border: 2px solid {t.right}; padding: 1px 2px; }}
        QAbstractSpinBox:focus {{ padding: 0 2px; }}
        QComboBox:focus {{ border: 2px solid {t.right}; padding: 2px 1px 2px 5px; }}
        QPlainTextEdit:focus, QListView:focus {{ border-color: {t.right}; }}
        QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled {{ color: {t.faint};
            background: {_backdrop(t)}; border-color: {t.rule}; }}
        QTableView QLineEdit {{ border-radius: 0; }}
        QTableView QLineEdit:focus {{ padding: 0; }}
        QComboBox QListView {{ border-radius: 0; outline: none; }}
        QComboBox::drop-down {{ border: none; width: {scaled(18)}px; }}
        QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: {scaled(16)}px; }}
        QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{ image: {_icon_url("down")}; {arrow} }}
        QAbstractSpinBox::up-arrow {{ image: {_icon_url("up")}; {arrow} }}
        QSlider {{ min-height: 16px; }}
        QSlider::groove:horizontal {{ height: 4px; background: {t.rule}; border-radius: 2px; }}
        QSlider::handle:horizontal {{ width: 10px; margin: -5px 0; background: {t.paper};
            border: 2px solid {t.right}; border-radius: 7px; }}
        QSlider::handle:horizontal:focus {{ background: {t.right}; border-color: {t.ink}; }}
        QSlider::handle:horizontal:disabled {{ border-color: {_outline(t)}; }}
        QProgressBar {{ background: {t.rule}; border: none; border-radius: 4px; }}
        QProgressBar::chunk {{ background: {t.right}; border-radius: 4px; }}
    """


def _ticks(t: Theme) -> str:
    """Return the rules for check boxes and radio buttons."""
    side = scaled(12)
    tick = _icon_url("tick_light" if t is LIGHT else "tick_dark")
    return f"""
        QRadioButton, QCheckBox {{ color: {t.ink}; border: 1px solid transparent; border-radius: 4px; outline: none; }}
        QRadioButton:focus, QCheckBox:focus {{ background: {_tint(t)}; border-color: {t.right}; }}
        QRadioButton:disabled, QCheckBox:disabled {{ color: {dimmed()}; }}
        QRadioButton::indicator, QCheckBox::indicator, QAbstractItemView::indicator {{ width: {side}px;
            height: {side}px; background: {t.paper}; border: 1px solid {t.faint}; border-radius: 3px; }}
        QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{ background: {t.right};
            border-color: {t.right}; image: {tick}; }}
        QCheckBox::indicator:checked:disabled {{ background: {dimmed()}; border-color: {dimmed()}; }}
        QRadioButton::indicator {{ border-radius: {side // 2 + 1}px; }}
        QRadioButton::indicator:checked {{ width: {side - 6}px; height: {side - 6}px; border: 4px solid {t.right}; }}
    """


def _tabs(t: Theme) -> str:
    """Return the rules for tabs. The window's own are underlined, and the pages within them are pills.

    The colour of a title is left to its bar, since `dim_tab` could not override a rule.
    """
    return f"""
        QTabWidget::pane {{ border: none; }}
        QTabBar {{ color: {t.ink}; outline: none; }}
        QTabBar::tab {{ padding: 3px 11px; margin-right: 2px; border: 1px solid transparent; border-radius: 4px; }}
        QTabBar[narrow="true"]::tab {{ padding: 3px 5px; }}
        QTabBar::tab:hover {{ background: {_tint(t)}; }}
        QTabBar::tab:selected {{ background: {blend(t.paper, t.right, 0.2)}; }}
        QTabBar::tab:selected:focus {{ border-color: {t.right}; }}
        QTabBar#results::tab {{ padding: 5px 14px; margin: 0; background: transparent; border: none;
            border-bottom: 2px solid {t.rule}; border-radius: 0; }}
        QTabBar#results[narrow="true"]::tab {{ padding: 4px 7px; }}
        QTabBar#results::tab:hover {{ border-bottom-color: {t.faint}; }}
        QTabBar#results::tab:selected {{ color: {t.right}; border-bottom-color: {t.right}; }}
        QTabBar#results::tab:selected:focus {{ background: {blend(t.paper, t.right, 0.2)}; }}
    """


def _tables(t: Theme) -> str:
    return f"""
        QTableView {{ background: {t.paper}; color: {t.ink}; border: none; gridline-color: {t.rule};
            selection-background-color: {blend(t.paper, t.right, 0.2)}; selection-color: {t.ink};
            alternate-background-color: {blend(t.paper, t.faint, 0.06)}; outline: 1px solid {t.right}; }}
        QHeaderView {{ background: {t.paper}; }}
        QHeaderView::section, QTableCornerButton::section {{ background: {t.paper}; color: {t.faint}; border: none;
            padding: 2px 6px; }}
        QHeaderView::section:horizontal {{ border-bottom: 1px solid {t.rule}; }}
    """
