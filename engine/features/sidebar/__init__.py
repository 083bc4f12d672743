"""This package gives the contents of the editors that the sidebar opens."""
