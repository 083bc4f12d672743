"""Each question that Gabarito answers is a feature: see `feature.py` for the record, and `registry.py` for the list."""
