"""Does the model meet the marks that the user set?"""
