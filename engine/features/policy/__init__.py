"""What changes if a model takes the place of today's policy?"""
