"""The Tree tab: grow a tree, see why it splits, validate it and use it."""

from gui.tabs.tree.tab import TreeTab

__all__ = ["TreeTab"]
