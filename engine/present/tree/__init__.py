"""A tree as the reader meets it: its drawing, its rules, its working and its validation."""

from engine.present.tree.as_json import tree_json

__all__ = ["tree_json"]
