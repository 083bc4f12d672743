"""Does the model do as well in every group, and in every period?"""
