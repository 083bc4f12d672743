"""What is still being typed is taken here, before a command that would otherwise use the old value."""

from PySide6.QtWidgets import QAbstractSpinBox, QWidget


class TypedInput:
    """This marks a widget whose text counts only once it is entered. A spin box need not be one."""

    def commit(self) -> bool:
        """Enter the text. Return False if it is refused, or was refused as the focus left for the command in hand."""
        raise NotImplementedError


def commit_pending_edit(window: QWidget) -> bool:
    """Do as Enter would. Return False if the text is refused or ambiguous, but only once, so that it traps no one."""
    taken = True
    if isinstance(box := window.window().focusWidget(), QAbstractSpinBox):
        taken = box.hasAcceptableInput()
        box.interpretText()
    inputs = [widget for widget in window.window().findChildren(QWidget) if isinstance(widget, TypedInput)]
    return all([taken, *(typed.commit() for typed in inputs)])
