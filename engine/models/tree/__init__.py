"""ID3 trees: growing, predicting and validating."""
