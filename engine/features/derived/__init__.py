"""What do a recalibrated risk, and two tests used together, come to?"""
