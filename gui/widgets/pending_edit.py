"""Taking what is still being typed, before a command that would otherwise use the old value."""

from PySide6.QtWidgets import QAbstractSpinBox, QWidget


class TypedInput:
    """A widget whose text counts only once it is entered. Spin boxes need not be one."""

    def commit(self) -> bool:
        """Enter the text. False if it is refused, or was refused as the focus left for the command in hand."""
        raise NotImplementedError


def commit_pending_edit(window: QWidget) -> bool:
    """As Enter would. False if the text is refused or ambiguous, and then only once, so that it traps no one."""
    taken = True
    if isinstance(box := window.window().focusWidget(), QAbstractSpinBox):
        taken = box.hasAcceptableInput()
        box.interpretText()
    inputs = [widget for widget in window.window().findChildren(QWidget) if isinstance(widget, TypedInput)]
    return all([taken, *(typed.commit() for typed in inputs)])
