"""Where does the model do worse than elsewhere?"""
