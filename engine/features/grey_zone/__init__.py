"""Which cases can be ruled out or ruled in, and which lie between?"""
