"""What became of each row of the table?"""
