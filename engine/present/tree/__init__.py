"""A tree as the reader meets it: its drawing, its rules, its working and its validation."""

from engine.present.tree.as_json import tree_json
from engine.present.tree.section import tree_section

__all__ = ["tree_json", "tree_section"]
