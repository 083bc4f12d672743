"""The Groups tab."""

from gui.tabs.groups.tab import GroupsTab

__all__ = ["GroupsTab"]
