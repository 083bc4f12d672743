"""Which cases were judged, and how?"""
