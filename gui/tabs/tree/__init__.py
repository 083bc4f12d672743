"""This package holds the Tree tab, where a tree is grown, explained, validated and used."""
