"""Are the risks right, and is it worth acting on them?"""
