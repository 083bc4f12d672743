"""Text that is still being typed is entered here, before a command such as Save would use the old value."""

from PySide6.QtWidgets import QAbstractSpinBox, QWidget


class TypedInput:
    """This marks a widget whose text counts only once it is entered. A spin box need not be one."""

    def commit(self) -> bool:
        """Enter the text. Return False if it is refused, or was refused just now as the focus left the widget."""
        raise NotImplementedError


def commit_pending_edit(window: QWidget) -> bool:
    """Do as Enter would in the focused spin box and in every TypedInput of the window.

    Return False if any text is refused or ambiguous. An input reports a refusal only once, so repeating the command
    gets past it. The results are gathered in a list so that every input is entered, even after one refuses.
    """
    spin_box_is_valid = True
    if isinstance(box := window.window().focusWidget(), QAbstractSpinBox):
        spin_box_is_valid = box.hasAcceptableInput()
        box.interpretText()
    inputs = [widget for widget in window.window().findChildren(QWidget) if isinstance(widget, TypedInput)]
    return all([spin_box_is_valid, *(typed.commit() for typed in inputs)])
