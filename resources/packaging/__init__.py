"""Recipes for the bundles. None of this ships in them, or in the wheel."""
