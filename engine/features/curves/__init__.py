"""How well does the score rank the cases?"""
